package rowdiff_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"math/big"
	"slices"
	"testing"

	"github.com/tieout/tieout/formats"
	"github.com/tieout/tieout/host/internal/engine/bridge"
	"github.com/tieout/tieout/host/internal/engine/rowdiff"
	"github.com/tieout/tieout/host/internal/input/location"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/registry"
	"github.com/tieout/tieout/host/internal/storage/spill"
	"github.com/tieout/tieout/sdk"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// run diffs a case and explains its amount by region.
func (c *testCase) run(t *testing.T) *sdk.Output {
	t.Helper()
	space := spill.NewSpace(c.memory, c.workers, t.TempDir(), false)
	t.Cleanup(func() { must(t, space.Close()) })
	reg := registry.New(formats.Builtins())
	format, err := reg.Format(t.Context(), "delimited")
	must(t, err)
	options, err := reg.FormatOptions(format, nil, nil)
	must(t, err)
	var inputs [2]*table.Input
	for side, path := range c.write(t) {
		spec := table.Spec{
			Location: path, Format: format, Options: options, Header: true, Expect: []string{"account"}, Pad: true,
			Keep: func() location.Spool { return space.NewFile() },
		}
		if c.opaque[side] {
			spec.Format.Open = func(ctx context.Context, src *sdk.Source) (sdk.Reader, error) {
				reader, err := format.Open(ctx, src)
				return struct{ sdk.Reader }{reader}, err
			}
		}
		if c.typed {
			spec.Format, spec.Options = typedFormat(c.rows[side], c.Uint64()), nil
		}
		inputs[side], err = table.Open(t.Context(), spec)
		must(t, err)
		t.Cleanup(func() { must(t, inputs[side].Close()) })
	}
	rows, err := rowdiff.New(&c.spec, c.shapes, space)
	must(t, err)
	if c.engine = rows; c.collide {
		rows.CollideKeys()
	}
	bridges := bridge.New([]job.Bridge{{Sum: []job.Pair{{"amount"}}, By: []job.Pair{{"region"}}, Top: c.top}}, rows, space)
	must(t, rows.Bind(inputs))
	must(t, bridges.Bind(inputs))
	rows.Subscribe()
	must(t, errors.Join(table.Scan(t.Context(), space.Workers(), inputs[:]...)...))
	diff, err := rows.Finish(t.Context())
	must(t, err)
	explained, err := bridges.Finish(t.Context())
	must(t, err)
	return &sdk.Output{
		Inputs: [2]sdk.Input{{LeftOut: diff.Dropped[job.Left]}, {LeftOut: diff.Dropped[job.Right]}},
		Rows:   diff.Diff, Bridges: explained.Formatted, Tables: append(diff.Tables, explained.Tables...),
	}
}

func rowsOf(t *testing.T, changes iter.Seq2[*sdk.RowChange, error]) (pairs [][2]int, singles []int) {
	t.Helper()
	for change, err := range changes {
		must(t, err)
		pairs = append(pairs, [2]int{int(change.LeftRow - 2), int(change.RightRow - 2)})
		singles = append(singles, int(change.LeftRow+change.RightRow-2))
	}
	return pairs, singles
}

func readTable(t *testing.T, out *sdk.Output, name string) (rows [][]string) {
	t.Helper()
	table := out.Tables[slices.IndexFunc(out.Tables, func(table sdk.Table) bool { return table.Name == name })]
	reader, err := table.Open(t.Context())
	must(t, err)
	for err == nil {
		var batch sdk.Batch
		err = reader.Read(t.Context(), &batch)
		for i := range batch.Rows {
			cells := make([]string, len(table.Columns))
			for column := range cells {
				cells[column] = string(batch.Record(i).Field(column))
			}
			rows = append(rows, cells)
		}
	}
	if err != io.EOF || int64(len(rows)) != table.Rows {
		t.Fatalf("%s gave %d of %d rows and then %v", name, len(rows), table.Rows, err)
	}
	must(t, reader.Close())
	return rows
}

func same[T comparable](t *testing.T, what string, got, want []T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %d, %.8v; want %d, %.8v", what, len(got), got[:min(len(got), 9)], len(want), want[:min(len(want), 9)])
	}
}

func TestDiffAndBridgesAgreeWithAPlainModel(t *testing.T) {
	for seed := range uint64(160) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			c := newCase(seed)
			out, m := c.run(t), newModel(c, false)
			checkRows(t, out, m)
			checkTables(t, out, m)
			checkBridges(t, out, newModel(c, c.sums()))
		})
	}
}

func checkRows(t *testing.T, out *sdk.Output, m *model) {
	changed, _ := rowsOf(t, out.Rows.Changed)
	_, onlyLeft := rowsOf(t, out.Rows.OnlyLeft)
	_, onlyRight := rowsOf(t, out.Rows.OnlyRight)
	_, duplicates := rowsOf(t, out.Rows.Duplicates)
	same(t, "changed", changed, m.changed())
	same(t, "only left", onlyLeft, m.only[job.Left])
	same(t, "only right", onlyRight, m.only[job.Right])
	same(t, "duplicates", duplicates, slices.Concat(m.duplicate[:]...))
	c := out.Rows.Counts
	same(t, "counts", []int{int(c.TotalLeftRows), int(c.TotalRightRows), int(c.Matched), int(c.DifferentCells)},
		[]int{len(m.kept[job.Left]), len(m.kept[job.Right]), len(m.pairs), len(m.differences())})
	same(t, "dropped", []int64{out.Inputs[job.Left].LeftOut, out.Inputs[job.Right].LeftOut}, m.dropped[:])
}

