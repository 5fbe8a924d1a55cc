package check

import "github.com/tieout/tieout/sdk"

// A tally is a count and the whole of which it is a share.
type tally struct {
	name         string
	count, whole int64
	unit         string // what the whole counts
}

func tallies(rows *sdk.RowDiff) []tally {
	c := rows.Counts
	comparedKeys := c.Matched + c.OnlyInLeft // fewer than the left's keys in a sample
	return []tally{
		{"total_left_rows", c.TotalLeftRows, c.TotalRightRows, "right rows"},
		{"total_right_rows", c.TotalRightRows, c.TotalLeftRows, "left rows"},
		{"left_unique_keys", c.LeftUniqueKeys, c.TotalLeftRows, "left rows"},
		{"right_unique_keys", c.RightUniqueKeys, c.TotalRightRows, "right rows"},
		{"matched", c.Matched, comparedKeys, "left keys"},
		{"only_in_left", c.OnlyInLeft, comparedKeys, "left keys"},
		{"only_in_right", c.OnlyInRight, c.RightUniqueKeys, "right keys"},
		{"different_rows", c.DifferentRows, c.Matched, "matched rows"},
		{"different_cells", c.DifferentCells, c.Matched * int64(len(rows.Columns)), "compared cells"},
		{"duplicate_keys_left", c.DuplicateKeysLeft, c.TotalLeftRows, "left rows"},
		{"duplicate_keys_right", c.DuplicateKeysRight, c.TotalRightRows, "right rows"},
	}
}

// Counts returns the names of the counts that a check can bound.
func Counts() []string {
	var names []string
	for _, t := range tallies(&sdk.RowDiff{}) {
		names = append(names, t.name)
	}
	return names
}

// NeedsKey reports whether a count is always 0 when whole rows are matched, so that a check on
// it could never fail.
func NeedsKey(count string) bool {
	switch count {
	case "different_rows", "different_cells", "duplicate_keys_left", "duplicate_keys_right":
		return true
	}
	return false
}
