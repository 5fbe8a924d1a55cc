package table

import (
	"errors"
	"slices"

	"github.com/tieout/tieout/sdk"
)

// Padding is how many bytes past the end of Chunk.Data may be loaded, for word-wide reads.
const Padding = 64

// A Consumer takes the chunks of one side.
type Consumer interface {
	// Consume runs on several goroutines at once, in no particular order; a Sequencer restores it.
	// Chunks may be empty. The chunk is valid, and must stay unchanged, until Consume returns.
	// An error from Chunk.Fail competes by its record with those of other chunks and consumers.
	Consume(*Chunk) error
}

// A Chunk is the rows that remain of a run of consecutive records, with Stride cells in every row: the subscribed
// columns in ascending order. A field that the record lacks is an empty cell; Row.Width tells.
type Chunk struct {
	sdk.Batch
	Stride int
	// Worker is below the scan's worker count. No two chunks in use share it, even across sides.
	Worker int
	// Seq numbers the side's chunks from 0.
	Seq int64
	// First is the number of data records before this chunk.
	First int64
	// Numbers has the Number of each row. It is nil if the rows are all the records from First on.
	Numbers []int64
	// Written has the chunk's records, kept or not, as they stand at Offset in Input.Bytes, padded
	// like Data. Starts has the place in it of each record, then of the chunk's end.
	Written []byte
	Offset  int64
	Starts  []uint32

	side         *side
	uneven       bool // some row was not as wide as the header
	numberBuffer []int64
}

// Cell returns the text of one cell.
func (c *Chunk) Cell(row, slot int) []byte {
	cell := c.Cells[row*c.Stride+slot]
	return c.Data[cell.Off : cell.Off+cell.Len]
}

// Raw returns Data from the start of a row's record on, or nil unless the cells lie in their records.
func (c *Chunk) Raw(row int) []byte {
	if in := c.side.in; len(c.Starts) <= row || in.steps != nil || in.Spools() {
		return nil
	}
	return c.Data[c.Starts[row]:]
}

// Fail places err at a row of this chunk and a column of the source (from 0, or -1 for none).
func (c *Chunk) Fail(row, column int, err error) error {
	located := &sdk.InputError{Record: c.record(row), RecordLine: c.line(row), Field: column + 1, Err: err}
	if names := c.side.in.Columns; column >= 0 && column < len(names) {
		located.Column = names[column]
	}
	return located
}

// Number returns how many data records of the source stand before a row.
func (c *Chunk) Number(row int) int64 {
	if c.Numbers != nil {
		return c.Numbers[row]
	}
	return c.First + int64(row)
}

func (c *Chunk) record(row int) int64 { return c.side.in.schema.HeaderRecords + c.Number(row) + 1 }

func (c *Chunk) line(row int) int64 {
	if c.Line == 0 {
		return 0
	}
	return c.Line + int64(c.Rows[row].Line)
}

// square gives every row Stride cells and pads Data.
func (c *Chunk) square() {
	c.Data = slices.Grow(c.Data, Padding)
	have, want := len(c.Cells), len(c.Rows)*c.Stride
	if have == want {
		return
	}
	c.Cells = slices.Grow(c.Cells, max(want-have, 0))[:max(have, want)]
	for row := len(c.Rows) - 1; row >= 0; row-- {
		start := uint32(0)
		if row > 0 {
			start = c.Rows[row-1].End
		}
		cells := c.Cells[row*c.Stride:][:c.Stride]
		clear(cells[copy(cells, c.Cells[start:c.Rows[row].End]):])
		c.Rows[row].End = uint32((row + 1) * c.Stride)
	}
	c.Cells = c.Cells[:want]
}

// project drops the cells that a reader with no Project left in.
func (c *Chunk) project(columns []int) {
	kept, start := 0, 0
	for i := range c.Rows {
		end := int(c.Rows[i].End)
		for _, column := range columns {
			if column < end-start {
				c.Cells[kept] = c.Cells[start+column]
				kept++
			}
		}
		c.Rows[i].End, start = uint32(kept), end
	}
	c.Cells = c.Cells[:kept]
}

// earlier returns whichever error stands first in the source; a on a tie.
func earlier(a, b error) error {
	var first, second *sdk.InputError
	if a == nil || errors.As(a, &first) && errors.As(b, &second) && second.Record < first.Record {
		return b
	}
	return a
}

// truncate ends the chunk before a row, while it still has all of its records.
func (c *Chunk) truncate(rows int) {
	cells := uint32(0)
	if rows > 0 {
		cells = c.Rows[rows-1].End
	}
	c.Rows, c.Cells, c.Starts = c.Rows[:rows], c.Cells[:cells], c.Starts[:min(rows+1, len(c.Starts))]
}
