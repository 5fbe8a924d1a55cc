package job

import "cmp"

// The defaults and limits of a match.
const (
	DefaultDays    = 5
	DefaultMaxRows = 4
)

// The kinds of Pass.
const (
	ByReference   = "reference"
	ByMention     = "mention"
	ByAmount      = "amount"
	ByBatch       = "batch"
	ByCombination = "combination"
)

// Match says how rows with no shared key are reconciled.
type Match struct {
	// These name each side's columns. An empty name means the column called amount, date,
	// reference or text; only the first of those has to exist.
	Amount, Date, Reference, Text Pair
	// By names the columns that must be equal within a match.
	By     []Pair
	Window Window
	// Tolerance is a decimal as typed, or empty.
	Tolerance string
	// Passes is empty for the default passes.
	Passes []Pass
	// Rules hold each side's notations of numbers and dates.
	Rules Rules

	// CarryForward is the folder of an earlier result, and Open each side's table of open items.
	CarryForward string
	Open         [2]string
	// Opening and Closing are each side's balances: decimals as typed, or empty.
	Opening, Closing [2]string
	// Decisions is a table of matches that a person made.
	Decisions string
}

// A Window limits the days between the rows of a match. The zero value leaves it to the default.
type Window struct {
	Given bool
	Days  int
}

// A Pass is one way of matching that a profile declares.
type Pass struct {
	// Name is empty to go by Kind.
	Name, Kind string
	// Where holds, for each side, expressions that a row must satisfy to take part.
	Where [2][]string
	// By adds to the match's own.
	By []Pair
	// Batch names, for each side, the columns that a batch shares in place of its date.
	Batch [2][]string
	// Window and Tolerance outrank the match's own.
	Window    Window
	Tolerance string
	// MaxRows bounds a combination; 0 means DefaultMaxRows.
	MaxRows int
}

// Inputs returns the files and folders that a match reads besides its two sources.
func (m *Match) Inputs() []string {
	var paths []string
	for _, path := range []string{m.CarryForward, m.Open[Left], m.Open[Right], m.Decisions} {
		if path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}

// NamePair returns the names of a column, given one for both sides and one for the right.
func NamePair(both, right string) Pair { return Pair{both, cmp.Or(right, both)} }
