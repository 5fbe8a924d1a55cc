package render

import (
	"context"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/float80"
)

type renderFunc = func(context.Context, io.Writer, *sdk.Output) error

func rendered(t *testing.T, render renderFunc, out *sdk.Output) string {
	t.Helper()
	var document strings.Builder
	if err := render(t.Context(), &document, out); err != nil {
		t.Fatal(err)
	}
	return document.String()
}

func sequence[T any](n int, item func(int) *T) iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) {
		for i := 0; i < n && yield(item(i), nil); i++ {
		}
	}
}

func repeated[T any](n int, item T) []T { return slices.Repeat([]T{item}, n) }

const awkward = "</bdi></title></style></script><script>document.title='ran'</script><b id=made>]]>&amp; `a` | \\| @team #1 [x](y) \x1b[2J\x00\r\n\u202e\u0085\uffff\xff"

// A shape sizes a run, and gives the text to put wherever a user could.
type shape struct {
	text                         string
	columns, rows, groups, parts int
}

// outputs has a run of each layout.
func (s shape) outputs() map[string]*sdk.Output {
	return map[string]*sdk.Output{"profile": s.profile(), "match": s.match(), "tables": s.tables()}
}

func (s shape) run(command string) *sdk.Output {
	out := &sdk.Output{
		Command: command, Title: s.text, Verdict: sdk.Verdict{Differs: true}, Warnings: repeated(s.parts, s.text),
		Files:      repeated(s.parts, sdk.ResultFile{Name: "differences", Path: s.text}),
		Suspicions: repeated(s.parts, sdk.Suspicion{Kind: s.text, Side: "left", Evidence: s.text, Advice: s.text}),
		Evidence:   &sdk.Evidence{Version: s.text, Started: time.Unix(1700000000, 0).UTC(), Command: s.text},
	}
	for i, side := range []string{"left", "right"} {
		out.Inputs[i] = sdk.Input{
			Side: side, Location: s.text, Format: "delimited", Bytes: 1234, Rows: int64(s.rows), LeftOut: 1,
			Steps: repeated(s.parts, sdk.Setting{Name: "where", Value: s.text}), SHA256: strings.Repeat("5e", 32),
		}
	}
	return out
}

func (s shape) profile() *sdk.Output {
	out := s.run("run")
	out.Rows, out.Summaries = s.rowDiff(), repeated(s.parts, s.summary())
	out.Bridges = sequence(s.parts*s.groups, func(i int) *sdk.Bridge { return s.bridge(i % s.groups) })
	out.Checks = repeated(s.parts, sdk.Check{
		Name: s.text, Measure: s.text, Value: s.text, Limit: s.text, OffenderCount: 99,
		Offenders: repeated(10, sdk.Offender{Key: []string{s.text}, Detail: s.text}),
	})
	return out
}

func (s shape) rowDiff() *sdk.RowDiff {
	n, causes := int64(s.rows), []sdk.Cause{{Kind: "white_space", Count: 1, Option: s.text, Advice: s.text, Detail: s.text}}
	left, right, all := repeated(s.columns, s.text), repeated(s.columns, s.text+" "), make([]int, s.columns)
	for i := range all {
		all[i] = i
	}
	rows := func(change sdk.RowChange) iter.Seq2[*sdk.RowChange, error] {
		return sequence(s.rows, func(i int) *sdk.RowChange {
			change.Key, change.Shown = []string{fmt.Sprint("row-", i), s.text}, []string{s.text}
			return &change
		})
	}
	return &sdk.RowDiff{
		Differs: true, Key: []string{"id", s.text + "key"}, KeyCauses: causes, OnlyLeftColumns: left, OnlyRightColumns: left,
		IgnoredColumns: left, SummedColumns: left, Shown: []string{s.text + "shown"}, Headers: [2][]string{left},
		Rules:      []sdk.Setting{{Name: "tolerance", Value: s.text, Column: s.text}},
		Counts:     sdk.Counts{Matched: n, DifferentRows: n, OnlyInLeft: n, OnlyInRight: n, DuplicateKeysLeft: n},
		Columns:    repeated(s.columns, sdk.ColumnDiff{Left: s.text, Right: right[0], Mismatches: n, Causes: causes}),
		Changed:    rows(sdk.RowChange{Left: left, Right: right, LeftRow: 2, RightRow: 3, Mismatches: all}),
		OnlyLeft:   rows(sdk.RowChange{Left: left, Cells: left, LeftRow: 2}),
		OnlyRight:  rows(sdk.RowChange{Right: right, RightRow: 2}),
		Duplicates: rows(sdk.RowChange{Left: left, LeftRow: 2}),
	}
}

