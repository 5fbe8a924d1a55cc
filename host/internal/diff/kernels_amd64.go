//go:build !purego

package diff

import "github.com/tieout/tieout/sdk"

// add is addPortable without a bounds check for every block.
func (h *hasher) add(states []uint64, data []byte, cells []sdk.Span, stride int) {
	if len(states) == 0 {
		return
	}
	if done := hashCells(h, states, data, cells[:(len(states)-1)*stride+1], stride); done < len(states) {
		h.addPortable(states[done:], data, cells[done*stride:], stride)
	}
}

// hashCells stops at a cell that has less than a block of data after it.
//
//go:noescape
func hashCells(h *hasher, states []uint64, data []byte, cells []sdk.Span, stride int) (done int)

// scatter is scatterPortable with prefetching: no CPU follows that many streams of writes itself.
//
//go:noescape
func scatter(grouped, entries []entry, partitions []uint8, next *[indexPartitions]uint32)
