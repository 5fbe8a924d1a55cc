package dataset_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tieout/tieout/host/internal/input/dataset"
	"github.com/tieout/tieout/host/internal/input/location"
	"github.com/tieout/tieout/host/internal/input/table"
)

// A splitTable is numbered rows that lie in several files, with each row's place.
type splitTable struct {
	files         map[string]string
	notes, places []string
}

// newSplitTable writes its files alike, or each in a way of its own.
func newSplitTable(r *rand.Rand, alike bool) *splitTable {
	s := &splitTable{files: map[string]string{}}
	mixed := r.IntN(2) + 1 // 1 leaves even the marks and line endings the same
	for i := range 1 + r.IntN(12) {
		name, ending, swap := fmt.Sprintf("%02d.csv", i), []string{"\n", "\r\n"}[r.IntN(mixed)], !alike && r.IntN(2) == 0
		if !alike && r.IntN(2) == 0 {
			name += ".gz"
		}
		var text bytes.Buffer
		writeRow := func(id, note string) {
			if swap {
				id, note = note, id
			}
			text.WriteString(id + "," + note + ending)
		}
		text.WriteString([]string{"", "\ufeff"}[r.IntN(mixed)])
		writeRow("id", "note")
		line := 2
		for row := range []int{0, 1, 40, 9000}[r.IntN(4)] {
			note := []string{"plain", "two\nlines", strings.Repeat("long ", 20), "1,2"}[r.IntN(4)]
			s.places = append(s.places, fmt.Sprintf("%s: record %d, line %d: stop", name, row+2, line))
			writeRow(fmt.Sprint(len(s.notes)), `"`+note+`"`)
			s.notes, line = append(s.notes, note), line+1+strings.Count(note, "\n")
		}
		if line > 2 && r.IntN(2) == 0 {
			text.Truncate(text.Len() - len(ending))
		} else {
			text.WriteString(strings.Repeat(ending, r.IntN(3)))
		}
		if s.files[name] = text.String(); strings.HasSuffix(name, ".gz") {
			var packed bytes.Buffer
			w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
			_, _ = text.WriteTo(w)
			_ = w.Close()
			s.files[name] = packed.String()
		}
	}
	return s
}

type consumer func(*table.Chunk) error

func (f consumer) Consume(c *table.Chunk) error { return f(c) }

// input opens the site's folder afresh, as another process would, and passes each row to visit.
func (s *site) input(visit func(number int64, id, note string) error) *table.Input {
	d, err := dataset.Find(s.t.Context(), s.root, "", s)
	must(s.t, err)
	in, err := table.Open(s.t.Context(), table.Spec{
		Side: "left", Format: d.Format, Header: true, Pad: true, Files: d,
		Open: func(ctx context.Context, _ table.Spec) (*location.Opened, error) {
			return d.Open(ctx, dataset.Settings{Header: true, Expect: []string{"id"}}, false)
		},
	})
	must(s.t, err)
	s.t.Cleanup(func() { must(s.t, in.Close()) })
	id := slices.Index(in.Columns, "id")
	in.Subscribe(consumer(func(c *table.Chunk) error {
		for row := range c.Rows {
			if err := visit(c.Number(row), string(c.Cell(row, id)), string(c.Cell(row, 1-id))); err != nil {
				return c.Fail(row, -1, err)
			}
		}
		return nil
	}), 0, 1)
	return in
}

func TestManyFilesReadAsOneWholeOrInRanges(t *testing.T) {
	for seed := range uint64(16) {
		r := rand.New(rand.NewPCG(seed, 0))
		split := newSplitTable(r, seed%2 == 0)
		s, got := newSite(t, split.files), make([]string, len(split.notes))
		keep := func(number int64, id, note string) error {
			if id != fmt.Sprint(number) || got[number] != "" {
				return errors.New("out of place")
			}
			got[number] = note
			return nil
		}
		whole := s.input(keep)
		if must(t, table.Scan(t.Context(), 3, whole)[0]); !slices.Equal(got, split.notes) {
			t.Fatalf("seed %d: the rows differ", seed)
		}

		clear(got)
		at := whole.Description().Start
		for _, stop := range []int64{whole.Size() / 3, whole.Size() / 2, 1 << 60} {
			in := s.input(keep)
			in.Restrict(table.Range{Position: at, Stop: stop})
			must(t, table.Scan(t.Context(), 1, in)[0])
			at = in.End()
		}
		if !slices.Equal(got, split.notes) {
			t.Fatalf("seed %d: the rows of the ranges differ", seed)
		}

		if len(got) > 0 {
			bad := r.IntN(len(got))
			wantPart(t, table.Scan(t.Context(), 3, s.input(func(number int64, _, _ string) error {
				if number == int64(bad) {
					return errors.New("stop")
				}
				return nil
			}))[0], split.places[bad])
		}
	}
}
