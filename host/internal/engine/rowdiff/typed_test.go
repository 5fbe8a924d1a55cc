package rowdiff_test

import (
	"context"
	"io"
	"math/rand/v2"
	"strconv"

	"github.com/tieout/tieout/sdk"
)

// typedFormat reads some rows as a columnar file would: entry is a number, text is sometimes in a
// dictionary, and an empty cell is sometimes a null.
func typedFormat(rows []row, seed uint64) sdk.Format {
	return sdk.Format{Name: "typed", Access: sdk.Locator, Open: func(context.Context, *sdk.Source) (sdk.Reader, error) {
		return &typedReader{rows: rows, random: rand.New(rand.NewPCG(seed, 0))}, nil
	}}
}

type typedReader struct {
	rows      []row
	random    *rand.Rand
	columns   []int
	vectorize bool
}

func (r *typedReader) Columns() []string   { return columnNames[:] }
func (r *typedReader) Schema() *sdk.Schema { return &sdk.Schema{Declares: sdk.DeclaresNulls} }
func (r *typedReader) Version() string     { return "1" }
func (r *typedReader) Vectorize()          { r.vectorize = true }
func (r *typedReader) Close() error        { return nil }

func (r *typedReader) Project(columns []int) error {
	r.columns = columns
	return nil
}

func (r *typedReader) Select(numbers []int64) error {
	var selected []row
	for _, number := range numbers {
		selected = append(selected, r.rows[number])
	}
	r.rows = selected
	return nil
}

func (r *typedReader) VectorTypes() []sdk.VectorType {
	text := sdk.VectorType{Kind: sdk.KindText}
	return []sdk.VectorType{account: text, entry: {Kind: sdk.KindDecimal}, region: text, amount: text, memo: text}
}

func (r *typedReader) Read(_ context.Context, b *sdk.Batch) error {
	if len(r.rows) == 0 {
		return io.EOF
	}
	rows := r.rows[:min(len(r.rows), 1+r.random.IntN(200))]
	r.rows = r.rows[len(rows):]
	var types []sdk.VectorType
	for _, column := range r.columns {
		types = append(types, r.VectorTypes()[column])
	}
	vectors := b.StartVectors(types)
	for slot, column := range r.columns {
		r.fill(&vectors[slot], rows, column)
	}
	if !r.vectorize {
		b.FormatVectors(width)
	}
	return nil
}

func (r *typedReader) fill(v *sdk.Vector, rows []row, column int) {
	if column != entry && r.random.IntN(2) == 0 {
		v.Dictionary = &sdk.Strings{}
		v.Dictionary.Append([]byte("what a null's code leads to"))
	}
	for i, cells := range rows {
		switch cell := cells[column]; {
		case column == entry:
			n, _ := strconv.ParseInt(cell, 10, 64)
			v.Ints = append(v.Ints, n)
		case v.Dictionary == nil:
			v.Strings.Append([]byte(cell))
		case cell == "":
			v.Codes = append(v.Codes, 0)
			v.SetNull(i)
		default:
			v.Codes = append(v.Codes, uint32(len(v.Dictionary.Spans)))
			v.Dictionary.Append([]byte(cell))
		}
	}
}
