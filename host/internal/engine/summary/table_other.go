//go:build !amd64 || purego

package summary

import "github.com/tieout/tieout/sdk"

func probeShort(probes []probe, hashes []uint32, data []byte, cells []sdk.Span, stride int, s seed) (lengths uint32) {
	return probeShortPortable(probes, hashes, data, cells, stride, s)
}

func guess(slots []uint32, _ []probe, hashes, rows, groups []uint32) {
	guessPortable(slots, hashes, rows, groups)
}

func confirmShort(known, probes []probe, rows, groups []uint32) (missed bool) {
	return confirmShortPortable(known, probes, rows, groups)
}
