package diff

import (
	"math/bits"
	"sync/atomic"
)

// marks is a set of the rows in one window.
type marks struct {
	first, rows int64
	words       []uint64
}

func newMarks(first, rows int64) *marks { return &marks{first, rows, make([]uint64, (rows+63)/64)} }

// add is safe for concurrent use. It ignores rows outside the window.
func (m *marks) add(place uint64) {
	if at := place&rowMask - uint64(m.first); at < uint64(m.rows) {
		atomic.OrUint64(&m.words[at/64], 1<<(at%64))
	}
}

// appendWithin appends the marked rows among the n that start at first, counting from first.
func (m *marks) appendWithin(rows []int, first int64, n int) []int {
	from, to := max(first-m.first, 0), min(first-m.first+int64(n), m.rows)
	for base := from &^ 63; base < to; base += 64 {
		for word := m.words[base/64]; word != 0; word &= word - 1 {
			if at := base + int64(bits.TrailingZeros64(word)); from <= at && at < to {
				rows = append(rows, int(at+m.first-first))
			}
		}
	}
	return rows
}
