package rowdiff

import (
	"encoding/binary"
	"math/bits"
	"math/rand/v2"

	"github.com/tieout/tieout/sdk"
)

// A hasher folds cells into a 64-bit state by wide multiplication, under secrets drawn afresh for
// each run. It exists because a library call for every cell would double the cost of the index.
type hasher struct {
	start, word, length uint64
	// masks[n] keeps the first n bytes of two words.
	masks [17][2]uint64
}

func newHasher() *hasher {
	h := &hasher{start: rand.Uint64(), word: rand.Uint64(), length: rand.Uint64() | 1}
	for n := range h.masks {
		h.masks[n] = [2]uint64{1<<(8*min(n, 8)) - 1, 1<<(8*max(n-8, 0)) - 1}
	}
	return h
}

func fold(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return high ^ low
}

// hash folds the bytes from one position to another into a state. Their number counts, so moving a
// boundary changes the hash. data includes the padding after them.
func (h *hasher) hash(state uint64, data []byte, at, end int) uint64 {
	state ^= uint64(end-at) * h.length
	for ; end-at > 16; at += 16 {
		block := data[at : at+16]
		state = fold(binary.LittleEndian.Uint64(block)^h.word, binary.LittleEndian.Uint64(block[8:])^state)
	}
	block, mask := data[at:at+16], &h.masks[end-at]
	return fold(binary.LittleEndian.Uint64(block)&mask[0]^h.word, binary.LittleEndian.Uint64(block[8:])&mask[1]^state)
}

// null marks a state for a null in the given column.
func (h *hasher) null(state uint64, column int) uint64 { return fold(state+uint64(column), h.word) }

// addPortable folds one cell into each state: cells[0], cells[stride] and so on.
func (h *hasher) addPortable(states []uint64, data []byte, cells []sdk.Span, stride int) {
	for i, state := range states {
		cell := cells[i*stride]
		states[i] = h.hash(state, data, int(cell.Off), int(cell.Off+cell.Len))
	}
}

// recordsPortable hashes the records between consecutive starts, less their line endings.
func (h *hasher) recordsPortable(hashes []uint64, written []byte, starts []uint32) {
	for i := range hashes {
		start := int(starts[i])
		hashes[i] = h.hash(h.start, written, start, textEnd(written, start, int(starts[i+1])))
	}
}

// textEnd returns where a record ends without its line ending and any empty lines after that.
func textEnd(written []byte, start, end int) int {
	for end > start && (written[end-1] == '\n' || written[end-1] == '\r') {
		end--
	}
	return end
}

// reset returns n fresh states.
func (h *hasher) reset(states []uint64, n int) []uint64 {
	if cap(states) < n {
		states = make([]uint64, n, n+n/4)
	}
	states = states[:n]
	for i := range states {
		states[i] = h.start
	}
	return states
}
