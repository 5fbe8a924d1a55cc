package rowdiff

import (
	"iter"
	"math"
	"math/bits"
	"sync/atomic"
)

// A rowSet is a bitmap of the rows in one window.
type rowSet struct {
	first, rows int64
	words       []uint64 // nil for all of them
}

func newRowSet(first, rows int64) *rowSet { return &rowSet{first, rows, make([]uint64, (rows+63)/64)} }

func everyRow(rows int64) *rowSet { return &rowSet{rows: rows} }

// add is safe for concurrent use. It ignores rows outside the window.
func (s *rowSet) add(place uint64) {
	if at := place&rowMask - uint64(s.first); at < uint64(s.rows) {
		atomic.OrUint64(&s.words[at/64], 1<<(at%64))
	}
}

func (s *rowSet) remove(row int64) { s.words[(row-s.first)/64] &^= 1 << ((row - s.first) % 64) }

func (s *rowSet) has(row int64) bool { return s.word(row-s.first)>>((row-s.first)%64)&1 != 0 }

// word returns the bits of the 64 rows that start so far into the window.
func (s *rowSet) word(base int64) uint64 {
	if s.words == nil {
		return math.MaxUint64
	}
	return s.words[base/64]
}

// appendWithin appends the set's rows among the n that start at first.
func (s *rowSet) appendWithin(rows []int64, first int64, n int) []int64 {
	from, to := max(first-s.first, 0), min(first-s.first+int64(n), s.rows)
	for base := from &^ 63; base < to; base += 64 {
		for word := s.word(base); word != 0; word &= word - 1 {
			if at := base + int64(bits.TrailingZeros64(word)); from <= at && at < to {
				rows = append(rows, at+s.first)
			}
		}
	}
	return rows
}

// coveringRanges yields ranges of up to 64 rows that hold all those of any set, among the n that
// start at first. It counts rows from there.
func coveringRanges(sets []*rowSet, first int64, n int) iter.Seq2[int64, int64] {
	return func(yield func(low, high int64) bool) {
		origin := first - sets[0].first
		from, to := max(origin, 0), min(origin+int64(n), sets[0].rows)
		for base := from &^ 63; base < to; base += 64 {
			var word uint64
			for _, s := range sets {
				word |= s.word(base)
			}
			low, high := max(base+int64(bits.TrailingZeros64(word)), from), min(base+int64(bits.Len64(word)), to)
			if low < high && !yield(low-origin, high-origin) {
				return
			}
		}
	}
}

// anyWithin is false only if no set has any of the n rows that start at first.
func anyWithin(sets []*rowSet, first int64, n int) bool {
	for range coveringRanges(sets, first, n) {
		return true
	}
	return false
}

// union returns the rows of any set among the n that start at first.
func union(sets []*rowSet, first int64, n int) *rowSet {
	all, rows := newRowSet(first, int64(n)), make([]int64, 0, 64)
	for _, s := range sets {
		rows = s.appendWithin(rows, first, n)
	}
	for _, row := range rows {
		all.words[(row-first)/64] |= 1 << ((row - first) % 64)
	}
	return all
}

// A rankedSet can also number its rows from 0.
type rankedSet struct {
	*rowSet
	before []uint32 // by word
	count  int
}

// rankCandidates returns one side's rows of some pairs. If there are any, the window starts at 0.
func rankCandidates(pairs [][]candidatePair, side int, first, rows int64) *rankedSet {
	s := &rankedSet{rowSet: newRowSet(first, rows)}
	for _, some := range pairs {
		for _, pair := range some {
			s.words[pair[side]/64] |= 1 << (pair[side] % 64)
		}
	}
	s.before = make([]uint32, len(s.words))
	for i, word := range s.words {
		s.before[i] = uint32(s.count)
		s.count += bits.OnesCount64(word)
	}
	return s
}

// rank returns how many of the set's rows stand before a row.
func (s *rankedSet) rank(row int64) int {
	word := uint64(row) / 64
	return int(s.before[word]) + bits.OnesCount64(s.words[word]&(1<<(uint64(row)%64)-1))
}
