package rowdiff

import (
	"context"
	"errors"
	"sync/atomic"
	"unicode/utf8"

	"github.com/tieout/tieout/host/internal/input/table"
)

// To call a text truncated, the diagnosis needs the length of the longest cell in its column.

// measuresLater reports whether a side can be read again for that, if ever it is needed.
func (e *Engine) measuresLater(side int) bool { return e.index != nil && !e.inputs[side].Filters() }

// measure shows the diagnosis the cells of a chunk that may be their column's longest, and returns
// the most characters seen so far.
func (c *comparer) measure(side, column int, chunk *table.Chunk, slot int) int {
	longest, cells, stride := c.longest[side][column], chunk.Cells[slot:], chunk.Stride
	for row := range chunk.Rows {
		if int(cells[row*stride].Len) <= longest {
			continue
		}
		if cell := chunk.Cell(row, slot); utf8.RuneCount(cell) > longest {
			longest = utf8.RuneCount(cell)
			c.tally.Columns[column].Diagnosis.Measure(side, cell)
		}
	}
	c.longest[side][column] = longest
	return longest
}

var errMeasured = errors.New("every column has a longer cell")

// measureColumns reads the columns that may have been cut, until each shows a longer cell.
func (e *Engine) measureColumns(ctx context.Context) error {
	for side := range e.inputs {
		if e.measuresLater(side) {
			if err := e.measureSide(ctx, side); err != nil {
				return err
			}
		}
		if e.index != nil {
			e.index.sides[side].starts.Discard()
		}
	}
	if e.index != nil && e.index.alignment != nil {
		e.index.alignment.unpaired.Discard()
	}
	e.mergeTallies()
	return nil
}

func (e *Engine) measureSide(ctx context.Context, side int) error {
	var columns, cuts []int
	for column := e.keys; column < e.compared; column++ {
		if length, may := e.tally.Columns[column].Diagnosis.MayBeTruncated(side); may {
			columns, cuts = append(columns, column), append(cuts, length)
		}
	}
	if len(columns) == 0 {
		return nil
	}
	longer := make([]atomic.Bool, len(columns))
	err := e.index.reread(ctx, side, []*rowSet{everyRow(e.inputs[side].Rows())}, func(worker int) []visitor {
		p, w := e.index.newParser(side), e.worker(worker)
		return []visitor{func(s *selection) error {
			chunk, err := p.parse(s)
			open := 0
			for i := 0; i < len(columns) && err == nil; i++ {
				if w.measure(side, columns[i], chunk, p.slots[columns[i]]) > cuts[i] {
					longer[i].Store(true)
				} else if !longer[i].Load() {
					open++
				}
			}
			if err == nil && open == 0 {
				return errMeasured
			}
			return err
		}}
	})
	if errors.Is(err, errMeasured) {
		return nil
	}
	return err
}
