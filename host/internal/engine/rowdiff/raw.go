package rowdiff

import (
	"slices"

	"github.com/tieout/tieout/host/internal/job"
)

// writtenAlike reports whether equal records are equal rows, and equal rows likely to be equal
// records. Only the first half bears on the result.
func (x *index) writtenAlike() bool {
	left, right := x.inputs[job.Left], x.inputs[job.Right]
	positions := x.positions(job.Left, len(x.columns))
	switch {
	case x.wholeRows || left.Dialect() == "" || left.Dialect() != right.Dialect() || left.Filters() || right.Filters(),
		!slices.Equal(positions, x.positions(job.Right, len(x.columns))),
		slices.ContainsFunc(x.hashings, func(h hashing) bool { return h > asLooseText }),
		slices.ContainsFunc(x.columns[:x.keys], func(c Column) bool { return c.keyRule.SidesDiffer() }):
		return false
	}
	slices.Sort(positions)
	if used := len(slices.Compact(positions)); used != len(left.Columns) || used != len(right.Columns) {
		return false
	}
	loose := slices.Contains(x.hashings, asLooseText)
	if left.Spools() {
		return !loose
	}
	heads := [2][]byte{left.Head(), right.Head()}
	return equallyFrequent(heads, '"', '"', 1.5) && (!loose || equallyFrequent(heads, ' ', ' ', 1.1) && equallyFrequent(heads, 'A', 'Z', 1.1))
}

// equallyFrequent reports whether the share of some bytes in two texts is the same, within a factor.
func equallyFrequent(texts [2][]byte, first, last byte, factor float64) bool {
	const stray = 0.005
	var shares [2]float64
	for i, text := range texts {
		count := 0
		for _, c := range text {
			if first <= c && c <= last {
				count++
			}
		}
		shares[i] = float64(count) / float64(len(text)+1)
	}
	return max(shares[0], shares[1]) <= factor*min(shares[0], shares[1])+stray
}
