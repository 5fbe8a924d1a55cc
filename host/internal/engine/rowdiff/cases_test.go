package rowdiff_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tieout/tieout/host/internal/engine/rowdiff"
	"github.com/tieout/tieout/host/internal/job"
)

// The columns of a random case, by their place in a model row.
const (
	account = iota
	entry
	region
	amount
	memo
	width
)

var columnNames = [width]string{"account", "entry", "region", "amount", "memo"}

type row = [width]string

type testCase struct {
	*rand.Rand
	rows    [2][]row
	spec    job.Rows
	shapes  [2]job.Shape
	top     int
	memory  int64
	workers int
	collide bool
	opaque  [2]bool // the side's reader has no more than a plugin's
	typed   bool    // both readers have vectors and nulls
	alike   bool    // both files are plain, in one dialect

	engine *rowdiff.Engine // once run
}

func pick[T any](r *rand.Rand, among ...T) T { return among[r.IntN(len(among))] }

func newCase(seed uint64) *testCase {
	r := rand.New(rand.NewPCG(seed, 3))
	c := &testCase{Rand: r, memory: pick[int64](r, 1<<13, 1<<19, 0, 0), workers: pick(r, 1, 2, 5)}
	size := pick(r, 0, 3, 15, 40, 40, 40, 300, 300, 6000)
	if size > 1000 {
		c.memory = pick[int64](r, 1<<15, 1<<20, 0)
	}
	c.collide = size < 1000 && r.IntN(2) == 0
	c.opaque = pick(r, [2]bool{}, [2]bool{}, [2]bool{}, [2]bool{true, true}, [2]bool{true}, [2]bool{false, true})
	keys := max(pick(r, 2, size, 50*size, 50*size), 1)
	for range size {
		c.rows[job.Left] = append(c.rows[job.Left], c.newRow(keys))
	}
	churn := pick(r, 0, 0.02, 0.3, 1)
	for _, old := range c.rows[job.Left] {
		if r.Float64() < churn {
			column := r.IntN(width)
			old[column] = pick(r, c.newRow(keys)[column], strings.ToUpper(old[column]), old[column]+" ")
		}
		for range pick(r, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 2) {
			c.rows[job.Right] = append(c.rows[job.Right], old)
		}
	}
	if right := c.rows[job.Right]; size == 40 && r.IntN(8) == 0 {
		for i := range right {
			right[i][memo] = strings.Repeat("x", 20_000)
		}
	}
	if right := c.rows[job.Right]; r.IntN(2) == 0 {
		r.Shuffle(len(right), func(i, j int) { right[i], right[j] = right[j], right[i] })
	}
	c.spec = job.Rows{Verify: r.IntN(4) == 0, Rules: job.Rules{Trim: r.IntN(3) == 0, IgnoreCase: r.IntN(3) == 0}}
	if r.IntN(5) > 0 {
		c.spec.Key = []job.Pair{{"account", "account"}, {"entry", "entry"}}
		c.spec.PairDuplicates = r.IntN(4) == 0
		for side, sums := range pick(r, [2]bool{}, [2]bool{}, [2]bool{}, [2]bool{}, [2]bool{true, true}, [2]bool{true}, [2]bool{false, true}) {
			if sums {
				c.shapes[side] = job.Shape{SumDuplicates: []string{"amount"}, DropZero: r.IntN(2) == 0}
			}
		}
	}
	c.typed = r.IntN(4) == 0
	for i := 0; c.typed && i < len(c.rows[job.Right]); i++ {
		c.rows[job.Right][i][entry] = strings.TrimSpace(c.rows[job.Right][i][entry])
	}
	c.top = pick(r, 0, 3, 3, 5000)
	return c
}

func (c *testCase) sums() bool {
	return len(c.shapes[job.Left].SumDuplicates)+len(c.shapes[job.Right].SumDuplicates) > 0
}

func (c *testCase) newRow(keys int) row {
	key := c.IntN(keys)
	text := pick(c.Rand, "", "rent", "a,b;c|d\te", `3" pipe`, `"quoted"`, "two\nlines", "cr\r\nlf", `back\slash`, "é\x01", strings.Repeat("long ", 40))
	return row{
		fmt.Sprint("k", key/10), fmt.Sprint(key % 10), pick(c.Rand, "north", "south", "North", "", "a\x00b"),
		pick(c.Rand, "", "null", fmt.Sprintf("%d.%02d", c.IntN(2000)-1000, c.IntN(100)), fmt.Sprint(c.IntN(9)), "123456789012345678901234.5"), text,
	}
}

// write saves both sides, often alike and otherwise each in a dialect of its own.
func (c *testCase) write(t *testing.T) (paths [2]string) {
	t.Helper()
	dialects := [2]uint64{c.Uint64(), c.Uint64()}
	if c.IntN(2) == 0 || c.alike {
		dialects[job.Right] = dialects[job.Left]
	}
	dir := t.TempDir()
	for side, rows := range c.rows {
		text := render(rand.New(rand.NewPCG(dialects[side], 0)), rows)
		paths[side] = filepath.Join(dir, fmt.Sprint(side, ".csv"))
		if c.IntN(5) == 0 && !c.alike {
			var packed bytes.Buffer
			zip, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
			if _, err := zip.Write(text); err != nil || zip.Close() != nil {
				t.Fatal("cannot compress")
			}
			text, paths[side] = packed.Bytes(), paths[side]+".gz"
		}
		if err := os.WriteFile(paths[side], text, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return paths
}

func render(r *rand.Rand, rows []row) []byte {
	separator, ending := pick(r, ",", ";", "\t", "|"), pick(r, "\n", "\r\n", "\r")
	order, quoteAll, blanks := r.Perm(width), r.IntN(4) == 0, r.IntN(4) == 0
	var text bytes.Buffer
	text.WriteString(pick(r, "", "\xef\xbb\xbf"))
	for _, cells := range slices.Concat([]row{columnNames}, rows) {
		for i, column := range order {
			if i > 0 {
				text.WriteString(separator)
			}
			cell := cells[column]
			if quoteAll || strings.ContainsAny(cell, ",;\t|\r\n") || strings.HasPrefix(cell, `"`) {
				cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
			}
			text.WriteString(cell)
		}
		text.WriteString(ending)
		if blanks && r.IntN(20) == 0 {
			text.WriteString(ending)
		}
	}
	return bytes.TrimSuffix(text.Bytes(), []byte(pick(r, "", ending)))
}
