package bridge

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strconv"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/sdk"
)

// tables returns one request's table of bridges and its table of contributions.
func (e *Engine) tables(spec int, tallies []measureTally) []sdk.Table {
	bridges, contributions := e.bridgeTable(spec), e.contributionTable(spec)
	for i, t := range tallies {
		if e.measures[i].spec == spec {
			bridges.Rows, contributions.Rows = bridges.Rows+t.bridges, contributions.Rows+t.listed
		}
	}
	return []sdk.Table{bridges, contributions}
}

func (e *Engine) bridgeTable(spec int) sdk.Table {
	t := e.newTable("bridges", spec)
	order := []term{before, added, removed, changed, moved, duplicates, after}
	for _, term := range order {
		addColumns(&t, sdk.Decimal, "", term.String())
	}
	addColumns(&t, sdk.Decimal, "", "difference", "cancelled")
	for _, term := range order {
		addColumns(&t, sdk.Integer, "", term.String()+"_rows")
	}
	addColumns(&t, sdk.Integer, "", "before_blanks", "after_blanks")
	return e.withRows(t, spec, func(c *cursor, batch *sdk.Batch) bool {
		b := c.totals()
		terms := []sdk.Term{b.Before, b.Added, b.Removed, b.Changed, b.Moved, b.Duplicates, b.After}
		addCells(batch, b.Column)
		addCells(batch, b.Group...)
		for _, term := range terms {
			addCells(batch, term.Amount)
		}
		addCells(batch, b.Difference, b.Cancelled)
		for _, term := range terms {
			addCells(batch, strconv.FormatInt(term.Rows, 10))
		}
		addCells(batch, strconv.FormatInt(b.BlankBefore, 10), strconv.FormatInt(b.BlankAfter, 10))
		batch.EndRow(0)
		return true
	})
}

func (e *Engine) contributionTable(spec int) sdk.Table {
	t := e.newTable("contributions", spec)
	addColumns(&t, sdk.Text, "key_", e.rows.KeyNames()...)
	t.Keys = len(t.Columns)
	addColumns(&t, sdk.Text, "show_", e.shown...)
	addColumns(&t, sdk.Text, "", "term")
	addColumns(&t, sdk.Decimal, "", "amount", "before", "after")
	addColumns(&t, sdk.Integer, "", "left_row", "right_row")
	number := func(row int64) string {
		if row == 0 {
			return ""
		}
		return strconv.FormatInt(row, 10)
	}
	return e.withRows(t, spec, func(c *cursor, batch *sdk.Batch) bool {
		group := c.group()
		for next := (contribution{}); !batch.Full(); batch.EndRow(0) {
			if !c.nextContribution(&next) {
				return true
			}
			formatted := c.contribution(&next)
			addCells(batch, c.measure().sum.Name[job.Left])
			addCells(batch, group...)
			addCells(batch, next.cells...)
			addCells(batch, formatted.Term, formatted.Amount, formatted.Before, formatted.After, number(formatted.LeftRow), number(formatted.RightRow))
		}
		return false
	})
}

// newTable returns a request's table with the columns that identify a bridge.
func (e *Engine) newTable(kind string, spec int) sdk.Table {
	t := sdk.Table{Name: e.specs[spec].TableName(kind, spec)}
	m := e.measures[slices.IndexFunc(e.measures, func(m measure) bool { return m.spec == spec })]
	addColumns(&t, sdk.Text, "", "column")
	addColumns(&t, sdk.Text, "group_", m.groupNames()...)
	t.Keys = len(t.Columns)
	return t
}

func addColumns(t *sdk.Table, of sdk.Type, prefix string, names ...string) {
	for _, name := range names {
		t.Columns = append(t.Columns, sdk.Column{Name: prefix + name, Type: of})
	}
}

func addCells(batch *sdk.Batch, cells ...string) {
	for _, cell := range cells {
		batch.AppendString(cell)
	}
}

// A rowsFunc adds rows for a cursor's bridge, and reports whether it has added them all.
type rowsFunc func(*cursor, *sdk.Batch) (done bool)

func (e *Engine) withRows(t sdk.Table, spec int, write rowsFunc) sdk.Table {
	var names []string
	for _, c := range t.Columns {
		names = append(names, c.Name)
	}
	t.Open = func(ctx context.Context) (sdk.Reader, error) {
		return &tableReader{cursor: e.newCursor(ctx), names: names, spec: spec, write: write, done: true}, nil
	}
	return t
}

type tableReader struct {
	cursor *cursor
	names  []string
	spec   int
	write  rowsFunc
	done   bool // with the current bridge
}

func (r *tableReader) Columns() []string { return r.names }

func (r *tableReader) Read(ctx context.Context, batch *sdk.Batch) error {
	for !batch.Full() {
		if r.done && !r.cursor.nextBridge() {
			return cmp.Or(r.cursor.close(), io.EOF)
		}
		r.done = r.cursor.measure().spec != r.spec || r.write(r.cursor, batch)
	}
	return ctx.Err()
}

func (r *tableReader) Close() error { return nil }
