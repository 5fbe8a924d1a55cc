package table

import (
	"cmp"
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
	in.mu.Lock()
	defer in.mu.Unlock()
	if more.Count > 0 && (in.short.Count == 0 || more.Record < in.short.Record) {
		in.short.Record, in.short.Line = more.Record, more.Line
	}
	in.short.Count += more.Count
}

func (in *Input) describeShort() string {
	place := in.place(in.short.Record, in.short.Line)
	if in.short.Count == 1 {
		return "1 row is shorter than the header and was padded with blanks, " + place
	}
	return fmt.Sprintf("%d rows are shorter than the header and were padded with blanks, the first %s", in.short.Count, place)
}

// noteUneven spares the later checks a look at each row of most chunks.
func (s *side) noteUneven(c *Chunk) {
	want, matters := uint32(s.in.schema.Width), s.inspects || s.in.Pad && s.in.Columns != nil
	c.uneven = matters && slices.ContainsFunc(c.Rows, func(row sdk.Row) bool { return row.Width != want })
}

// checkWidths ends the chunk at the first row whose width rules it out.
func (s *side) checkWidths(c *Chunk) (err error) {
	in := s.in
	if !in.Pad {
		c.endAtShortRow(s.Reads)
	} else if in.Columns != nil {
		if !c.uneven {
			return nil
		}
		want := uint32(in.schema.Width)
		if row := slices.IndexFunc(c.Rows, func(row sdk.Row) bool { return row.Width > want }); row >= 0 {
			err = &sdk.InputError{Record: c.record(row), RecordLine: c.line(row), Field: int(want) + 1, Err: in.tooWide(c.Rows[row].Width)}
			c.truncate(row)
		}
	}
	return cmp.Or(s.checkPadding(c), err)
}

func (in *Input) tooWide(fields uint32) error {
	against := "the header has %d"
	if in.Names != nil {
		against = "%d are named"
	} else if in.Numbered {
		against = "the first row has %d"
	}
	return fmt.Errorf("the row has %d fields but "+against, fields, in.schema.Width)
}

// checkPadding ends the chunk where short rows under a vast header would outgrow memory.
func (s *side) checkPadding(c *Chunk) error {
	const cellBytes = 8
	most := int(min(s.in.RecordLimit()/cellBytes, maxPadding))
	if len(c.Rows)*c.Stride-len(c.Cells) <= most {
		return nil
	}
	row := 0
	for (row+1)*c.Stride-int(c.Rows[row].End) <= most {
		row++
	}
	err := c.Fail(row, -1, fmt.Errorf("%w: the rows are too short for a table of %d columns; choose fewer", sdk.ErrRefused, c.Stride))
	c.truncate(row)
	return err
}

// padRows counts the short rows that remain, and gives every row the table's width.
func (s *side) padRows(c *Chunk) {
	in := s.in
	source, table := uint32(in.schema.Width), uint32(len(in.Columns))
	if in.steps == nil && !c.uneven {
		return
	}
	var short ShortRows
	for i := range c.Rows {
		row := &c.Rows[i]
		if row.Width < source {
			if short.Count++; short.Count == 1 {
				short.Record, short.Line = c.record(i), c.line(i)
			}
		}
		row.Width, row.End = table, uint32((i+1)*c.Stride)
	}
	if short.Count > 0 {
		in.noteShort(short)
	}
}

// endAtShortRow drops what follows the first row that lacks one of some ascending columns. Where
// rows are not padded, that row is an error for its consumer to word.
func (c *Chunk) endAtShortRow(columns []int) {
	if len(columns) == 0 || c.side.projected && len(c.Cells) == len(c.Rows)*c.Stride {
		return
	}
	last := columns[len(columns)-1]
	if row := slices.IndexFunc(c.Rows, func(row sdk.Row) bool { return int(row.Width) <= last }); row >= 0 {
		c.truncate(row + 1)
	}
}
