package scan

import (
	"bytes"
	"errors"
	"slices"

	"github.com/tieout/tieout/sdk"
)

// A progress is how far the scalar machine has got within one record.
type progress struct {
	at     int // next byte
	lines  int // line endings passed
	fields int
	filled int // fields up to the last that is not blank
	picked int // projected columns passed
}

// record consumes exactly one record, which it adds to the batch unless the dialect skips it.
func (d *decoder) record() error {
	b := d.batch
	cells, size := len(b.Cells), len(b.Data)
	p := progress{at: d.startOfText(d.at)}
	var err error
	if d.isCSV() {
		if err = d.csvFields(&p); err == nil {
			err = d.unwrap(&p, cells)
		}
	} else {
		err = d.textFields(&p)
	}
	if err != nil || d.skips(&p) {
		b.Cells, b.Data = b.Cells[:cells], b.Data[:size]
	} else {
		if surplus := p.fields - d.Named; surplus > 0 && surplus <= d.Spare && p.filled <= d.Named {
			p.fields = d.Named
			b.Cells = b.Cells[:cells+d.cellsIn(p.fields)]
		}
		b.Rows = append(b.Rows, sdk.Row{End: uint32(len(b.Cells)), Width: uint32(p.fields), Line: uint32(d.lines)})
		d.starts = append(d.starts, uint32(d.at))
	}
	if err == nil {
		d.at, d.lines = p.at, d.lines+p.lines
	}
	return err
}

func (d *decoder) skips(p *progress) bool {
	switch d.Skip {
	case Comments:
		return isComment(d.data[d.at:p.at])
	case EmptyLines:
		return d.data[d.at] == '\n' || d.data[d.at] == '\r'
	case BlankRows:
		return p.filled == 0 && !d.isLoneEmptyCell(p)
	}
	return false
}

func isComment(record []byte) bool {
	at := pastBlanks(record, 0)
	return at < len(record) && (record[at] == '#' || record[at] == ';')
}

func pastBlanks(data []byte, at int) int {
	for at < len(data) && (data[at] == ' ' || data[at] == '\t') {
		at++
	}
	return at
}

// add counts a field, which lies in the batch's data, and keeps it if it is projected.
func (d *decoder) add(p *progress, from, to int) {
	if d.All || p.picked < len(d.Columns) && d.Columns[p.picked] == p.fields {
		d.batch.Cells = append(d.batch.Cells, sdk.Span{Off: uint32(from), Len: uint32(to - from)})
		p.picked++
	}
	p.fields++
	if pastBlanks(d.batch.Data[:to], from) < to {
		p.filled = p.fields
	}
}

func (d *decoder) nextStop(at int) int {
	data, stops := d.data, &d.stops
	for at < len(data) && !stops[data[at]] {
		at++
	}
	return at
}

func (d *decoder) textFields(p *progress) error {
	end := len(d.data)
	if length := bytes.IndexByte(d.data[p.at:], d.Ending); length >= 0 {
		end, p.lines = p.at+length, 1
	} else if !d.final {
		return ErrCutShort
	}
	for at, more := p.at, end > p.at; more; {
		if d.Syntax == Blanks {
			at = pastBlanks(d.data, at)
		}
		to := d.nextStop(at)
		d.add(p, at, to)
		at, more = to+1, to < end
	}
	p.at = end + p.lines
	return nil
}

func (d *decoder) csvFields(p *progress) error {
	for {
		if d.Syntax == Lenient && p.fields >= max(MaxFields, d.Named+d.Spare) {
			return d.fault(TooManyFields())
		}
		if d.Quote != "" && p.at < len(d.data) && d.data[p.at] == ' ' {
			var err error
			if p.at, err = d.paddedQuote(p.at); err != nil {
				return err
			}
		}
		if d.Quote != "" && p.at < len(d.data) && d.data[p.at] == d.Quote[0] {
			if err := d.quotedField(p); err != nil {
				return err
			}
		} else {
			d.bareField(p)
		}
		if !d.separatorAt(p.at) {
			return d.endRecord(p)
		}
		p.at += len(d.Separator)
	}
}

func (d *decoder) separatorAt(at int) bool {
	rest := d.data[at:]
	return len(rest) >= len(d.Separator) && rest[0] == d.Separator[0] &&
		(len(d.Separator) == 1 || string(rest[:len(d.Separator)]) == d.Separator)
}

func (d *decoder) endRecord(p *progress) error {
	rest := d.data[p.at:]
	switch {
	case !d.final && (len(rest) == 0 || len(rest) == 1 && rest[0] == '\r'):
		return ErrCutShort
	case len(rest) == 0:
		return nil
	case len(rest) > 1 && rest[0] == '\r' && rest[1] == '\n':
		p.at += 2
	case rest[0] == '\n' || rest[0] == '\r' && d.Syntax == Lenient:
		p.at++
	case rest[0] == '\r':
		return d.faultAt(p, "malformed CSV: a CR outside quotes must be followed by LF")
	case d.data[p.at-1] == d.Quote[0]:
		return d.faultAt(p, "malformed CSV: text follows a closing quote; a quote inside a quoted field must be doubled")
	default:
		return d.faultAt(p, "malformed CSV: a quote inside an unquoted field; quote the field and double the quote")
	}
	p.lines++
	return nil
}

