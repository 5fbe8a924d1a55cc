package shape_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tieout/tieout/formats"
	"github.com/tieout/tieout/host/internal/input/shape"
	"github.com/tieout/tieout/host/internal/input/shape/syntax"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/registry"
	"github.com/tieout/tieout/sdk"
)

// A collector has a line for each row: its number and its cells.
type collector struct {
	inOrder table.Sequencer
	lines   []string
}

func (r *collector) Consume(c *table.Chunk) error {
	if err := r.inOrder.Enter(c); err != nil {
		return err
	}
	defer r.inOrder.Leave(c)
	for row := range c.Rows {
		line := fmt.Sprint(c.Number(row))
		for slot := range c.Stride {
			line += "|" + string(c.Cell(row, slot))
		}
		r.lines = append(r.lines, line)
	}
	return nil
}

// read applies steps to a CSV text, and collects the columns from a position on.
func read(t testing.TB, text string, steps job.Shape, from, workers int) ([]string, error) {
	t.Helper()
	spec := table.Spec{Side: "left", Location: filepath.Join(t.TempDir(), "in.csv"), Header: true, Pad: true, SkipFooter: steps.SkipFooter, MaxRecord: 1 << 20}
	reg := registry.New(formats.Builtins())
	var err error
	if spec.Format, err = reg.Format(t.Context(), "csv"); err == nil {
		spec.Options, err = reg.FormatOptions(spec.Format, nil, nil)
	}
	if err = errors.Join(err, os.WriteFile(spec.Location, []byte(text), 0o666)); err != nil {
		t.Fatal(err)
	}
	program, err := shape.Parse(steps)
	if err != nil {
		return nil, err
	}
	lookups := &shape.Lookups{Open: func(context.Context, string, ...string) (*table.Input, error) { return nil, os.ErrNotExist }}
	spec.Shape = func(ctx context.Context, in *table.Input) (table.Steps, error) {
		return program.Bind(ctx, in, shape.Env{Lookups: lookups})
	}
	in, err := table.Open(t.Context(), spec)
	if err != nil {
		return nil, err
	}
	var columns []int
	for column := from; column < len(in.Columns); column++ {
		columns = append(columns, column)
	}
	r := &collector{}
	in.Subscribe(r, columns...)
	err = table.Scan(t.Context(), workers, in)[0]
	return r.lines, errors.Join(err, in.Close())
}

// modelLine reports a row at fault by failed, and one that is dropped by an empty line.
func modelLine(number int, r row, first, where formula, derived []formula) (line string, failed bool) {
	defer func() {
		if p := recover(); p != nil {
			if _, failed = p.(errRow); !failed {
				panic(p)
			}
		}
	}()
	if where.value(r) != "true" {
		return "", false
	}
	r["x"] = first.value(r)
	line = fmt.Sprint(number, "|", r["x"])
	for _, f := range derived {
		line += "|" + f.value(r)
	}
	return line, false
}

func TestExpressionsAgreeWithThePlainModel(t *testing.T) {
	faults := 0
	for seed := range uint64(300) {
		g := &generator{rand.New(rand.NewPCG(seed, 1)), []string{"n", "m"}}
		first, where := g.number(2), g.condition(3)
		g.numbers = append(g.numbers, "x")
		derived := []formula{g.number(3), g.text(3), g.condition(3)}
		steps := job.Shape{Derive: []string{"x = " + first.source}, Where: []string{where.source}}
		for i, f := range derived {
			steps.Derive = append(steps.Derive, fmt.Sprintf("c%d = %s", i, f.source))
		}
		number := func() string {
			if g.IntN(150) == 0 {
				return pick(g, "0.00", "lots")
			}
			return pick(g, "", " ", "1", "2.5", " -3.10 ", "007", "0.005", "92233720368547758.07", "-123456789012345678901")
		}
		text, failedRecord := "n,m,s,d\n", int64(0)
		var want []string
		for i := range 30 {
			r := row{"n": number(), "m": number(), "s": pick(g, "", "  ", "a", " a-b", "É-é-ab", "b"), "d": pick(g, "", "2024-02-29", "2023-01-01")}
			text += strings.Join([]string{r["n"], r["m"], r["s"], r["d"]}, ",") + "\n"
			if line, failed := modelLine(i, r, first, where, derived); failed && failedRecord == 0 {
				failedRecord, faults = int64(i)+2, faults+1
			} else if line != "" && failedRecord == 0 {
				want = append(want, line)
			}
		}
		got, err := read(t, text, steps, 4, 1)
		gotRecord := int64(0)
		if at, ok := errors.AsType[*sdk.InputError](err); ok {
			gotRecord, err = at.Record, nil
		}
		if err != nil || gotRecord != failedRecord || !slices.Equal(got, want) {
			t.Fatalf("seed %d: %v\n%s\ngot %q, failing at %d (%v)\nwant %q, failing at %d", seed, steps, text, got, gotRecord, err, want, failedRecord)
		}
	}
	if faults < 15 || faults > 250 {
		t.Errorf("%d of the cases have a fault, which leaves one outcome hardly tested", faults)
	}
}

