package sdktest_test

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"testing"

	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/sdktest"
)

// series yields numbered rows in vectors, correctly unless it is given a flaw. It has no Project.
type series struct {
	flaw       string
	rows       []int64
	vectorized bool
}

func newSeries(flaw string, count int) *series {
	s := &series{flaw: flaw}
	for row := range count {
		s.rows = append(s.rows, int64(row))
	}
	return s
}

func (*series) Columns() []string { return []string{"cents", "parity"} }
func (*series) Close() error      { return nil }
func (*series) Version() string   { return "1" }
func (s *series) Vectorize()      { s.vectorized = true }

func (s *series) Schema() *sdk.Schema {
	schema := &sdk.Schema{Key: []int{0}, Declares: sdk.DeclaresNulls, Fields: []sdk.Field{
		{Kind: sdk.KindDecimal, Declared: "money", Precision: 9, Scale: 2, NotNull: true}, {Kind: sdk.KindText, Length: 4, Padded: true},
	}}
	if s.flaw == "describes too little" {
		schema.Fields = schema.Fields[:1]
	}
	return schema
}

func (*series) VectorTypes() []sdk.VectorType {
	return []sdk.VectorType{{Kind: sdk.KindDecimal, Scale: 2}, {Kind: sdk.KindText}}
}

func (s *series) Select(rows []int64) error {
	if s.flaw != "does not select" {
		s.rows = rows
	}
	return nil
}

func (s *series) Read(_ context.Context, b *sdk.Batch) error {
	if len(s.rows) == 0 {
		return io.EOF
	}
	v := b.StartVectors(s.VectorTypes())
	v[1].Dictionary = &sdk.Strings{}
	v[1].Dictionary.Append([]byte("even"))
	for ; len(s.rows) > 0 && b.Len() < 70; s.rows = s.rows[1:] {
		if s.rows[0]%2 == 1 && (s.flaw != "loses the nulls of vectors" || !s.vectorized) {
			v[1].SetNull(b.Len())
		}
		v[0].Ints, v[1].Codes = append(v[0].Ints, s.rows[0]), append(v[1].Codes, 0)
	}
	if !s.vectorized || s.flaw == "sends text for vectors" {
		b.FormatVectors(2)
	} else if s.flaw == "has a short vector" {
		v[1].Codes = v[1].Codes[1:]
	}
	return nil
}

func seriesCase(count int) sdktest.FormatCase {
	c := sdktest.FormatCase{Name: strconv.Itoa(count), Columns: []string{"cents", "parity"}, Null: "null"}
	for row := range count {
		c.Want = append(c.Want, []string{fmt.Sprintf("%d.%02d", row/100, row%100), []string{"even", "null"}[row%2]})
	}
	return c
}

func TestTypedFormats(t *testing.T) {
	for flaw, want := range map[string]string{
		"is sound":                   "",
		"describes too little":       "1 fields for 2 columns",
		"does not select":            "selecting no rows",
		"loses the nulls of vectors": `row 2 is ["0.01" "even"]`,
		"sends text for vectors":     "not in the form",
		"has a short vector":         "differ in length",
	} {
		format := sdk.Format{Name: "series", Access: sdk.Locator, Open: func(context.Context, *sdk.Source) (sdk.Reader, error) {
			return newSeries(flaw, 200), nil
		}}
		c := seriesCase(200)
		c.Schema = newSeries(flaw, 0).Schema()
		wantFlaw(t, flaw, sdktest.TestFormat(t.Context(), format, c), want)
	}
}

// seriesCatalog has a table of each size.
type seriesCatalog struct {
	flaw  string
	sizes map[string]int
	last  *series
}

func (c *seriesCatalog) Tables() []string { return slices.Collect(maps.Keys(c.sizes)) }
func (c *seriesCatalog) Close() error     { return nil }

func (c *seriesCatalog) Open(_ context.Context, table string, _ *sdk.Source) (sdk.Reader, error) {
	size, found := c.sizes[table]
	if !found && c.flaw != "invents tables" {
		return nil, fs.ErrNotExist
	}
	opened := newSeries("", size)
	if c.flaw == "reads one table at a time" {
		if c.last != nil {
			c.last.rows = nil
		}
		c.last = opened
	}
	return opened, nil
}

func TestCatalogs(t *testing.T) {
	for flaw, want := range map[string]string{"is sound": "", "invents tables": "not there", "reads one table at a time": "twice at once"} {
		format := sdk.Format{Name: "series", Access: sdk.Locator, OpenCatalog: func(context.Context, *sdk.Source) (sdk.Catalog, error) {
			return &seriesCatalog{flaw: flaw, sizes: map[string]int{"0": 0, "3": 3, "100": 100}}, nil
		}}
		wantFlaw(t, flaw, sdktest.TestCatalog(t.Context(), format, sdk.Source{}, seriesCase(0), seriesCase(3), seriesCase(100)), want)
	}
}
