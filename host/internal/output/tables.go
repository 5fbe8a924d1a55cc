package output

import (
	"context"
	"io"
	"strconv"
	"strings"

	"github.com/tieout/tieout/sdk"
)

const checksName, tablesName = "checks", "tables"

// checksTable has a row for each check.
func checksTable(checks []sdk.Check) sdk.Table {
	columns := []sdk.Column{
		{Name: "name"}, {Name: "passed"}, {Name: "measure"}, {Name: "value"}, {Name: "limit"},
		{Name: "offender_count", Type: sdk.Integer}, {Name: "offenders"},
	}
	return tableOf(checksName, columns, checks, func(c sdk.Check) []string {
		var offenders []string
		for _, o := range c.Offenders {
			offenders = append(offenders, strings.TrimPrefix(strings.Join(o.Key, ", ")+": ", ": ")+o.Detail)
		}
		return []string{
			c.Name, strconv.FormatBool(c.Passed), c.Measure, c.Value, c.Limit,
			strconv.FormatInt(c.OffenderCount, 10), strings.Join(offenders, " | "),
		}
	})
}

// tablesTable has a row for each table of a collection.
func tablesTable(tables []sdk.TableDiff) sdk.Table {
	columns := []sdk.Column{{Name: "name"}, {Name: "status"}}
	for _, name := range []string{"left_rows", "right_rows", "only_in_left", "only_in_right", "different_rows"} {
		columns = append(columns, sdk.Column{Name: name, Type: sdk.Integer})
	}
	return tableOf(tablesName, columns, tables, func(t sdk.TableDiff) []string {
		cells := append(make([]string, 0, len(columns)), t.Name, t.Status)
		if t.Output != nil {
			c := t.Output.Rows.Counts
			for _, n := range []int64{c.TotalLeftRows, c.TotalRightRows, c.OnlyInLeft, c.OnlyInRight, c.DifferentRows} {
				cells = append(cells, strconv.FormatInt(n, 10))
			}
		}
		return cells[:len(columns)]
	})
}

// tableOf makes a table, keyed by its first column, with a row for each item.
func tableOf[T any](name string, columns []sdk.Column, items []T, cells func(T) []string) sdk.Table {
	return sdk.Table{
		Name: name, Columns: columns, Keys: 1, Rows: int64(len(items)),
		Open: func(context.Context) (sdk.Reader, error) { return &itemReader[T]{columns, items, cells}, nil },
	}
}

type itemReader[T any] struct {
	columns []sdk.Column
	unread  []T
	cells   func(T) []string
}

func (r *itemReader[T]) Columns() []string {
	names := make([]string, len(r.columns))
	for i, column := range r.columns {
		names[i] = column.Name
	}
	return names
}

func (r *itemReader[T]) Read(_ context.Context, b *sdk.Batch) error {
	for ; len(r.unread) > 0; r.unread = r.unread[1:] {
		if b.Full() {
			return nil
		}
		for _, cell := range r.cells(r.unread[0]) {
			b.AppendString(cell)
		}
		b.EndRow(0)
	}
	return io.EOF
}

func (r *itemReader[T]) Close() error { return nil }
