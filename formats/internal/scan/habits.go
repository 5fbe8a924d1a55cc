package scan

import "bytes"

// endOfFile is the byte with which DOS, and programs that descend from it, end a text file.
const endOfFile = 0x1a

// skipEmptyLines consumes at once the line endings that begin before stop, if the dialect skips such lines.
func (d *decoder) skipEmptyLines(stop int) bool {
	if d.Syntax != Lenient || d.Skip < EmptyLines {
		return false
	}
	from := d.at
	for data := d.data; d.at < stop && d.at+1 < len(data) && (data[d.at] == '\n' || data[d.at] == '\r'); d.at++ {
		if data[d.at] == '\n' || data[d.at+1] != '\n' {
			d.lines++
		}
	}
	if d.at > from && d.data[d.at-1] == '\r' && d.data[d.at] == '\n' {
		d.at-- // the last ending is left whole
	}
	return d.at > from
}

// startOfText passes over the end-of-file bytes that joining files leaves before a record.
func (d *decoder) startOfText(at int) int {
	for d.Habits && at < len(d.data) && d.data[at] == endOfFile {
		at++
	}
	return at
}

// withoutEndOfFile returns the end of a bare field less an end-of-file byte that closes the source.
func (d *decoder) withoutEndOfFile(from, to int) int {
	if d.Habits && d.final && to == len(d.data) && to > from && d.data[to-1] == endOfFile {
		return to - 1
	}
	return to
}

// paddedQuote returns where a field's opening quote stands after spaces, if the field is one quoted
// text within its line. Otherwise it returns at.
func (d *decoder) paddedQuote(at int) (int, error) {
	quote := at
	for d.Habits && d.Separator[0] != ' ' && quote < len(d.data) && d.data[quote] == ' ' {
		quote++
	}
	if quote == at || quote == len(d.data) || d.data[quote] != d.Quote[0] {
		return at, nil
	}
	whole := d.data
	length := bytes.IndexAny(whole[quote:], "\r\n")
	if length < 0 && !d.final {
		return at, ErrCutShort
	} else if length >= 0 {
		d.data = whole[:quote+length]
	}
	defer func() { d.data = whole }()
	end, _, closed := d.closingQuote(quote + 1)
	for end++; closed && end < len(d.data) && d.data[end] == ' '; {
		end++
	}
	if closed && (end == len(d.data) || d.separatorAt(end)) {
		return quote, nil
	}
	return at, nil
}

// unwrap reads again a record that is one quoted cell, as the record that this cell holds.
// A spreadsheet saves lines so when it did not split them at their separator.
func (d *decoder) unwrap(p *progress, firstCell int) error {
	if !d.Wrapped || p.fields != 1 || d.data[d.at] != d.Quote[0] {
		return nil
	}
	end, _, closed := d.closingQuote(d.at + 1)
	if !closed || len(bytes.TrimRight(d.data[end+1:p.at], "\r\n")) > 0 || bytes.ContainsAny(d.data[d.at:end], "\r\n") {
		return nil
	}
	from, _ := d.unescape(d.at+1, end, true)
	data, final := d.data, d.final
	d.batch.Cells, d.data, d.final = d.batch.Cells[:firstCell], d.batch.Data, true
	inner := progress{at: from}
	err := d.csvFields(&inner)
	d.data, d.final, p.fields, p.filled = data, final, inner.fields, inner.filled
	return err
}

// isLoneEmptyCell reports the "" by which writers tell a table's only cell from an empty line.
func (d *decoder) isLoneEmptyCell(p *progress) bool {
	return d.Habits && d.Named == 1 && p.fields == 1 && d.Quote != "" && d.data[d.at] == d.Quote[0]
}
