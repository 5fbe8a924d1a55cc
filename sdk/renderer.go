package sdk

import (
	"context"
	"io"
	"iter"
	"time"

	"github.com/tieout/tieout/sdk/float80"
)

// A Renderer writes a finished run as one document.
type Renderer struct {
	Name, Help string
	Options    []Option
	Render     func(context.Context, io.Writer, *Output) error
	_          struct{}
}

// An Output is a finished run. Parts that the run did not have are nil. Its sequences may be
// larger than memory and may be walked repeatedly; what they yield is valid until the next step.
type Output struct {
	Command string // compare, diff, explain, match, tables or run
	Title   string // a profile's name
	Inputs  [2]Input
	Checks  []Check
	Rows    *RowDiff
	// Summaries are in request order.
	Summaries []Summary
	// Bridges are in request order, then column order, then group order.
	Bridges iter.Seq2[*Bridge, error]
	// Tables are what a Sink would receive.
	Tables   []Table
	Warnings []string
	// Files are the result files of the run's output folder.
	Files []ResultFile
	// Settings is the effective configuration, as a JSON object without secrets.
	Settings []byte
	Elapsed  time.Duration
	// Options holds the renderer's declared options that were given or have a default.
	Options map[string]string
	// Verdict is the run's one conclusion. A renderer shows it and derives none of its own.
	Verdict    Verdict
	Match      *Match
	Collection *Collection
	// Suspicions are those that the user did not dismiss. They are not repeated in Warnings.
	Suspicions []Suspicion
	// Evidence is nil unless the run was asked for it, or is a match.
	Evidence *Evidence
	// Error is set only for the JUnit report of a run that failed, which has no other parts.
	Error string
	_     struct{}
}

// A Verdict says whether the two sides tie out.
type Verdict struct {
	// Differs reports that some part of the run found a difference.
	Differs bool
	// Passed reports that every check passed or, if there are none, that nothing differs. In a
	// Collection it reports that no table Failed.
	Passed bool
	_      struct{}
}

// Evidence identifies a run for an auditor.
type Evidence struct {
	Version string
	Started time.Time // in UTC
	Command string    // without secrets
	_       struct{}
}

// An Input describes one side of a run.
type Input struct {
	Side     string // left or right; before or after in compare
	Location string // as typed, without secrets
	Format   string
	Bytes    int64 // size as stored; 0 if the source has none
	Rows     int64
	// LeftOut counts those of Rows that a filter, a footer or a zero sum dropped.
	LeftOut int64
	// Steps are the shaping steps in force, in order. Each Name is a flag's, such as "where".
	Steps []Setting
	// Files counts the data files of a folder or pattern, and is 0 for any other source.
	Files int
	// SHA256 is in hexadecimal, and set for a file if the run has Evidence.
	SHA256 string
	_      struct{}
}

// A ResultFile names one file that the run wrote.
type ResultFile struct {
	Name, Path string
	_          struct{}
}

// A Check is the outcome of one of a profile's checks.
type Check struct {
	Name   string
	Passed bool
	// Measure says what was measured ("only_in_left"), Value what it came to at worst ("1.55%")
	// and Limit what was allowed ("at most 1%").
	Measure, Value, Limit string
	// Offenders are the worst of the OffenderCount rows or groups behind a failure.
	Offenders     []Offender
	OffenderCount int64
	_             struct{}
}

// An Offender is a row or group that failed a Check.
type Offender struct {
	Key    []string
	Detail string
	_      struct{}
}

// A Summary is one per-key numerical comparison.
type Summary struct {
	Name    string
	Results []string // labels, such as "sum(amount)"
	// Table has the key columns, presence, rank and rank_state, and then for each result before,
	// after, difference, difference_state, percentage and percentage_state. Its numbers are in
	// the user's format; the table of the same name in Output.Tables has them in full.
	Table Table
	// AllKeys is that table with its numbers in full, unranked, and with the keys that a limit cut.
	AllKeys Table
	// Formatted reports that the user chose how Table spells numbers, by a format or a locale.
	Formatted bool
	// Differs reports whether any key is one-sided or has a result that changed. In a profile, a
	// change that rounding can explain does not count.
	Differs bool
	// By names the key columns, and Groups yields Table's rows as numbers, which AppendNumber writes
	// in the user's format.
	By           []string
	Groups       iter.Seq2[*SummaryGroup, error]
	AppendNumber func([]byte, float80.Float) []byte
	_            struct{}
}

// A SummaryGroup is one key of a Summary.
type SummaryGroup struct {
	Key []string
	// Presence is matched, added or removed.
	Presence string
	// Rank counts from 1, and is 0 unless RankState is "ranked".
	Rank      int64
	RankState string
	Results   []SummaryResult
	_         struct{}
}

// A SummaryResult is one result of one key. A side that lacks the key has a zero, and Difference
// and Percentage mean something only if their state is "available".
type SummaryResult struct {
	Before, After, Difference, Percentage float80.Float
	DifferenceState, PercentageState      string
	// Differs is what this result adds to Summary.Differs.
	Differs bool
	_       struct{}
}
