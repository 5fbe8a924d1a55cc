package diff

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

// addPortable folds one cell into each state: cells[0], cells[stride] and so on. A cell's length
// counts, so moving a boundary changes the hash. data includes the padding after the last cell.
func (h *hasher) addPortable(states []uint64, data []byte, cells []sdk.Span, stride int) {
	word := h.word
	for i, state := range states {
		cell := cells[i*stride]
		at, left := int(cell.Off), int(cell.Len)
		state ^= uint64(left) * h.length
		for ; left > 16; at, left = at+16, left-16 {
			block := data[at : at+16]
			state = fold(binary.LittleEndian.Uint64(block)^word, binary.LittleEndian.Uint64(block[8:])^state)
		}
		block, mask := data[at:at+16], &h.masks[left]
		states[i] = fold(binary.LittleEndian.Uint64(block)&mask[0]^word, binary.LittleEndian.Uint64(block[8:])&mask[1]^state)
	}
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