// bridge has group i gain i, by one row.
func (s shape) bridge(i int) *sdk.Bridge {
	zero, gain := sdk.Term{Amount: "0"}, fmt.Sprint(i)
	top := sdk.Contribution{Key: []string{s.text}, Term: "added", Amount: gain, After: gain, RightRow: 2, Shown: []string{s.text}}
	return &sdk.Bridge{
		Name: s.text, Column: s.text, By: []string{"n", s.text}, Group: []string{"group-" + gain, s.text}, Shown: []string{s.text},
		Before: sdk.Term{Amount: "100", Rows: 1}, Added: sdk.Term{Amount: gain, Rows: 1}, After: sdk.Term{Amount: fmt.Sprint(100 + i), Rows: 2},
		Removed: zero, Changed: zero, Moved: zero, Duplicates: zero, Difference: gain, Increases: gain, Decreases: "0", Cancelled: "0",
		Differs: i > 0, Contributions: 1, Top: []sdk.Contribution{top}, TopLimit: 5, Listed: sequence(1, func(int) *sdk.Contribution { return &top }),
	}
}

// summary has key i gain i.
func (s shape) summary() sdk.Summary {
	return sdk.Summary{
		Name: s.text, By: []string{"key", s.text}, Results: []string{s.text}, Differs: true, Formatted: true,
		AppendNumber: func(text []byte, x float80.Float) []byte { return append(x.AppendShortest(text), s.text...) },
		Groups: sequence(s.groups, func(i int) *sdk.SummaryGroup {
			before, gain := float80.FromInt64(100), float80.FromInt64(int64(i))
			return &sdk.SummaryGroup{Key: []string{fmt.Sprint("key-", i), s.text}, Presence: "matched", Results: []sdk.SummaryResult{{
				Before: before, After: before.Add(gain), Difference: gain, Percentage: gain,
				DifferenceState: "available", PercentageState: "available", Differs: i > 0,
			}}}
		}),
	}
}

// match has open item i on each side be i days old.
func (s shape) match() *sdk.Output {
	item := func(i int) *sdk.Item {
		return &sdk.Item{
			Source: s.text + "earlier", Row: int64(i + 2), Group: []string{s.text}, Date: "2024-03-01", AgeDays: int64(i),
			Amount: "1.50", Reference: fmt.Sprint("item-", i), Text: s.text, Reason: "no_candidate",
		}
	}
	statement := sdk.Statement{LeftTotal: "10.50", RightTotal: "7", OpenLeft: "4.50", OpenRight: "1.50", Accepted: "0.50"}
	side := sdk.MatchSide{Matched: 2, Open: int64(s.rows), Carried: 1, OpenItems: sequence(s.rows, item)}
	copy(side.Ages[:], repeated(5, sdk.Term{Amount: "1.50", Rows: 1}))
	out := s.run("match")
	out.Match = &sdk.Match{
		Differs: true, Statement: statement, Matches: 2, Left: side, Right: side, AsOf: "2024-03-31",
		Balances: &sdk.Balances{LeftOpening: "5", LeftClosing: "15.50", RightClosing: "11", AcceptedEarlier: "0", Unexplained: "1.00"},
		Passes:   repeated(s.parts, sdk.Pass{Name: s.text}), By: []string{s.text}, GroupCount: int64(s.groups), SuggestionCount: int64(s.rows),
		Groups: sequence(s.groups, func(int) *sdk.Statement { statement.Group = []string{s.text}; return &statement }),
		Suggestions: sequence(s.rows, func(i int) *sdk.Suggestion {
			return &sdk.Suggestion{Label: s.text, Reason: "ambiguous", Left: repeated(min(s.columns, 50), *item(i)), Right: []sdk.Item{*item(i)}, Difference: "0"}
		}),
	}
	return out
}

// tables has one table that could not be read, and as many that differ as there are groups.
func (s shape) tables() *sdk.Output {
	out, one := s.run("tables"), s.run("diff")
	one.Rows = s.rowDiff()
	tables := []sdk.TableDiff{{Name: s.text, Status: sdk.TableError, Failed: true, Error: s.text}}
	for i := range s.groups {
		tables = append(tables, sdk.TableDiff{
			Name: fmt.Sprint("table_", i), RightName: s.text, Status: sdk.TableDifferent, Failed: true, Output: one,
			Schema: []sdk.SchemaChange{{Column: s.text, Kind: "type", Left: s.text, Right: s.text}},
		})
	}
	out.Collection = &sdk.Collection{Tables: tables}
	return out
}
