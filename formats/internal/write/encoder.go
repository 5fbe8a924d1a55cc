package write

import (
	"bytes"
	"errors"
	"slices"

	"github.com/tieout/tieout/sdk"
)

// overrun is how far the kernels may read past a cell and write past their output.
const overrun = 64

// A style says how cells are spelled.
type style struct {
	separator                          byte
	ending                             string // one or two bytes
	quotes, quoteEmpty, escapeFormulas bool
}

// An encoder turns batches into text, for one goroutine.
type encoder struct {
	style
	kernels
	columns []sdk.Column
	out     []byte
	quoted  []memo // by column
}

// A memo tells where a column's last quoted cell was written, as the next row often repeats it.
type memo struct {
	cell     sdk.Span
	from, to int
}

func newEncoder(s style, columns []sdk.Column) *encoder {
	// Unquoted, a lone empty cell would be a blank line, which readers skip.
	s.quoteEmpty = s.quotes && (s.quoteEmpty || len(columns) == 1)
	return &encoder{style: s, kernels: fastestKernels(), columns: columns, quoted: make([]memo, len(columns))}
}

// encode returns the rows as text, which is valid until the next call.
func (e *encoder) encode(b *sdk.Batch) ([]byte, error) {
	size, err := e.measure(b)
	if err != nil {
		return nil, err
	}
	b.Data = slices.Grow(b.Data, overrun)
	e.out = slices.Grow(e.out[:0], size+overrun)
	clear(e.quoted)
	r := run{
		out: e.out[:size], data: b.Data, cells: b.Cells[:len(b.Rows)*len(e.columns)],
		columns: len(e.columns), separator: e.separator, endingBytes: len(e.ending),
		quotes: e.quotes, quoteEmpty: e.quoteEmpty,
	}
	copy(r.ending[:], e.ending)
	for r.cell < len(r.cells) {
		if !e.escapeFormulas {
			e.copyPlain(&r)
		}
		if r.cell < len(r.cells) {
			e.encodeCell(&r)
		}
	}
	return r.out[:r.written], nil
}

// measure returns the most bytes that a batch can take, and checks what the kernels rely on.
func (e *encoder) measure(b *sdk.Batch) (int, error) {
	cells := 0
	for _, row := range b.Rows {
		if cells += len(e.columns); int(row.End) != cells || cells > len(b.Cells) {
			return 0, errors.New("a row of the table does not have one cell for each column")
		}
	}
	var text, reach uint64
	for _, cell := range b.Cells[:cells] {
		text += uint64(cell.Len)
		reach = max(reach, uint64(cell.Off)+uint64(cell.Len))
	}
	if reach > uint64(len(b.Data)) {
		return 0, errors.New("a cell of the table lies outside its batch")
	}
	return 2*int(text) + len("\"'\"\r\n")*cells, nil
}

// encodeCell writes the next cell, whatever it holds.
func (e *encoder) encodeCell(r *run) {
	cell := r.cells[r.cell]
	text := r.data[cell.Off : cell.Off+cell.Len]
	out := r.out[:r.written]
	if last := &e.quoted[r.column]; last.to > 0 && last.cell == cell {
		out = append(out, r.out[last.from:last.to]...)
	} else if !e.escapeFormulas || r.needsQuotes(text) || len(text) == 0 && e.quoteEmpty {
		out = e.guard(append(out, '"'), text, r.column)
		out = append(out[:len(out)+e.doubleQuotes(out[len(out):cap(out)], text)], '"')
		*last = memo{cell, r.written, len(out)}
	} else {
		out = append(e.guard(out, text, r.column), text...)
	}
	r.written = len(out)
	r.endCell()
}

// guard adds an apostrophe if a spreadsheet would take the text for a formula.
func (e *encoder) guard(out, text []byte, column int) []byte {
	if !e.escapeFormulas || len(text) == 0 || e.columns[column].Type != sdk.Text {
		return out
	}
	switch text[0] {
	case '+', '-':
		if isNumber(text[1:]) {
			return out
		}
	case '=', '@', '\t', '\r':
	default:
		return out
	}
	return append(out, '\'')
}

// isNumber accepts digits, with any points and commas among them, and an exponent.
func isNumber(text []byte) bool {
	const digits = "0123456789"
	rest := bytes.TrimLeft(text, digits+".,")
	if !bytes.ContainsAny(text[:len(text)-len(rest)], digits) {
		return false
	}
	if len(rest) < 2 || rest[0] != 'e' && rest[0] != 'E' {
		return len(rest) == 0
	}
	if rest = rest[1:]; len(rest) > 1 && (rest[0] == '+' || rest[0] == '-') {
		rest = rest[1:]
	}
	return len(bytes.TrimLeft(rest, digits)) == 0
}
