package output

import (
	"context"
	"io"
	"strconv"
	"strings"

	"github.com/tieout/tieout/sdk"
)

// checksTable returns the outcomes as the result table named checks.
func checksTable(outcomes []sdk.Check) sdk.Table {
	columns := []sdk.Column{
		{Name: "name"}, {Name: "passed"}, {Name: "measure"}, {Name: "value"}, {Name: "limit"},
		{Name: "offender_count", Type: sdk.Integer}, {Name: "offenders"},
	}
	return sdk.Table{
		Name: "checks", Columns: columns, Keys: 1, Rows: int64(len(outcomes)),
		Open: func(context.Context) (sdk.Reader, error) { return &tableReader{columns, outcomes}, nil },
	}
}

type tableReader struct {
	columns []sdk.Column
	unread  []sdk.Check
}

func (r *tableReader) Columns() []string {
	names := make([]string, len(r.columns))
	for i, column := range r.columns {
		names[i] = column.Name
	}
	return names
}

func (r *tableReader) Read(_ context.Context, b *sdk.Batch) error {
	for ; len(r.unread) > 0; r.unread = r.unread[1:] {
		if b.Full() {
			return nil
		}
		c := r.unread[0]
		var offenders []string
		for _, o := range c.Offenders {
			offenders = append(offenders, strings.TrimPrefix(strings.Join(o.Key, ", ")+": ", ": ")+o.Detail)
		}
		for _, cell := range []string{
			c.Name, strconv.FormatBool(c.Passed), c.Measure, c.Value, c.Limit,
			strconv.FormatInt(c.OffenderCount, 10), strings.Join(offenders, " | "),
		} {
			b.AppendString(cell)
		}
		b.EndRow(0)
	}
	return io.EOF
}

func (r *tableReader) Close() error { return nil }
