package check

import (
	"math/big"
	"slices"

	"github.com/tieout/tieout/host/internal/engine/match"
	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/sdk"
)

// A count is something that a check can bound, and the whole of which it is a share.
type count struct {
	name  string
	value *big.Rat
	whole int64
	unit  string // what the whole counts; empty if the count has no percentage
	// names lists what was counted, where that is not rows.
	names []string
}

func share(name string, value, whole int64, unit string) count {
	return count{name: name, value: big.NewRat(value, 1), whole: whole, unit: unit}
}

func rowCounts(rows *sdk.RowDiff) []count {
	c := rows.Counts
	comparedKeys := c.Matched + c.OnlyInLeft // fewer than the left's keys in a sample
	columns := func(name string, unpaired []string, unit string) count {
		own := int64(len(unpaired))
		made := share(name, own, own+int64(len(rows.Key)+len(rows.Columns)), unit)
		made.names = unpaired
		return made
	}
	return []count{
		share("total_left_rows", c.TotalLeftRows, c.TotalRightRows, "right rows"),
		share("total_right_rows", c.TotalRightRows, c.TotalLeftRows, "left rows"),
		share("left_unique_keys", c.LeftUniqueKeys, c.TotalLeftRows, "left rows"),
		share("right_unique_keys", c.RightUniqueKeys, c.TotalRightRows, "right rows"),
		share("matched", c.Matched, comparedKeys, "left keys"),
		share("only_in_left", c.OnlyInLeft, comparedKeys, "left keys"),
		share("only_in_right", c.OnlyInRight, c.RightUniqueKeys, "right keys"),
		share("different_rows", c.DifferentRows, c.Matched, "matched rows"),
		share("different_cells", c.DifferentCells, c.Matched*int64(len(rows.Columns)), "compared cells"),
		share("duplicate_keys_left", c.DuplicateKeysLeft, c.TotalLeftRows, "left rows"),
		share("duplicate_keys_right", c.DuplicateKeysRight, c.TotalRightRows, "right rows"),
		columns("only_in_left_columns", rows.OnlyLeftColumns, "left columns"),
		columns("only_in_right_columns", rows.OnlyRightColumns, "right columns"),
	}
}

const unexplained = "unexplained"

func matchCounts(r *match.Result) []count {
	left, right := &r.Match.Left, &r.Match.Right
	return []count{
		share("open_left", left.Open, left.Open+left.Matched, "left rows"),
		share("open_right", right.Open, right.Open+right.Matched, "right rows"),
		{name: "open_left_amount", value: ratOf(r.OpenMagnitude[0])},
		{name: "open_right_amount", value: ratOf(r.OpenMagnitude[1])},
		share("oldest_open_days", r.Match.OldestOpenDays, 0, ""),
		{name: unexplained, value: ratOf(r.Unexplained.Abs())},
	}
}

func runCounts(suspicions []sdk.Suspicion) []count {
	c := share("suspicions", int64(len(suspicions)), 0, "")
	for _, s := range suspicions {
		c.names = append(c.names, s.Kind)
	}
	return []count{c}
}

func ratOf(d decimal.Decimal) *big.Rat {
	r, _ := new(big.Rat).SetString(d.String()) // plain digits always parse
	return r
}

func find(counts []count, name string) (count, bool) {
	at := slices.IndexFunc(counts, func(c count) bool { return c.name == name })
	if at < 0 {
		return count{}, false
	}
	return counts[at], true
}

func emptyMatch() *match.Result { return &match.Result{Match: &sdk.Match{}} }

func allCounts() []count {
	return slices.Concat(rowCounts(&sdk.RowDiff{}), matchCounts(emptyMatch()), runCounts(nil))
}

// Counts returns the names of the counts that a check can bound.
func Counts() (names []string) {
	for _, c := range allCounts() {
		names = append(names, c.name)
	}
	return names
}

// NeedsRows reports a count of the row diff.
func NeedsRows(name string) bool {
	_, found := find(rowCounts(&sdk.RowDiff{}), name)
	return found
}

// NeedsMatch reports a count of a match.
func NeedsMatch(name string) bool {
	_, found := find(matchCounts(emptyMatch()), name)
	return found
}

// HasPercent reports whether a count is a share of some whole.
func HasPercent(name string) bool {
	c, _ := find(allCounts(), name)
	return c.unit != ""
}

// NeedsKey reports whether a count is always 0 when whole rows are matched, so that a check on
// it could never fail.
func NeedsKey(name string) bool {
	switch name {
	case "different_rows", "different_cells", "duplicate_keys_left", "duplicate_keys_right":
		return true
	}
	return false
}
