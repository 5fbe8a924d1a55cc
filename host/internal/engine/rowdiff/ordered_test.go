package rowdiff_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tieout/tieout/host/internal/job"
)

// newOrderedCase has files of many chunks that start alike, and then drift apart in several ways.
func newOrderedCase(seed uint64) *testCase {
	const rows, untouched = 6000, 40
	c := newCase(seed)
	c.rows, c.shapes, c.opaque, c.typed, c.alike = [2][]row{}, [2]job.Shape{}, [2]bool{}, false, true
	c.spec = job.Rows{Key: []job.Pair{{"account", "account"}, {"entry", "entry"}}, Rules: c.spec.Rules, PairDuplicates: c.IntN(4) == 0}
	c.memory, c.collide = pick[int64](c.Rand, 1<<14, 1<<20, 0, 0), c.IntN(8) == 0
	keys := pick(c.Rand, 20*rows, 1000*rows)
	newRow := func() row {
		r := c.newRow(keys)
		r[memo] += strings.Repeat("-", 300)
		return r
	}
	var left []row
	for range rows {
		left = append(left, newRow())
	}
	right := slices.Clone(left)
	for range pick(c.Rand, 0, 30, 400) {
		side := pick(c.Rand, &left, &right)
		at := untouched + c.IntN(len(*side)-untouched)
		switch c.IntN(5) {
		case 0:
			(*side)[at][amount] = newRow()[amount]
		case 1:
			*side = slices.Delete(*side, at, at+1)
		case 2:
			*side = slices.Insert(*side, at, newRow())
		case 3:
			*side = slices.Insert(*side, at, (*side)[at])
		case 4:
			*side = slices.Insert(*side, at, (*side)[c.IntN(at)])
		}
	}
	from := untouched + c.IntN(rows/3)
	block := slices.Clone(right[from:][:pick(c.Rand, 20, 500, 2000)])
	switch seed % 7 {
	case 0:
		right = slices.Delete(right, from, from+len(block))
	case 1:
		right = slices.Insert(right, from, block...)
	case 2:
		left, right = append(left, block...), append(right, block...)
	case 3:
		tail := right[from/4+untouched:]
		c.Shuffle(len(tail), func(i, j int) { tail[i], tail[j] = tail[j], tail[i] })
	case 4: // several right chunks fit the same left rows
		repeats := slices.Repeat(block[:3], 500)
		left, right = slices.Insert(left, from, repeats...), slices.Insert(right, from, repeats...)
	case 5:
		long := newRow()
		long[memo] = strings.Repeat("x", pick(c.Rand, 200_000, 2_000_000))
		left, right = slices.Insert(left, from, long), slices.Insert(right, from, long)
	}
	c.rows = [2][]row{left, right}
	return c
}

func TestFilesInTheSameOrderAgreeWithAPlainModel(t *testing.T) {
	aligned, stopped := 0, 0
	for seed := range uint64(21) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			c := newOrderedCase(seed)
			out, m := c.run(t), newModel(c, false)
			checkRows(t, out, m)
			checkTables(t, out, m)
			checkBridges(t, out, m)
			chunks, gaveUp := c.engine.Alignment()
			if aligned += chunks; gaveUp {
				stopped++
			}
		})
	}
	if aligned == 0 || stopped == 0 {
		t.Errorf("%d chunks were aligned and %d alignments given up; both must happen", aligned, stopped)
	}
}
