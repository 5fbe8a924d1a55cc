package sdk

import "iter"

// A RowDiff is the outcome of matching two sources row by row.
type RowDiff struct {
	// Differs reports a one-sided or changed row, a duplicate key or a one-sided column.
	Differs bool
	Counts  Counts
	// Key has the left names of the key columns. It is empty when whole rows were matched.
	Key []string
	// Columns are the compared columns.
	Columns []ColumnDiff
	// OnlyLeftColumns and OnlyRightColumns had no partner and were not compared.
	OnlyLeftColumns, OnlyRightColumns []string
	// KeyCauses explain pairs of one-sided keys that look like the same key.
	KeyCauses []Cause
	Sample    Sample
	// Each sequence is in input order; Duplicates has the left side's first.
	Changed, OnlyLeft, OnlyRight, Duplicates iter.Seq2[*RowChange, error]
	// IgnoredColumns were not compared because the job leaves them out.
	IgnoredColumns []string
	// SummedColumns is set if the rows of each key were combined, and only these were compared.
	SummedColumns []string
	// Shown names the columns whose cells stand in RowChange.Shown.
	Shown []string
	// Headers names each side's RowChange.Cells. It is set if the job asks for the sources' own
	// columns, or has an HTML report.
	Headers [2][]string
	// Rules are the settings in force that change which cells or rows are equal.
	Rules []Setting
	_     struct{}
}

// Counts are the totals of a RowDiff. A sample narrows Matched, OnlyInLeft, DifferentRows and
// DifferentCells.
type Counts struct {
	TotalLeftRows   int64 `json:"total_left_rows"`
	TotalRightRows  int64 `json:"total_right_rows"`
	LeftUniqueKeys  int64 `json:"left_unique_keys"`
	RightUniqueKeys int64 `json:"right_unique_keys"`
	// Matched counts keys on both sides, whether or not their values agree.
	Matched        int64 `json:"matched"`
	OnlyInLeft     int64 `json:"only_in_left"`
	OnlyInRight    int64 `json:"only_in_right"`
	DifferentRows  int64 `json:"different_rows"`
	DifferentCells int64 `json:"different_cells"`
	// The duplicate counts are of rows beyond each key's first.
	DuplicateKeysLeft  int64 `json:"duplicate_keys_left"`
	DuplicateKeysRight int64 `json:"duplicate_keys_right"`
	_                  struct{}
}

// A Sample says how many left keys were compared. Requested and Actual are 0 in a full run.
type Sample struct {
	Requested, Actual, Seed int64
	_                       struct{}
}

// A ColumnDiff counts the mismatches of one pair of columns.
type ColumnDiff struct {
	Left, Right string
	Mismatches  int64
	Causes      []Cause
	_           struct{}
}

// A Cause counts differences that are only a matter of spelling.
type Cause struct {
	// Kind is white_space, letter_case, number_spelling, date_spelling, null_spelling or
	// boolean_spelling, or several of those joined by "_and_".
	Kind  string
	Count int64
	// Option holds the flags that would accept them. It is empty if none would.
	Option string
	// Fix is Option as data, and Advice is Fix in the words that the run was set up in.
	Fix    []Setting
	Advice string
	// Detail says more about some kinds, such as "+02:00" for a time_shift.
	Detail string
	_      struct{}
}

// A RowChange is one reported row, or one pair of rows.
type RowChange struct {
	// Key is the key as it was matched; without key columns, the whole row.
	Key []string
	// Left and Right hold one cell for each of RowDiff.Columns; nil for an absent side.
	Left, Right []string
	// LeftRow and RightRow count records from 1, a header among them; 0 for an absent side.
	LeftRow, RightRow int64
	// Mismatches indexes the cells that differ.
	Mismatches []int
	// Shown has a cell for each of RowDiff.Shown, from the left row if there is one.
	Shown []string
	// Cells is the whole of a one-sided row or a duplicate, under its side's RowDiff.Headers.
	Cells []string
	_     struct{}
}
