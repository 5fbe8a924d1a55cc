package bridge

import (
	"context"
	"io"
	"iter"
	"slices"
	"strconv"

	"github.com/tieout/tieout/sdk"
)

// bridgeTable has a row for each bridge of one request.
func (e *Engine) bridgeTable(spec int, rows int64) sdk.Table {
	t := e.newTable("bridges", spec, rows)
	order := []term{before, added, removed, changed, moved, duplicates, after}
	for _, term := range order {
		addColumns(&t, sdk.Decimal, term.String())
	}
	addColumns(&t, sdk.Decimal, "difference", "cancelled")
	for _, term := range order {
		addColumns(&t, sdk.Integer, term.String()+"_rows")
	}
	addColumns(&t, sdk.Integer, "before_blanks", "after_blanks")
	return e.withRows(t, spec, func(batch *sdk.Batch, b *sdk.Bridge) {
		terms := []sdk.Term{b.Before, b.Added, b.Removed, b.Changed, b.Moved, b.Duplicates, b.After}
		cells := append([]string{b.Column}, b.Group...)
		for _, term := range terms {
			cells = append(cells, term.Amount)
		}
		cells = append(cells, b.Difference, b.Cancelled)
		for _, term := range terms {
			cells = append(cells, strconv.FormatInt(term.Rows, 10))
		}
		addRow(batch, append(cells, strconv.FormatInt(b.BlankBefore, 10), strconv.FormatInt(b.BlankAfter, 10)))
	})
}

// contributionTable has the top rows of each bridge of one request.
func (e *Engine) contributionTable(spec int, rows int64) sdk.Table {
	t := e.newTable("contributions", spec, rows)
	for _, name := range e.rows.KeyNames() {
		addColumns(&t, sdk.Text, "key_"+name)
	}
	t.Keys = len(t.Columns)
	addColumns(&t, sdk.Text, "term")
	addColumns(&t, sdk.Decimal, "amount", "before", "after")
	addColumns(&t, sdk.Integer, "left_row", "right_row")
	number := func(row int64) string {
		if row == 0 {
			return ""
		}
		return strconv.FormatInt(row, 10)
	}
	return e.withRows(t, spec, func(batch *sdk.Batch, b *sdk.Bridge) {
		for _, c := range b.Top {
			addRow(batch, slices.Concat([]string{b.Column}, b.Group, c.Key,
				[]string{c.Term, c.Amount, c.Before, c.After, number(c.LeftRow), number(c.RightRow)}))
		}
	})
}

// newTable returns a request's table with the columns that identify a bridge.
func (e *Engine) newTable(kind string, spec int, rows int64) sdk.Table {
	t := sdk.Table{Name: e.specs[spec].TableName(kind, spec), Rows: rows}
	addColumns(&t, sdk.Text, "column")
	m := e.measures[slices.IndexFunc(e.measures, func(m measure) bool { return m.spec == spec })]
	for _, by := range m.groupNames() {
		addColumns(&t, sdk.Text, "group_"+by)
	}
	t.Keys = len(t.Columns)
	return t
}

func addColumns(t *sdk.Table, of sdk.Type, names ...string) {
	for _, name := range names {
		t.Columns = append(t.Columns, sdk.Column{Name: name, Type: of})
	}
}

func addRow(batch *sdk.Batch, cells []string) {
	for _, cell := range cells {
		batch.AppendString(cell)
	}
	batch.EndRow(0)
}

func (e *Engine) withRows(t sdk.Table, spec int, write func(*sdk.Batch, *sdk.Bridge)) sdk.Table {
	var names []string
	for _, c := range t.Columns {
		names = append(names, c.Name)
	}
	t.Open = func(context.Context) (sdk.Reader, error) {
		next, stop := iter.Pull2(e.bridges(func(other int) bool { return other == spec }))
		return &tableReader{names, next, stop, write}, nil
	}
	return t
}

type tableReader struct {
	names []string
	next  func() (*sdk.Bridge, error, bool)
	stop  func()
	write func(*sdk.Batch, *sdk.Bridge)
}

func (r *tableReader) Columns() []string { return r.names }

func (r *tableReader) Read(ctx context.Context, batch *sdk.Batch) error {
	for !batch.Full() {
		b, err, more := r.next()
		if !more {
			return io.EOF
		}
		if err != nil {
			return err
		}
		r.write(batch, b)
	}
	return ctx.Err()
}

func (r *tableReader) Close() error {
	r.stop()
	return nil
}
