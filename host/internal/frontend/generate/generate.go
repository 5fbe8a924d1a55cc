// Package generate writes a pair of CSV files with known differences, a config that compares
// them, and the counts that the comparison must give.
package generate

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"

	"github.com/tieout/tieout/sdk"
)

// maxEdits bounds each kind of difference, since expected.json lists them all.
const maxEdits = 10_000_000

// A Spec says what to generate. Differences that Rows has no room for are left out.
type Spec struct {
	Directory                     string
	Seed                          int64
	Rows                          int
	Changed, LeftOnly, RightOnly  int
	DuplicateLeft, DuplicateRight int
}

// Paths names the files written.
type Paths struct {
	Left     string `json:"left"`
	Right    string `json:"right"`
	Config   string `json:"config"`
	Expected string `json:"expected"`
}

// A fixture holds the numbers, from 1, of the rows that differ. No row differs in two ways.
type fixture struct {
	Spec
	paths                         Paths
	changed, leftOnly, rightOnly  []int
	duplicateLeft, duplicateRight []int
}

// Write generates the four files. It replaces only files that it once wrote.
func Write(ctx context.Context, spec Spec) (Paths, error) {
	if max(spec.Changed, spec.LeftOnly, spec.RightOnly, spec.DuplicateLeft, spec.DuplicateRight) > maxEdits {
		return Paths{}, fmt.Errorf("%w: a fixture has at most %d differences of each kind", sdk.ErrRefused, maxEdits)
	}
	in := func(name string) string { return filepath.Join(spec.Directory, name) }
	f := &fixture{Spec: spec, paths: Paths{in("left.csv"), in("right.csv"), in("config.generated.yaml"), in("expected.json")}}
	f.pick()
	return f.paths, writeAll(ctx, spec.Directory, []file{
		{f.paths.Left, "customer_id,transaction_date,amount,status,description\r\n", f.writeLeft},
		{f.paths.Right, "cust_id,txn_dt,transaction_amount,txn_status,desc\r\n", f.writeRight},
		{f.paths.Config, "# Written by tieout generate.\n", f.writeConfig},
		{f.paths.Expected, "{\n  \"counts\": ", f.writeExpected},
	})
}

// pick deals rows from a shuffle that records only the places it has disturbed.
func (f *fixture) pick() {
	random := rand.New(rand.NewPCG(uint64(f.Seed), 0))
	offsets, dealt := map[int]int{}, 0
	deal := func(count int) (rows []int) {
		for range min(count, f.Rows-dealt) {
			place := dealt + random.IntN(f.Rows-dealt)
			rows = append(rows, place+offsets[place]+1)
			offsets[place] = dealt + offsets[dealt] - place
			dealt++
		}
		return rows
	}
	f.leftOnly, f.changed = deal(f.LeftOnly), deal(f.Changed)
	f.duplicateLeft, f.duplicateRight = deal(f.DuplicateLeft), deal(f.DuplicateRight)
	for i := range f.RightOnly {
		f.rightOnly = append(f.rightOnly, f.Rows+i+1)
	}
}

func customer(row int) string { return fmt.Sprintf("C%07d", row) }

func writeRow(w *bufio.Writer, row int, changed bool) error {
	cents, suffix := 10000+117*row, ""
	if changed {
		cents, suffix = cents+2550, "-updated"
	}
	_, err := fmt.Fprintf(w, "%s,2026-01-%02d,%d.%02d,%s,transaction-%d%s\r\n",
		customer(row), row%28+1, cents/100, cents%100, [...]string{"OPEN", "CLOSED"}[row%2], row, suffix)
	return err
}

func (f *fixture) writeLeft(w *bufio.Writer) error {
	return f.writeRows(w, nil, nil, f.duplicateLeft)
}

func (f *fixture) writeRight(w *bufio.Writer) error {
	return f.writeRows(w, setOf(f.leftOnly), setOf(f.changed), slices.Concat(f.rightOnly, f.duplicateRight))
}

func setOf(rows []int) map[int]bool {
	set := make(map[int]bool, len(rows))
	for _, row := range rows {
		set[row] = true
	}
	return set
}

func (f *fixture) writeRows(w *bufio.Writer, omitted, changed map[int]bool, extra []int) (err error) {
	for row := 1; row <= f.Rows && err == nil; row++ {
		if !omitted[row] {
			err = writeRow(w, row, changed[row])
		}
	}
	for i := 0; i < len(extra) && err == nil; i++ {
		err = writeRow(w, extra[i], false)
	}
	return err
}

// writeConfig relies on Go's quoted strings being valid in YAML.
func (f *fixture) writeConfig(w *bufio.Writer) error {
	_, err := fmt.Fprintf(w, `files:
  left: %q
  right: %q
keys:
  left: [customer_id, transaction_date]
  right: [cust_id, txn_dt]
compare:
  left: [amount, status, description]
  right: [transaction_amount, txn_status, desc]
comparison:
  case_insensitive: false
  trim_whitespace: true
  treat_null_as_equal: false
sampling:
  size: 0
  seed: %d
performance:
  chunk_size: 1000
  workers: 1
  bucket_count: 8
  report_every_rows: 500
  temp_directory: %q
  keep_temp_files: false
  show_progress: false
output:
  directory: %q
  prefix: generated_
  include_full_rows: true
  summary_format: both
`, f.paths.Left, f.paths.Right, f.Seed, filepath.Join(f.Directory, "tmp"), filepath.Join(f.Directory, "output"))
	return err
}

func (f *fixture) writeExpected(w *bufio.Writer) error {
	customers := func(rows []int) []byte {
		ids := make([]string, len(rows))
		for i, row := range rows {
			ids[i] = customer(row)
		}
		text, _ := json.MarshalIndent(ids, "    ", "  ") // strings always encode
		return text
	}
	_, err := fmt.Fprintf(w, `{
    "only_in_left": %d,
    "only_in_right": %d,
    "different_rows": %d,
    "duplicate_keys_left": %d,
    "duplicate_keys_right": %d
  },
  "keys": {
    "changed": %s,
    "only_in_left": %s,
    "only_in_right": %s,
    "duplicate_left": %s,
    "duplicate_right": %s
  }
}
`, len(f.leftOnly), len(f.rightOnly), len(f.changed), len(f.duplicateLeft), len(f.duplicateRight),
		customers(f.changed), customers(f.leftOnly), customers(f.rightOnly), customers(f.duplicateLeft), customers(f.duplicateRight))
	return err
}
