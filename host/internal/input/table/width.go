package table

import (
	"fmt"
	"slices"

	"github.com/tieout/tieout/sdk"
)

// maxPadding bounds the cells that are made up for one chunk's short rows.
const maxPadding = 16 << 20

// ShortRows counts the rows that were padded with blanks.
type ShortRows struct {
	Count        int64
	Record, Line int64 // of the first
}

func (in *Input) noteShort(more ShortRows) {
	in.shortMu.Lock()
	defer in.shortMu.Unlock()
	if more.Count > 0 && (in.short.Count == 0 || more.Record < in.short.Record) {
		in.short.Record, in.short.Line = more.Record, more.Line
	}
	in.short.Count += more.Count
}

func (s ShortRows) String() string {
	place := fmt.Sprintf("on line %d", s.Line)
	if s.Line == 0 {
		place = fmt.Sprintf("at record %d", s.Record)
	}
	if s.Count == 1 {
		return "1 row is shorter than the header and was padded with blanks, " + place
	}
	return fmt.Sprintf("%d rows are shorter than the header and were padded with blanks, the first %s", s.Count, place)
}

// checkPadding ends the chunk where short rows under a vast header would outgrow memory.
func (c *Chunk) checkPadding() error {
	if len(c.Rows)*c.Stride-len(c.Cells) <= maxPadding {
		return nil
	}
	row := 0
	for (row+1)*c.Stride-int(c.Rows[row].End) <= maxPadding {
		row++
	}
	err := c.Fail(row, -1, fmt.Errorf("%w: the rows are too short for a table of %d columns; choose fewer", sdk.ErrRefused, c.Stride))
	c.Rows = c.Rows[:row]
	c.Cells = c.Cells[:c.cellsInRows()]
	return err
}

// checkWidths counts short rows and gives them the header's width. It ends the chunk before a
// row that is too long.
func (in *Input) checkWidths(c *Chunk) (err error) {
	want := uint32(len(in.Columns))
	if !slices.ContainsFunc(c.Rows, func(row sdk.Row) bool { return row.Width != want }) {
		return nil
	}
	count, first := int64(0), 0
	for i := range c.Rows {
		row := &c.Rows[i]
		if row.Width == want {
			continue
		}
		if row.Width > want {
			err = c.Fail(i, int(want), fmt.Errorf("the row has %d fields but the header has %d", row.Width, want))
			c.Rows, c.Cells = c.Rows[:i], c.Cells[:i*c.Stride]
			break
		}
		if count == 0 {
			first = i
		}
		row.Width = want
		count++
	}
	if count > 0 {
		in.noteShort(ShortRows{count, c.record(first), c.line(first)})
	}
	return err
}

// endAtShortRow drops what follows the first row that lacks a subscribed column. Where rows are
// not padded, that row is an error for its consumer to word.
func (c *Chunk) endAtShortRow() {
	if len(c.Cells) == len(c.Rows)*c.Stride {
		return
	}
	for i, row := range c.Rows {
		if int(row.End) < (i+1)*c.Stride {
			c.Rows, c.Cells = c.Rows[:i+1], c.Cells[:row.End]
			return
		}
	}
}
