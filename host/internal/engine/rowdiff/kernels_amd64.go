//go:build !purego

package rowdiff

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

func (h *hasher) addTrimmed(states []uint64, data []byte, cells []sdk.Span, stride int) {
	if len(states) == 0 {
		return
	}
	if done := hashTrimmedCells(h, states, data, cells[:(len(states)-1)*stride+1], stride); done < len(states) {
		h.addTrimmedPortable(states[done:], data, cells[done*stride:], stride)
	}
}

func (h *hasher) records(hashes []uint64, written []byte, starts []uint32) {
	if len(hashes) > 0 {
		done := hashRecords(h, hashes, written, starts[:len(hashes)+1])
		h.recordsPortable(hashes[done:], written, starts[done:])
	}
}

// hashRecords stops at a record that is empty or has less than a block of data after it.
//
//go:noescape
func hashRecords(h *hasher, hashes []uint64, written []byte, starts []uint32) (done int)

// hashCells stops at a cell that has less than a block of data after it.
//
//go:noescape
func hashCells(h *hasher, states []uint64, data []byte, cells []sdk.Span, stride int) (done int)

// hashTrimmedCells stops where hashCells does.
//
//go:noescape
func hashTrimmedCells(h *hasher, states []uint64, data []byte, cells []sdk.Span, stride int) (done int)

//go:noescape
func foldASCII(dst, text []byte) bool

//go:noescape
func countVisible(data []byte, cells []sdk.Span, stride int) (count int)

//go:noescape
func makeEntries(entries []entry, partitions []uint8, keyHashes, rowHashes []uint64, row, hashMask uint64, counts *[indexPartitions]uint16)

// scatter is scatterPortable with prefetching: no CPU follows that many streams of writes itself.
//
//go:noescape
func scatter(grouped, entries []entry, partitions []uint8, next *[indexPartitions]uint32)

//go:noescape
func putPlainMembers(dst []byte, object []member, cells [][]byte) (size, done int)
