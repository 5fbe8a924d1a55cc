//go:build !purego

package summary

import "github.com/tieout/tieout/sdk"

// These do what their portable twins do, with instructions that every amd64 processor has.

//go:noescape
func probeShort(probes []probe, hashes []uint32, data []byte, cells []sdk.Span, stride int, s seed) (lengths uint32)

// guess also starts to fetch the known probes that it points to.
//
//go:noescape
func guess(slots []uint32, known []probe, hashes, rows, groups []uint32)

//go:noescape
func confirmShort(known, probes []probe, rows, groups []uint32) (missed bool)