// bareEnd returns where unquoted text ends, and whether it holds an escape.
func (d *decoder) bareEnd(at int) (end int, escaped bool) {
	for {
		at = d.nextStop(at)
		switch {
		case at == len(d.data):
			return at, escaped
		case d.Escape != "" && d.data[at] == d.Escape[0]:
			at, escaped = min(at+2, len(d.data)), true
		case len(d.Separator) > 1 && d.data[at] == d.Separator[0] && !d.separatorAt(at):
			at++
		default:
			return at, escaped
		}
	}
}

func (d *decoder) bareField(p *progress) {
	from := p.at
	to, escaped := d.bareEnd(from)
	p.at, to = to, d.withoutEndOfFile(from, to)
	if escaped && (!d.KeepsNull || to-from != 2 || d.data[from+1] != 'N') {
		p.lines += d.countLines(from, to)
		from, to = d.unescape(from, to, false)
	}
	d.add(p, from, to)
}

func (d *decoder) quotedField(p *progress) error {
	from := p.at + 1
	to, escaped, closed := d.closingQuote(from)
	if !closed && d.final {
		located := d.fault(errors.New("a quote is never closed"))
		located.Field = p.fields + 1
		return located
	} else if !closed {
		return ErrCutShort
	}
	lines := d.countLines(from, to)
	p.at, p.lines = to+1, p.lines+lines
	var tail []byte
	if d.Syntax == Lenient {
		end, _ := d.bareEnd(p.at)
		if end == len(d.data) && !d.final {
			return ErrCutShort
		}
		if tail = d.data[p.at:d.withoutEndOfFile(p.at, end)]; pastBlanks(tail, 0) < len(tail) {
			return d.falselyQuotedField(p, from-1, end)
		}
		p.at = end
	}
	if escaped || len(tail) > 0 {
		from, to = d.unescape(from, to, true)
		d.batch.Data = append(d.batch.Data, tail...)
	}
	d.add(p, from, to+len(tail))
	return nil
}

// falselyQuotedField keeps a field such as `"Big" Joe` as it was written, since without its quotes
// it would equal another. One that spans lines has more likely swallowed them.
func (d *decoder) falselyQuotedField(p *progress, from, to int) error {
	if bytes.ContainsAny(d.data[from:to], "\r\n") {
		return d.faultAt(p, "text follows a closing quote; is a quote left open where the record starts?")
	}
	p.at = to
	d.add(p, from, to)
	return nil
}

// closingQuote finds the end of the quoted text that starts at a position.
func (d *decoder) closingQuote(at int) (end int, escaped, closed bool) {
	data, quote := d.data, d.Quote[0]
	for {
		gap := bytes.IndexByte(data[at:], quote)
		if gap < 0 {
			return 0, false, false
		}
		end = at + gap
		for d.Escape != "" && at < end {
			if data[at] == d.Escape[0] {
				at, escaped = at+1, true
			}
			at++
		}
		switch {
		case at > end: // the quote is escaped
		case end+1 < len(data) && data[end+1] == quote:
			at, escaped = end+2, true
		default:
			return end, escaped, true
		}
	}
}

// unescape appends a stretch of the data to the batch, less its escapes, and returns its place.
func (d *decoder) unescape(from, to int, quoted bool) (int, int) {
	out := d.batch.Data
	start := len(out)
	text := d.data[from:to]
	for i := 0; i < len(text); i++ {
		if i+1 < len(text) && (quoted && text[i] == d.Quote[0] || d.Escape != "" && text[i] == d.Escape[0]) {
			i++
		}
		out = append(out, text[i])
	}
	d.batch.Data = out
	return start, len(out)
}

func (d *decoder) countLines(from, to int) int {
	return bytes.Count(d.data[from:to], []byte{d.Ending})
}

// fault places an error at the current record.
func (d *decoder) fault(err error) *sdk.InputError {
	return &sdk.InputError{Record: int64(len(d.batch.Rows)) + 1, RecordLine: int64(d.lines) + 1, Err: err}
}

// faultAt places an error at the next byte.
func (d *decoder) faultAt(p *progress, message string) error {
	located := d.fault(errors.New(message))
	located.Line = located.RecordLine + int64(p.lines)
	located.Byte = int64(p.at - d.at - bytes.LastIndexByte(d.data[d.at:p.at], d.Ending))
	return located
}

// cellsIn returns how many cells a record of the given width has.
func (p *Projection) cellsIn(width int) int {
	if p.All {
		return width
	}
	count, _ := slices.BinarySearch(p.Columns, width)
	return count
}
