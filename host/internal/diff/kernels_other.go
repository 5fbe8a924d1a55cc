//go:build !amd64 || purego

package diff

import "github.com/tieout/tieout/sdk"

func (h *hasher) add(states []uint64, data []byte, cells []sdk.Span, stride int) {
	h.addPortable(states, data, cells, stride)
}

func scatter(grouped, entries []entry, partitions []uint8, next *[indexPartitions]uint32) {
	scatterPortable(grouped, entries, partitions, next)
}
