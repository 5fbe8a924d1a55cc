package table_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tieout/tieout/host/internal/input/location"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/sdk"
)

const null = "<null>"

// A scripted reader has the columns a, b and c, declares nulls, and fills one batch.
type scripted struct{ fill func(*sdk.Batch) }

func (scripted) Columns() []string   { return []string{"a", "b", "c"} }
func (scripted) Schema() *sdk.Schema { return &sdk.Schema{Declares: sdk.DeclaresNulls} }
func (scripted) Close() error        { return nil }
func (r scripted) Read(_ context.Context, b *sdk.Batch) error {
	r.fill(b)
	return io.EOF
}

type memorySpool struct{ bytes.Buffer }

func (s *memorySpool) ReadAt(p []byte, offset int64) (int, error) {
	return bytes.NewReader(s.Bytes()).ReadAt(p, offset)
}

func openScripted(t *testing.T, fill func(*sdk.Batch)) *table.Input {
	t.Helper()
	format := sdk.Format{Access: sdk.Locator, Open: func(context.Context, *sdk.Source) (sdk.Reader, error) { return scripted{fill}, nil }}
	in, err := table.Open(t.Context(), table.Spec{Format: format, Header: true, Pad: true, Keep: func() location.Spool { return &memorySpool{} }})
	if err != nil {
		t.Fatal(err)
	}
	return in
}

type consumerFunc func(*table.Chunk) error

func (f consumerFunc) Consume(c *table.Chunk) error { return f(c) }

func cellsOf(c *table.Chunk) (cells []string) {
	for i := range c.Cells {
		if cells = append(cells, string(c.Cell(i/c.Stride, i%c.Stride))); c.IsNull(i) {
			cells[i] += null
		}
	}
	return cells
}

func TestNullsSurviveProjectingPaddingSpoolingAndShuffling(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var want []string
	in := openScripted(t, func(b *sdk.Batch) {
		for range 200 {
			row := make([]string, 3)
			for i := range 1 + random.IntN(3) {
				if row[i] = []string{null, "", "x"}[random.IntN(3)]; row[i] == null {
					b.AppendNull()
				} else {
					b.AppendString(row[i])
				}
			}
			b.EndRow(0)
			want = append(want, row[0], row[2])
		}
	})
	got := map[string][]string{}
	elsewhere := in.Description().Input(in.Spec)
	elsewhere.Subscribe(consumerFunc(func(c *table.Chunk) error { got["replayed"] = cellsOf(c); return nil }), 0, 2)
	replay := elsewhere.Replay()
	in.WillReread()
	in.Subscribe(consumerFunc(func(c *table.Chunk) error {
		got["scanned"] = cellsOf(c)
		for row := range c.Rows {
			replay.Add(c.Number(row), c.AppendShuffled(nil, row, []int{0, 1}, false))
		}
		return replay.Flush()
	}), 0, 2)
	scanErr := table.Scan(t.Context(), 1, in)[0]
	spooled, readErr := io.ReadAll(io.NewSectionReader(in.Bytes(), 0, in.Length()))
	reread, err := in.NewRereader([]int{0, 2})(spooled)
	if err := errors.Join(scanErr, readErr, err); err != nil {
		t.Fatal(err)
	}
	got["reread"] = cellsOf(reread)
	for _, way := range []string{"scanned", "replayed", "reread"} {
		if !slices.Equal(got[way], want) {
			t.Errorf("%s cells are\n%q\nwant\n%q", way, got[way], want)
		}
	}
}

func TestCellsMustFitTheRowsAndTheHeader(t *testing.T) {
	for rows, want := range map[string]string{
		"abc;abcd;": "record 3, field 4: the row has 4 fields but the header has 3",
		"abc;ab":    "record 3: the reader left cells outside any row",
	} {
		in := openScripted(t, func(b *sdk.Batch) {
			for _, c := range rows {
				if c == ';' {
					b.EndRow(0)
				} else {
					b.AppendString(string(c))
				}
			}
		})
		in.Subscribe(consumerFunc(func(*table.Chunk) error { return nil }), 0)
		if err := table.Scan(t.Context(), 1, in)[0]; err == nil || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", rows, err, want)
		}
	}
}
