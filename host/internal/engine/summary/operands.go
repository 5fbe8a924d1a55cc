package summary

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/float80"
)

// A fault is an error in a chunk. The zero value is none.
type fault struct {
	row    int
	result int // -1 for the key
	err    error
}

// or returns whichever fault a reader of one field at a time would meet first; a on a tie.
func (a fault) or(b fault) fault {
	if a.err == nil || b.err != nil && (b.row < a.row || b.row == a.row && b.result < a.result) {
		return b
	}
	return a
}

// A ShortRecordError lacks a field that was asked for.
type ShortRecordError struct {
	Blank  bool // the record has only blanks and separators
	header bool
	width  int
	wanted int64 // from 1
}

func (e *ShortRecordError) Error() string {
	what, fields := "the record", "fields"
	if e.header {
		what = "the header"
	}
	if e.width == 1 {
		fields = "field"
	}
	return fmt.Sprintf("%s has %d %s, but field %d is needed", what, e.width, fields, e.wanted)
}

// A NumberError is a field that should have been a number.
type NumberError struct {
	Text  string // its start, if it is long
	Blank bool   // the record has only blanks and separators
	Point byte
	err   error
}

func (e *NumberError) Error() string {
	if errors.Is(e.err, float80.ErrRange) {
		return fmt.Sprintf("%q is out of range", e.Text)
	}
	return fmt.Sprintf("%q is not a number", e.Text)
}

// clip shortens a user's text for a message.
func clip(text []byte) string {
	const shown = 120
	if len(text) > shown {
		return string(text[:shown]) + "..."
	}
	return string(text)
}

// readOperands fills w.args up to and including the first row that has a bad or absent field, and
// returns how many rows that is. The bad row is kept, with a missing value in place of a bad one,
// because an earlier result may have its own fault there.
func (f *Fold) readOperands(c *table.Chunk, w *scratch) (rows int, first fault) {
	rows, bad := len(c.Rows), false
	last := int64(slices.Max(f.columns))
	for i := range c.Rows {
		if int64(c.Rows[i].Width) <= last {
			rows, bad = i+1, true
			break
		}
	}
	for i, op := range f.operands {
		if op.text || op.transform != nil {
			continue
		}
		numbers := &w.args[i].Numbers
		var good int
		if op.reader != nil {
			good = f.readCells(w, i, c, rows)
		} else {
			good = f.parse(numbers, c, f.in.Slot(op.column), rows)
		}
		if good < rows {
			numbers.Packed = append(numbers.Packed[:good], sdk.TagMissing)
			rows, bad = good+1, true
		}
	}
	for i, op := range f.operands {
		switch arg := &w.args[i]; {
		case op.text:
			arg.Data, arg.Text = c.Data, sized(arg.Text, rows)
			slot := f.in.Slot(op.column)
			for row := range arg.Text {
				arg.Text[row] = c.Cells[row*c.Stride+slot]
			}
		case op.transform != nil:
			w.transform(i, op)
		default:
			arg.Numbers.Packed = arg.Numbers.Packed[:rows]
		}
	}
	if bad {
		first = f.diagnose(c, rows-1)
	}
	return rows, first
}

// parse reads one slot of the first rows, and returns how many come before a bad one.
func (f *Fold) parse(numbers *sdk.Numbers, c *table.Chunk, slot, rows int) (good int) {
	if rows == 0 {
		numbers.Reset()
		return 0
	}
	good, _ = f.parser.Column(numbers, c.Data, c.Cells[slot:], c.Stride, rows) // diagnose says what is wrong
	for row := 0; f.runOn && row < good; row++ {
		if numbers.Packed[row].Tag() != sdk.TagMissing && f.checkRunOn(c, row, slot) != nil {
			return row
		}
	}
	return good
}

// checkRunOn need not find the record's end, since no number continues through a terminator.
func (f *Fold) checkRunOn(c *table.Chunk, row, slot int) error {
	cell := c.Cells[row*c.Stride+slot]
	return f.parser.CheckRunOn(c.Data[cell.Off:], int(cell.Len))
}

// TextSeparator returns the byte between the fields of text records, if they have one.
func TextSeparator(in *table.Input) (separator byte, ok bool) {
	separator = '\t' // which is also what any longer spelling of the option means
	if given := in.Options["separator"]; len(given) == 1 {
		separator = given[0]
	}
	return separator, in.Format.Name == "text" && in.Options["whitespace"] != "true"
}

// diagnose finds a row's first fault: in its key, and then in each result's fields in turn.
func (f *Fold) diagnose(c *table.Chunk, row int) fault {
	for _, column := range f.key {
		if err := f.checkField(c, row, operand{column: column, text: true}); err != nil {
			return fault{row, -1, err}
		}
	}
	for r, uses := range f.uses {
		for _, at := range uses {
			if err := f.checkField(c, row, f.operands[at]); err != nil {
				return fault{row, r, err}
			}
		}
	}
	return fault{row, -1, c.Fail(row, -1, errors.New("a field could not be read"))}
}

func (f *Fold) checkField(c *table.Chunk, row int, op operand) error {
	width := int(c.Rows[row].Width)
	blank := width == 0 || c.Raw(row) != nil && startsWithBlankLine(c.Raw(row))
	if op.column >= width {
		return c.Fail(row, -1, &ShortRecordError{Blank: blank, width: width, wanted: int64(op.column) + 1})
	}
	slot := f.in.Slot(op.column)
	field := c.Cell(row, slot)
	if op.text || f.OmitMissing && sdk.IsMissing(field) {
		return nil
	}
	if op.reader != nil {
		if _, err := f.readCell(op.reader, &sdk.Numbers{}, field); err != nil {
			return c.Fail(row, op.column, err)
		}
		return nil
	}
	_, err := f.parser.Field(field)
	if err == nil && f.runOn {
		err = f.checkRunOn(c, row, slot)
	}
	if err == nil {
		return nil
	}
	return c.Fail(row, op.column, &NumberError{Text: clip(field), Blank: blank, Point: f.parser.Point, err: err})
}

func startsWithBlankLine(text []byte) bool {
	text = bytes.TrimLeft(text, " \t,;|")
	return len(text) == 0 || text[0] == '\n' || text[0] == '\r'
}
