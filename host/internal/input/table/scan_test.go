package table_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"

	"github.com/tieout/tieout/formats"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/registry"
	"github.com/tieout/tieout/sdk"
)

// A placed cell is the second of its record.
type placed struct {
	text         string
	record, line int64
}

// A recorder notes every row in order, and fails at those that say so.
type recorder struct {
	inOrder table.Sequencer
	rows    []placed
}

var errPlanted = errors.New("planted")

func (r *recorder) Consume(c *table.Chunk) error {
	var rows []placed
	for row := range c.Rows {
		var at *sdk.InputError
		err := c.Fail(row, 1, errPlanted)
		if errors.As(err, &at); string(c.Cell(row, 0)) == "fail" {
			return err
		}
		rows = append(rows, placed{string(c.Cell(row, 0)), at.Record, at.RecordLine})
	}
	if err := r.inOrder.Enter(c); err != nil {
		return err
	}
	defer r.inOrder.Leave(c)
	r.rows = append(r.rows, rows...)
	return nil
}

// misleading returns several blocks of CSV whose cells look like records, to foil the guesses.
func misleading(random *rand.Rand, plant bool) (text []byte, rows []placed) {
	text = []byte("id,memo\n")
	for line := int64(2); len(text) < 900<<10; {
		cell := []string{"plain", "", "a,b\n1,2\n", "\n\"x\",\"y\"\n", ",\n", "\"\n\""}[random.IntN(6)]
		if rare := random.IntN(20_000); rare == 0 {
			cell = strings.Repeat("7,longer than a block\n", 9000)
		} else if rare < 4 && plant {
			cell = "fail"
		}
		rows = append(rows, placed{cell, int64(len(rows)) + 2, line})
		if line += int64(strings.Count(cell, "\n")) + 1; strings.ContainsAny(cell, ",\"\n") {
			cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
		}
		text = fmt.Appendf(text, "%d,%s\n", len(rows), cell)
	}
	return text, rows
}

func scan(t *testing.T, text []byte, format string, compressed bool, workers int) ([]placed, error) {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	spec := table.Spec{Side: "left", Location: filepath.Join(t.TempDir(), "in.csv"), Header: true, Expect: []string{"id"}}
	if compressed {
		var packed bytes.Buffer
		zip := gzip.NewWriter(&packed)
		_, err := zip.Write(text)
		must(errors.Join(err, zip.Close()))
		text, spec.Location = packed.Bytes(), spec.Location+".gz"
	}
	must(os.WriteFile(spec.Location, text, 0o666))
	reg := registry.New(formats.Builtins())
	var err error
	spec.Format, err = reg.Format(t.Context(), format)
	must(err)
	spec.Options, err = reg.FormatOptions(spec.Format, nil, nil)
	must(err)
	in, err := table.Open(t.Context(), spec)
	must(err)
	defer func() { must(in.Close()) }()
	if in.Dialect() == "" {
		t.Fatalf("%s is not read on all workers", format)
	}
	r := &recorder{}
	in.Subscribe(r, 1)
	err = table.Scan(t.Context(), workers, in)[0]
	return r.rows, err
}

func TestRowsAndTheFirstErrorDoNotDependOnTheWorkers(t *testing.T) {
	for seed := range uint64(16) {
		text, want := misleading(rand.New(rand.NewPCG(seed, 1)), seed&1 != 0)
		got, err := scan(t, text, []string{"csv", "delimited"}[seed>>1&1], seed&4 != 0, []int{2, 7}[seed>>3])
		first := slices.IndexFunc(want, func(p placed) bool { return p.text == "fail" })
		var at *sdk.InputError
		switch {
		case first < 0 && (err != nil || !slices.Equal(got, want)):
			t.Errorf("seed %d: %d rows and error %v are not the %d rows written", seed, len(got), err, len(want))
		case first >= 0 && (!errors.As(err, &at) || at.Record != want[first].record || at.RecordLine != want[first].line):
			t.Errorf("seed %d: got %v, want an error at %+v", seed, err, want[first])
		}
	}
}
