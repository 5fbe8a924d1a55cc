package sdk

import "iter"

// A Bridge accounts for the change in one column's total within one group:
//
//	Before + Added + Removed + Changed + Moved + Duplicates = After
//
// Amounts are exact, signed decimals.
type Bridge struct {
	Name   string // from the profile; may be empty
	Column string
	// By has the names of the grouping columns and Group their values.
	By, Group []string

	Before, Added, Removed, Changed, Moved, Duplicates, After Term

	// Difference is After less Before. Increases and Decreases sum the positive and the negative
	// contributions to it, and Cancelled is the smaller of their magnitudes.
	Difference, Increases, Decreases, Cancelled string
	// BlankBefore and BlankAfter count the rows whose amount is blank or null.
	BlankBefore, BlankAfter int64
	// Top has up to TopLimit contributions of the greatest magnitude, greatest first, but at most
	// 10,000 so that it fits in memory.
	Top      []Contribution
	TopLimit int
	// Listed yields all those that TopLimit asks for, starting with Top.
	Listed iter.Seq2[*Contribution, error]
	// Shown names the columns whose cells stand in Contribution.Shown.
	Shown []string
	// Contributions counts the rows and pairs that move the total, whether or not they are listed.
	Contributions int64
	// Differs reports that some row contributes, even if the contributions cancel.
	Differs bool
	_       struct{}
}

// A Term is one amount of a Bridge and the number of rows behind it.
type Term struct {
	Amount string
	Rows   int64
	_      struct{}
}

// A Contribution is what one row, or one pair of rows, adds to a Bridge.
type Contribution struct {
	Key    []string
	Term   string // added, removed, changed, moved or duplicates
	Amount string
	// Before and After are the row's own amounts; empty for an absent side or a blank.
	Before, After string
	// LeftRow and RightRow count records from 1, a header among them; 0 for an absent side.
	LeftRow, RightRow int64
	// Shown has a cell for each of Bridge.Shown, from the left row if there is one.
	Shown []string
	_     struct{}
}