func TestOrderedStepsDoNotDependOnTheWorkers(t *testing.T) {
	for seed := range uint64(4) {
		random := rand.New(rand.NewPCG(seed, 2))
		footer := []int{0, 0, 3, 20_000}[seed]
		var text strings.Builder
		var want []string
		text.WriteString("group,id\n")
		const rows = 60_000
		for i, group := 0, ""; i < rows; i++ {
			heading := ""
			if random.IntN([]int{3, 25_000}[seed%2]) == 0 {
				heading = fmt.Sprint("g", i)
				group = heading
			}
			if fmt.Fprintf(&text, "%s,%d\n", heading, i); heading == "" && i < rows-footer {
				want = append(want, fmt.Sprintf("%d|%s|%d", i, group, i))
			}
		}
		steps := job.Shape{SkipFooter: footer, FillDown: []string{"group"}, Where: []string{"group <> 'g' || id"}}
		if got, err := read(t, text.String(), steps, 0, 5); err != nil || !slices.Equal(got, want) {
			t.Errorf("seed %d: %d rows and error %v are not the %d expected", seed, len(got), err, len(want))
		}
	}
}

// anyExpression pays no heed to types.
func anyExpression(g *generator, depth int) string {
	if depth == 0 || g.IntN(3) == 0 {
		return pick(g, "n", "s", "d", "n", "NULL", "''", "'a'", "'1'", "0", "-2", "1e30", "TRUE", "DATE '2024-01-01'", "timestamp(d)")
	}
	form := pick(g, "(? + ?)", "(? - ?)", "(? / ?)", "(? || ?)", "(? = ?)", "(? < ?)", "(? IN (?, ?))", "(? BETWEEN ? AND ?)", "(? ILIKE ?)",
		"(NOT ? OR ? IS NULL)", "CASE ? WHEN ? THEN ? ELSE ? END", "coalesce(?, ?)", "nullif(?, ?)", "right(?, ?)", "substr(?, ?, ?)",
		"lpad(?, ?, ?)", "replace(?, ?, ?)", "split_part(?, ?, ?)", "regexp_replace(?, ?, ?)", "regexp_extract(?, ?, ?)", "number(?)",
		"round(?, ?)", "date(?)", "format_date(?, 'MM')")
	for strings.Contains(form, "?") {
		form = strings.Replace(form, "?", anyExpression(g, depth-1), 1)
	}
	return form
}

const awkwardRows = "n,s,d\n2,a\xffé,2024-01-31\n,,\n-1, ,\n"

func TestAnyExpressionGivesEveryRowOrAPlacedError(t *testing.T) {
	g := &generator{Rand: rand.New(rand.NewPCG(3, 3))}
	for range 1500 {
		source := "x = " + anyExpression(g, 2)
		lines, err := read(t, awkwardRows, job.Shape{Derive: []string{source}}, 3, 1)
		_, inExpression := errors.AsType[*syntax.Error](err)
		if _, inRow := errors.AsType[*sdk.InputError](err); !inExpression && !inRow && (err != nil || len(lines) != 3) {
			t.Errorf("%s gives %q and error %v", source, lines, err)
		}
	}
}

func FuzzDerive(f *testing.F) {
	f.Add(`CASE WHEN n > 1 THEN lpad(s, n, '-') || substr(s, -1, 3) ELSE regexp_extract(s, '(a)', 1) END`)
	f.Add(`coalesce(nullif(n, 0), round(n / 3, -1)) IN (1, n) OR format_date(date(d) - n, 'YYYY') LIKE split_part(s, '', -1)`)
	f.Add(`lookup(n, 'a', NULL) = TRUE AND timestamp(d, 'DD/MM/YYYY') BETWEEN d AND DATE '2024-01-01'`)
	f.Fuzz(func(t *testing.T, source string) {
		lines, err := read(t, awkwardRows, job.Shape{Derive: []string{"x = " + source}}, 3, 1)
		if err == nil && len(lines) != 3 {
			t.Errorf("%d of 3 rows remain", len(lines))
		}
	})
}
