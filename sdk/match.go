package sdk

import "iter"

// A Match is the outcome of reconciling two sides that share no key. Its amounts are exact, signed
// decimals, its dates are ISO, and its counts and totals include the rows carried in.
type Match struct {
	// Differs reports an open row, or balances that are not explained.
	Differs   bool
	Statement Statement
	// By has the left names of the grouping columns. If there are any, Groups yields the statement
	// of each of GroupCount groups, in the order of their values.
	By         []string
	Groups     iter.Seq2[*Statement, error]
	GroupCount int64
	// Balances is nil unless both closing balances were given.
	Balances *Balances

	Matches     int64
	Left, Right MatchSide
	// Passes are all that ran, in order.
	Passes []Pass
	// AsOf is the latest date of either side, from which ages count back; empty if there is none.
	AsOf           string
	OldestOpenDays int64

	// Suggestions yields each of SuggestionCount possible matches among the open rows.
	Suggestions     iter.Seq2[*Suggestion, error]
	SuggestionCount int64
	// CarryForward is a JSON object by which a later run verifies and reads this one's open items.
	CarryForward []byte
	_            struct{}
}

// A Statement accounts for the difference between two totals:
//
//	LeftTotal - RightTotal = OpenLeft - OpenRight + Accepted
type Statement struct {
	// Group has a value for each of Match.By, and is nil in the statement of the whole run.
	Group                                                []string
	LeftTotal, RightTotal, OpenLeft, OpenRight, Accepted string
	_                                                    struct{}
}

// Balances account, with the run's Statement, for the difference between two closing balances:
//
//	LeftClosing - RightClosing = OpenLeft - OpenRight + Accepted + AcceptedEarlier + Unexplained
type Balances struct {
	// An opening balance is empty if it was not given.
	LeftOpening, RightOpening    string
	LeftClosing, RightClosing    string
	AcceptedEarlier, Unexplained string
	_                            struct{}
}

// A MatchSide says what became of one side's rows.
type MatchSide struct {
	// Every row is Matched or Open. Carried counts those that came from an earlier period.
	Matched, Open, Carried int64
	// Ages divides the open rows: up to 30, 60 and 90 days old, older, and without a date.
	Ages [5]Term
	// OpenItems yields the open rows in input order, carried rows first.
	OpenItems iter.Seq2[*Item, error]
	_         struct{}
}

// A Pass counts the matches that one way of matching made.
type Pass struct {
	Name                         string
	Matches, LeftRows, RightRows int64
	_                            struct{}
}

// An Item is an open row.
type Item struct {
	// ID names the row in a file of decisions, whatever its place in a later export.
	ID string
	// Source and Row say where the row was first read. Row counts the header as row 1.
	Source string
	Row    int64
	// Group has a value for each of Match.By.
	Group []string
	// Any of these may be blank.
	Date, Amount, Reference, Text string
	// AgeDays is 0 for a row without a date.
	AgeDays int64
	// Reason is ambiguous, opposite_sign, amount_differs, outside_window or no_candidate.
	Reason string
	_      struct{}
}

// A Suggestion is a possible match that was not made.
type Suggestion struct {
	// Label is its name in the table of suggestions, and Reason says why it was not made.
	Label, Reason string
	Left, Right   []Item
	// Difference is the total of Left less that of Right.
	Difference string
	_          struct{}
}