func checkTables(t *testing.T, out *sdk.Output, m *model) {
	var cells []string
	for _, r := range readTable(t, out, "differences") {
		cells = append(cells, fmt.Sprintf("%q", r[:6]))
	}
	same(t, "cells", slices.Sorted(slices.Values(cells)), slices.Sorted(slices.Values(m.differences())))
	for side, name := range []string{"only_in_left", "only_in_right"} {
		for i, r := range readTable(t, out, name) {
			var object map[string]string
			must(t, json.Unmarshal([]byte(r[len(r)-1]), &object))
			var got row
			for column, name := range columnNames {
				got[column] = object[name]
			}
			want := m.rows[side][m.only[side][i]]
			if m.sums() {
				want[region], want[memo] = "", ""
			}
			same(t, name, got[:], want[:])
		}
	}
	readTable(t, out, "duplicate_keys")
	readTable(t, out, "bridges")
	readTable(t, out, "contributions")
}

func checkBridges(t *testing.T, out *sdk.Output, m *model) {
	exact := func(text string) *big.Rat {
		v, _ := new(big.Rat).SetString(text)
		return v
	}
	want := m.bridges()
	var groups []string
	for b, err := range out.Bridges {
		must(t, err)
		groups = append(groups, b.Group[0])
		model := want[b.Group[0]]
		remainder := new(big.Rat).Mul(exact(b.After.Amount), big.NewRat(-2, 1))
		for name, term := range map[string]sdk.Term{
			"before": b.Before, "added": b.Added, "removed": b.Removed, "changed": b.Changed, "moved": b.Moved, "duplicates": b.Duplicates, "after": b.After,
		} {
			remainder.Add(remainder, exact(term.Amount))
			if term.Rows != model.rows[name] || term.Rows > 0 && exact(term.Amount).Cmp(model.terms[name]) != 0 {
				t.Errorf("%q, %s: got %v, want %v in %d rows", b.Group, name, term, model.terms[name], model.rows[name])
			}
		}
		if remainder.Sign() != 0 {
			t.Errorf("%q leaves %v", b.Group, remainder)
		}
		if !slices.EqualFunc(b.Top, model.movers[:min(m.top, len(model.movers))], func(c sdk.Contribution, v *big.Rat) bool {
			return new(big.Rat).Abs(exact(c.Amount)).Cmp(v) == 0
		}) {
			t.Errorf("%q: %v are not the greatest contributions", b.Group, b.Top)
		}
		if b.Contributions != int64(len(model.movers)) {
			t.Errorf("%q has %d contributions, not %d", b.Group, b.Contributions, len(model.movers))
		}
	}
	same(t, "groups", groups, slices.Sorted(maps.Keys(want)))
}

func TestSampleDependsOnlyOnSeedAndKeys(t *testing.T) {
	c := newCase(0)
	c.rows, c.collide, c.shapes = [2][]row{}, false, [2]job.Shape{}
	for i := range 6000 {
		c.rows[job.Left] = append(c.rows[job.Left], row{"k", fmt.Sprint(i % 5000)})
	}
	sample := func(size, seed int64) (keys []string) {
		c.spec = job.Rows{Key: []job.Pair{{"entry", "entry"}}, SampleSize: size, SampleSeed: seed}
		c.memory, c.workers = pick[int64](c.Rand, 1<<16, 0), pick(c.Rand, 1, 3)
		left := c.rows[job.Left]
		c.Shuffle(len(left), func(i, j int) { left[i], left[j] = left[j], left[i] })
		for change, err := range c.run(t).Rows.OnlyLeft {
			must(t, err)
			keys = append(keys, change.Key[0])
		}
		return slices.Sorted(slices.Values(keys))
	}
	for _, size := range []int64{1, 70, 4999, 5000, 9000} {
		first := sample(size, 1)
		if int64(len(first)) != min(size, 5000) {
			t.Errorf("a sample of %d has %d keys", size, len(first))
		}
		for range 3 {
			same(t, "sample", sample(size, 1), first)
		}
	}
	if slices.Equal(sample(70, 1), sample(70, 2)) {
		t.Error("the seed makes no difference")
	}
}

func TestLongListsOfContributionsAreReadAgainInOrder(t *testing.T) {
	const rows = 25_000
	c := newCase(0)
	c.rows, c.collide, c.shapes, c.top, c.memory = [2][]row{}, false, [2]job.Shape{}, job.AllContributions, 1<<20
	c.spec = job.Rows{Key: []job.Pair{{"entry", "entry"}}}
	for _, i := range c.Perm(rows) {
		c.rows[job.Right] = append(c.rows[job.Right], row{"k", fmt.Sprint(i), fmt.Sprint(i % 2), fmt.Sprintf("%d.%d", i/10, i%10)})
	}
	for b, err := range c.run(t).Bridges {
		must(t, err)
		var want []string
		for i := rows - 1; i > 0; i-- {
			if fmt.Sprint(i%2) == b.Group[0] {
				want = append(want, fmt.Sprint(i))
			}
		}
		for range 2 {
			var got []string
			for listed, err := range b.Listed {
				must(t, err)
				got = append(got, listed.Key[0])
			}
			same(t, "listed", got, want)
		}
	}
}
