package sdktest

import (
	"context"
	"io"
	"strconv"
	"sync/atomic"

	"github.com/tieout/tieout/sdk"
)

// A scenario is what happens to the last table of a delivery.
type scenario string

const (
	none      scenario = "delivering"
	openFails scenario = "delivering a table that cannot be opened"
	readFails scenario = "delivering a table that fails midway"
	cancelled scenario = "cancelling midway"
)

// A fixture is a table for a sink to store.
type fixture struct {
	name     string
	columns  []sdk.Column
	rows     [][]string
	scenario scenario
	cancel   context.CancelFunc
	open     atomic.Int32 // readers
}

func newFixtures() []*fixture {
	many := &fixture{name: "only_in_right", columns: []sdk.Column{{Name: "id", Type: sdk.Integer}, {Name: "name"}}}
	for i := range 2500 {
		many.rows = append(many.rows, []string{strconv.Itoa(i), "row " + strconv.Itoa(i)})
	}
	return []*fixture{
		{
			name:    "differences",
			columns: []sdk.Column{{Name: "select"}, {Name: `a "b"; 'c'`}, {Name: "größe"}, {Name: "größe"}},
			rows: [][]string{
				{"007", "=1+1", " padded ", "1e5"},
				{"'); drop table x; --", "two\nlines", "tab\t\"quote\"", `back\slash`},
				{"日本語", "", "NULL", `\N`},
			},
		},
		{
			name: "summary",
			columns: []sdk.Column{
				{Name: "key"}, {Name: "count", Type: sdk.Integer}, {Name: "amount", Type: sdk.Decimal}, {Name: "mean", Type: sdk.Float},
			},
			rows: [][]string{
				{"plain", "42", "-1234.50", "0.25"},
				{"nulls", "", "", ""},
				{"zeros", "0", "0", "0"},
				{"long", "-9223372036854775807", "123456789012345678901234.000000001", "-1.5e+20"},
			},
		},
		{name: "only_in_left", columns: []sdk.Column{{Name: "id"}}},
		many,
	}
}

func (f *fixture) table() sdk.Table {
	return sdk.Table{Name: f.name, Columns: f.columns, Keys: 1, Rows: int64(len(f.rows)), Open: func(context.Context) (sdk.Reader, error) {
		if f.scenario == openFails {
			return nil, errInjected
		}
		f.open.Add(1)
		return &fixtureReader{fixture: f}, nil
	}}
}

type fixtureReader struct {
	*fixture
	next int
}

func (r *fixtureReader) Columns() (names []string) {
	for _, column := range r.columns {
		names = append(names, column.Name)
	}
	return names
}

// Read returns the last rows together with io.EOF, which a sink must not lose.
func (r *fixtureReader) Read(_ context.Context, b *sdk.Batch) error {
	const batchRows = 1000
	for ; r.next < len(r.rows) && len(b.Rows) < batchRows; r.next++ {
		for _, cell := range r.rows[r.next] {
			b.AppendString(cell)
		}
		b.EndRow(0)
	}
	switch {
	case r.next > batchRows && r.scenario == readFails:
		return errInjected
	case r.next > batchRows && r.scenario == cancelled:
		r.cancel()
		return context.Canceled
	case r.next == len(r.rows):
		return io.EOF
	}
	return nil
}

func (r *fixtureReader) Close() error {
	r.open.Add(-1)
	return nil
}
