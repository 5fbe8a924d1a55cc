package render

import (
	"context"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"testing"

	"github.com/tieout/tieout/sdk"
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

type rowReader struct {
	next, rows int
	row        func(int) []string
}

func (*rowReader) Columns() []string { return nil }
func (*rowReader) Close() error      { return nil }

func (r *rowReader) Read(_ context.Context, batch *sdk.Batch) error {
	for ; !batch.Full(); r.next++ {
		if r.next == r.rows {
			return io.EOF
		}
		for _, cell := range r.row(r.next) {
			batch.AppendString(cell)
		}
		batch.EndRow(0)
	}
	return nil
}

// A shape sizes a run that has every part, and text wherever a user could put it.
type shape struct {
	text                         string
	columns, rows, groups, parts int
}

func (s shape) output() *sdk.Output {
	out := &sdk.Output{
		Command: "run", Title: s.text, Rows: s.rowDiff(), Warnings: repeated(s.parts, s.text),
		Files:     repeated(s.parts, sdk.ResultFile{Name: "differences", Path: s.text}),
		Summaries: repeated(s.parts, s.summary()),
		Bridges:   sequence(s.parts*s.groups, func(i int) *sdk.Bridge { return s.bridge(i % s.groups) }),
		Checks: repeated(s.parts, sdk.Check{
			Name: s.text, Measure: s.text, Value: s.text, Limit: s.text, OffenderCount: 99,
			Offenders: repeated(10, sdk.Offender{Key: []string{s.text}, Detail: s.text}),
		}),
	}
	for i, side := range []string{"left", "right"} {
		out.Inputs[i] = sdk.Input{Side: side, Location: s.text, Format: "delimited", Bytes: 1234, Rows: int64(s.rows)}
	}
	return out
}

func (s shape) rowDiff() *sdk.RowDiff {
	n, causes := int64(s.rows), []sdk.Cause{{Kind: "white_space", Count: 1, Option: s.text}}
	left, right, all := repeated(s.columns, s.text), repeated(s.columns, s.text+" "), make([]int, s.columns)
	for i := range all {
		all[i] = i
	}
	rows := func(change sdk.RowChange) iter.Seq2[*sdk.RowChange, error] {
		return sequence(s.rows, func(i int) *sdk.RowChange {
			change.Key = []string{fmt.Sprint("row-", i), s.text}
			return &change
		})
	}
	return &sdk.RowDiff{
		Differs: true, Key: []string{"id", s.text}, KeyCauses: causes, OnlyLeftColumns: left, OnlyRightColumns: left,
		Counts:     sdk.Counts{Matched: n, DifferentRows: n, OnlyInLeft: n, OnlyInRight: n, DuplicateKeysLeft: n},
		Columns:    repeated(s.columns, sdk.ColumnDiff{Left: s.text, Right: right[0], Mismatches: n, Causes: causes}),
		Changed:    rows(sdk.RowChange{Left: left, Right: right, LeftRow: 2, RightRow: 3, Mismatches: all}),
		OnlyLeft:   rows(sdk.RowChange{Left: left, LeftRow: 2}),
		OnlyRight:  rows(sdk.RowChange{Right: right, RightRow: 2}),
		Duplicates: rows(sdk.RowChange{Left: left, LeftRow: 2}),
	}
}

// bridge has group i gain i.
func (s shape) bridge(i int) *sdk.Bridge {
	zero, gain := sdk.Term{Amount: "0"}, fmt.Sprint(i)
	return &sdk.Bridge{
		Name: s.text, Column: s.text, By: []string{"n", s.text}, Group: []string{"group-" + gain, s.text},
		Before: sdk.Term{Amount: "100", Rows: 1}, Added: sdk.Term{Amount: gain, Rows: 1}, After: sdk.Term{Amount: fmt.Sprint(100 + i), Rows: 2},
		Removed: zero, Changed: zero, Moved: zero, Duplicates: zero, Difference: gain, Increases: gain, Decreases: "0", Cancelled: "0",
		Top: []sdk.Contribution{{Key: []string{s.text}, Term: "added", Amount: gain, After: gain, RightRow: 2}}, TopLimit: 5,
		Listed: sequence(1, func(int) *sdk.Contribution { return &sdk.Contribution{Key: []string{s.text}} }),
	}
}

// summary has key i gain i.
func (s shape) summary() sdk.Summary {
	row := func(i int) []string {
		gain := fmt.Sprint(i)
		return []string{"key-" + gain, s.text, "matched", "", "not_requested", "100", fmt.Sprint(100 + i), gain, "available", s.text, "available"}
	}
	return sdk.Summary{Name: s.text, Results: []string{s.text}, Differs: true, Groups: sequence(s.groups, func(int) *sdk.SummaryGroup {
		return &sdk.SummaryGroup{Key: []string{s.text}}
	}), Table: sdk.Table{
		Keys: 2, Rows: int64(s.groups), Columns: repeated(11, sdk.Column{Name: s.text}),
		Open: func(context.Context) (sdk.Reader, error) { return &rowReader{rows: s.groups, row: row}, nil },
	}}
}

const awkward = "</bdi></title><script>document.title='ran'</script><b id=made>]]>&amp; `a` | \\| @team #1 [x](y) \x1b[2J\x00\r\n\u202e\u0085\uffff\xff"
