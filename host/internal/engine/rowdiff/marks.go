package rowdiff

import (
	"iter"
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

// appendWithin appends the marked rows among the n that start at first.
func (m *marks) appendWithin(rows []int64, first int64, n int) []int64 {
	from, to := max(first-m.first, 0), min(first-m.first+int64(n), m.rows)
	for base := from &^ 63; base < to; base += 64 {
		for word := m.words[base/64]; word != 0; word &= word - 1 {
			if at := base + int64(bits.TrailingZeros64(word)); from <= at && at < to {
				rows = append(rows, at+m.first)
			}
		}
	}
	return rows
}

// markedStretches yields ranges of up to 64 rows that hold all those marked in any set, among the
// n that start at first. It counts rows from there.
func markedStretches(sets []*marks, first int64, n int) iter.Seq2[int64, int64] {
	return func(yield func(low, high int64) bool) {
		origin := first - sets[0].first
		from, to := max(origin, 0), min(origin+int64(n), sets[0].rows)
		for base := from &^ 63; base < to; base += 64 {
			var word uint64
			for _, m := range sets {
				word |= m.words[base/64]
			}
			low, high := max(base+int64(bits.TrailingZeros64(word)), from), min(base+int64(bits.Len64(word)), to)
			if low < high && !yield(low-origin, high-origin) {
				return
			}
		}
	}
}

// rankedMarks can also number their rows from 0.
type rankedMarks struct {
	*marks
	before []uint32 // by word
	count  int
}

// rankCouples returns one side's rows of some couples.
func rankCouples(couples [][]couple, side int, rows int64) *rankedMarks {
	m := &rankedMarks{marks: newMarks(0, rows)}
	for _, some := range couples {
		for _, c := range some {
			m.words[c[side]/64] |= 1 << (c[side] % 64)
		}
	}
	m.before = make([]uint32, len(m.words))
	for i, word := range m.words {
		m.before[i] = uint32(m.count)
		m.count += bits.OnesCount64(word)
	}
	return m
}

// rank returns how many marked rows stand before a row.
func (m *rankedMarks) rank(row int64) int {
	word := uint64(row) / 64
	return int(m.before[word]) + bits.OnesCount64(m.words[word]&(1<<(uint64(row)%64)-1))
}
