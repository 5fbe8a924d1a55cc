package write

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/tieout/tieout/sdk"
)

func batchOf(b *sdk.Batch, rows ...[]string) {
	for _, row := range rows {
		for _, cell := range row {
			b.AppendString(cell)
		}
		b.EndRow(0)
	}
}

// rowReader yields one row a batch.
type rowReader struct{ rows [][]string }

func (r *rowReader) Columns() []string { return nil }
func (r *rowReader) Close() error      { return nil }
func (r *rowReader) Read(_ context.Context, b *sdk.Batch) error {
	if len(r.rows) > 0 {
		batchOf(b, r.rows[0])
		r.rows = r.rows[1:]
	}
	if len(r.rows) == 0 {
		return io.EOF
	}
	return nil
}

type rowPager struct{ rowReader }

func (r *rowPager) NextPage(context.Context) (func(*sdk.Batch) error, error) {
	if len(r.rows) == 0 {
		return nil, io.EOF
	}
	row := r.rows[0]
	r.rows = r.rows[1:]
	return func(b *sdk.Batch) error { batchOf(b, row); return nil }, nil
}

func outputOf(reader sdk.Reader, columns []sdk.Column, options ...string) *sdk.Output {
	table := sdk.Table{Name: "t", Columns: columns, Open: func(context.Context) (sdk.Reader, error) { return reader, nil }}
	out := &sdk.Output{Tables: []sdk.Table{table}, Options: map[string]string{"table": "t"}}
	for _, pair := range options {
		name, value, _ := strings.Cut(pair, "=")
		out.Options[name] = value
	}
	return out
}

func TestStyles(t *testing.T) {
	two := []sdk.Column{{Name: "=a"}, {Name: "b", Type: sdk.Float}}
	for _, c := range []struct {
		renderer sdk.Renderer
		options  []string
		columns  []sdk.Column
		rows     [][]string
		want     string
	}{
		{CSV(), nil, two, [][]string{{`x"y`, ""}, {"a\rb", "1,5"}}, "=a,b\n\"x\"\"y\",\n\"a\rb\",\"1,5\"\n"},
		{CSV(), []string{"quote-empty=true", "header=false"}, two, [][]string{{"", "\x00\xff"}}, "\"\",\x00\xff\n"},
		{CSV(), []string{"line-ending=crlf"}, two[1:], [][]string{{""}}, "b\r\n\"\"\r\n"},
		{
			CSV(), []string{"escape-formulas=true"}, two,
			[][]string{{"-1.5e+3", "-inf"}, {"-1+2", ""}, {"@a,b", "1"}, {"-", "1"}, {"+1e+", "1"}},
			"'=a,b\n-1.5e+3,-inf\n'-1+2,\n\"'@a,b\",1\n'-,1\n'+1e+,1\n",
		},
		{Text(), nil, two, [][]string{{`"a,`, ""}}, "=a\tb\n\"a,\t\n"},
		{Text(), []string{"delimiter=\xfe", "zero-terminated=true"}, two, nil, "=a\xfeb\x00"},
	} {
		var got bytes.Buffer
		err := c.renderer.Render(t.Context(), &got, outputOf(&rowReader{c.rows}, c.columns, c.options...))
		if err != nil || got.String() != c.want {
			t.Errorf("%s %q: got %q, %v; want %q", c.renderer.Name, c.options, got.String(), err, c.want)
		}
	}
}

type fullDisk struct{ room int }

func (d *fullDisk) Write(p []byte) (int, error) {
	if d.room -= len(p); d.room < 0 {
		return 0, io.ErrShortWrite
	}
	return len(p), nil
}

func TestPagesKeepTheirOrderAndReportWriteErrors(t *testing.T) {
	var rows [][]string
	want := "n\n"
	for i := range 2000 {
		rows, want = append(rows, []string{strconv.Itoa(i)}), want+strconv.Itoa(i)+"\n"
	}
	render := func(w io.Writer) error {
		return CSV().Render(t.Context(), w, outputOf(&rowPager{rowReader{rows}}, []sdk.Column{{Name: "n"}}, "workers=7"))
	}
	var got bytes.Buffer
	if err := render(&got); err != nil || got.String() != want {
		t.Errorf("got %d bytes, %v; want the rows in order", got.Len(), err)
	}
	if err := render(&fullDisk{room: 500}); !errors.Is(err, io.ErrShortWrite) {
		t.Errorf("got %v, want the write error", err)
	}
}

func TestUnknownTableIsNamed(t *testing.T) {
	err := CSV().Render(t.Context(), io.Discard, outputOf(&rowReader{}, nil, "table=absent"))
	if err == nil || !strings.Contains(err.Error(), `"absent", only t`) {
		t.Errorf("got %v", err)
	}
}

func TestKernelsAgreeWithModel(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		s := style{separator: ',', ending: "\r\n"[random.IntN(2):], quotes: random.IntN(4) > 0, quoteEmpty: random.IntN(2) == 0}
		columns := make([]sdk.Column, 1+random.IntN(4))
		var b sdk.Batch
		var want strings.Builder
		for row := range random.IntN(6) {
			for column := range columns {
				if row > 0 && random.IntN(3) == 0 {
					b.Cells = append(b.Cells, b.Cells[len(b.Cells)-len(columns)])
				} else {
					b.Append(randomCell(random))
				}
				cell := b.Cells[len(b.Cells)-1]
				text := string(b.Data[cell.Off:][:cell.Len])
				if s.quotes && (strings.ContainsAny(text, "\",\r\n") || text == "" && (s.quoteEmpty || len(columns) == 1)) {
					text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
				}
				want.WriteString(","[:min(column, 1)] + text)
			}
			b.EndRow(0)
			want.WriteString(s.ending)
		}
		for _, k := range []kernels{portableKernels(), fastestKernels()} {
			e := newEncoder(s, columns)
			e.kernels = k
			if got, err := e.encode(&b); err != nil || string(got) != want.String() {
				t.Fatalf("got %q, %v; want %q", got, err, want.String())
			}
		}
	}
}

func randomCell(random *rand.Rand) []byte {
	cell := make([]byte, random.IntN(1<<random.IntN(8)))
	rarity := 1 << random.IntN(8)
	for i := range cell {
		if cell[i] = byte(random.IntN(256)); random.IntN(rarity) == 0 {
			cell[i] = "\"\"\",\r\n"[random.IntN(6)]
		}
	}
	return cell
}

func BenchmarkEncode(b *testing.B) {
	for name, cell := range map[string]string{"short": "12345.67", "json": strings.Repeat(`"key": `, 90)} {
		b.Run(name, func(b *testing.B) {
			var batch sdk.Batch
			for !batch.Full() {
				batchOf(&batch, []string{cell, cell, cell, cell})
			}
			e := newEncoder(style{separator: ',', ending: "\n", quotes: true}, make([]sdk.Column, 4))
			b.SetBytes(int64(len(batch.Data)))
			for b.Loop() {
				if _, err := e.encode(&batch); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
