package table

import (
	"slices"
	"sync"

	"github.com/tieout/tieout/host/internal/storage/pack"
	"github.com/tieout/tieout/sdk"
)

const (
	// excerptRows are kept from a chunk, but from the first smallRows, in case it is the whole table.
	excerptRows = 32
	smallRows   = 4096
	// A chunk past maxExcerptBytes holds a record too long to be worth a copy.
	maxExcerptBytes = 1 << 20
)

// An excerpt is a copy of some rows that remained in one chunk: their records, if the source has a
// splitter, and otherwise their subscribed cells.
type excerpt struct {
	order  int64 // the chunk's Seq + 1
	stored []byte
	places []rowPlace
}

type rowPlace struct{ number, line int64 }

// edges holds the first and the last rows of a scan, which are where an export departs from a table.
type edges struct {
	mu                    sync.Mutex
	first, previous, last excerpt
}

// note must come before the chunk is spooled.
func (e *edges) note(c *Chunk) {
	rows := len(c.Rows)
	if rows == 0 || len(c.Data) > maxExcerptBytes {
		return
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	kept := excerptRows
	if c.First == 0 {
		e.first.copyFrom(c, 0, min(rows, excerptRows))
		kept = smallRows
	}
	if c.Seq >= e.previous.order {
		e.previous.copyFrom(c, max(rows-kept, 0), rows)
	}
	if e.previous.order > e.last.order {
		e.previous, e.last = e.last, e.previous
	}
}

func (x *excerpt) copyFrom(c *Chunk, from, to int) {
	x.order, x.stored, x.places = c.Seq+1, x.stored[:0], x.places[:0]
	for row := from; row < to; row++ {
		x.places = append(x.places, rowPlace{c.Number(row), c.line(row)})
		if c.side.in.splitter != nil {
			x.stored = append(x.stored, c.written(row)...)
			continue
		}
		for slot := range c.Stride {
			x.stored = pack.Append(x.stored, c.Cell(row, slot))
		}
		x.stored = append(x.stored, rowEnd)
	}
}

// written returns a row's record, in a chunk from a splitter that is not yet spooled.
func (c *Chunk) written(row int) []byte {
	record := c.Number(row) - c.First
	return c.Written[c.Starts[record]:c.Starts[record+1]]
}

// A grid is some rows, with a cell for each of some columns.
type grid struct {
	columns []int
	rows    [][][]byte
	places  []rowPlace
}

func (in *Input) decodeExcerpts(excerpts ...*excerpt) (g grid) {
	var stored []byte
	for _, x := range excerpts {
		stored, g.places = append(stored, x.stored...), append(g.places, x.places...)
	}
	if in.splitter != nil {
		g.columns = in.sourceColumns()
		g.rows = decodeRows(in.splitter.NewDecoder(g.columns), stored, true, len(g.columns))
	} else {
		g.columns = in.needed
		g.rows = decodeRows(newUnspooler(g.columns, g.columns), stored, true, len(g.columns))
	}
	if len(g.rows) != len(g.places) {
		return grid{}
	}
	return g
}

func (in *Input) sourceColumns() []int {
	columns := make([]int, in.schema.Width)
	for i := range columns {
		columns[i] = i
	}
	return columns
}

// decodeRows pads rows to a width. It stops at a fault, which is the scan's to report.
func decodeRows(decode Decoder, records []byte, final bool, width int) (rows [][][]byte) {
	const maxCells = 1 << 17
	if len(records) == 0 {
		return nil
	}
	b := sdk.Batch{Data: slices.Grow(slices.Clone(records), Padding)}
	_, _, _ = decode(&b, len(records), final)
	count := min(len(b.Rows), maxCells/max(width, 1))
	cells := make([][]byte, count*width)
	for i := range count {
		row, record := cells[i*width:][:width], b.Record(i)
		for j := range min(record.Len(), width) {
			row[j] = record.Field(j)
		}
		rows = append(rows, row)
	}
	return rows
}

// FirstRows returns the cells of the rows within Head, in all of the source's own columns and before
// any step. It is nil unless the source is text and open.
func (in *Input) FirstRows() [][][]byte {
	text, ok := in.formatReader().(splitter)
	if !ok || in.Format.Access != sdk.Stream {
		return nil
	}
	offset, _ := text.FirstRecord()
	head := in.Head()
	whole := int64(len(head)) == in.Size()
	return decodeRows(text.NewDecoder(in.sourceColumns()), head[min(offset, int64(len(head))):], whole, in.schema.Width)
}
