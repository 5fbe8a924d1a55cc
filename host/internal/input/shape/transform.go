package shape

import (
	"slices"

	"github.com/tieout/tieout/host/internal/input/shape/expr"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/sdk"
)

// A projection computes some columns from those that it reads.
type projection struct {
	*steps
	reads, columns []int
	conditions     []*expr.Expr
	filler         *filler // nil if no column that is read is filled
	copies         []slotCopy
}

// A slotCopy takes neighbouring cells from the row that was read to the row that is made.
type slotCopy struct{ from, to, count int }

func (p *projection) planCopies() {
	for to, column := range p.columns {
		from, _ := slices.BinarySearch(p.reads, column)
		switch last := len(p.copies) - 1; {
		case p.derived[column] != nil:
		case last >= 0 && p.copies[last].from+p.copies[last].count == from && p.copies[last].to+p.copies[last].count == to:
			p.copies[last].count++
		default:
			p.copies = append(p.copies, slotCopy{from, to, 1})
		}
	}
}

// A transform applies a projection on one goroutine.
type transform struct {
	*projection
	batch *expr.Batch
	kept  []int32
	cells []sdk.Span // exchanged for each chunk's
}

// apply filters first, so that no column is derived for a row that is dropped.
func (t *transform) apply(c *table.Chunk) error {
	if t.filler != nil {
		if err := t.filler.fill(c); err != nil {
			return err
		}
	}
	b, stride := t.batch, len(t.columns)
	rows := b.Load(c.Data, c.Cells, len(c.Rows))
	for _, condition := range t.conditions {
		t.kept = condition.Filter(b, t.kept[:0], rows)
		rows = t.kept
	}
	t.cells = slices.Grow(t.cells[:0], (len(rows)+1)*stride)[:(len(rows)+1)*stride]
	t.copyCells(c, rows)
	for slot, column := range t.columns {
		if e := t.derived[column]; e != nil {
			e.Write(b, rows, t.cells[slot:], stride, t.in.HasNulls())
		}
	}
	var err error
	if fault := b.Fault; fault.Err != nil {
		good, _ := slices.BinarySearch(rows, int32(fault.Row))
		rows, err = rows[:good], c.Fail(fault.Row, fault.Column, fault.Err)
	}
	c.Data, c.Stride, c.Cells, t.cells = b.Data, stride, t.cells[:len(rows)*stride], c.Cells
	c.Select(rows)
	return err
}

func (t *transform) copyCells(c *table.Chunk, rows []int32) {
	from, to, read, stride := c.Cells, t.cells, c.Stride, len(t.columns)
	if len(t.copies) == 1 && t.copies[0].count == read && read == stride { // whole rows move, a run of them at a time
		for first, next := 0, 1; first < len(rows); first, next = next, next+1 {
			for next < len(rows) && rows[next] == rows[next-1]+1 {
				next++
			}
			copy(to[first*stride:next*stride], from[int(rows[first])*stride:])
		}
		return
	}
	for i, row := range rows {
		for _, slots := range t.copies {
			copy(to[i*stride+slots.to:][:slots.count], from[int(row)*read+slots.from:])
		}
	}
}
