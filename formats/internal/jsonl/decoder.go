package jsonl

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/tieout/tieout/formats/internal/scan"
	"github.com/tieout/tieout/sdk"
)

// maxCells bounds a batch, in which short objects of a source with many names are mostly nulls.
const maxCells = 16 << 20

// A column is a decoder's state for one name.
type column struct {
	slot   int // among a row's cells, or -1
	seenIn int // the last object that had it
	// lead is the text that last ran from this field's value to the next, and next is the column
	// that it named. Most objects repeat it, which spares parsing and looking up the name.
	lead []byte
	next *column
	name string
}

// A decoder is one goroutine's state for reading a grammar.
type decoder struct {
	*grammar
	known            []*column
	opening, ignored column // stand for the start of an object, and for any ignored field
	cells, objects   int
	starts           []uint32
	scratch          []byte
}

// Decoder returns a Decoder for one goroutine.
func (g *grammar) Decoder(projection scan.Projection) scan.Decoder {
	d := &decoder{grammar: g, ignored: column{slot: -1}}
	for i, name := range g.names {
		c := &column{slot: -1, name: name}
		if _, projected := slices.BinarySearch(projection.Columns, i); projected || projection.All {
			c.slot = d.cells
			d.cells++
		}
		d.known = append(d.known, c)
	}
	return d.decode
}

func (d *decoder) decode(b *sdk.Batch, stop int, final bool) (starts []uint32, lines int, err error) {
	data, at := b.Data, 0
	d.starts = d.starts[:0]
	for at < min(stop, len(data)) {
		end, ended := len(data), 0
		if length := bytes.IndexByte(data[at:], '\n'); length >= 0 {
			end, ended = at+length, 1
		}
		first := pastSpace(data[:end], at)
		if ended == 0 && !final && (first == end || data[first] == '{') {
			break
		}
		if first < end {
			cells := len(b.Cells)
			if wrong := d.object(b, data[:end], first); wrong != nil {
				b.Cells, err = b.Cells[:cells], wrong.locate(len(b.Rows), lines, at)
				break
			}
			b.Rows = append(b.Rows, sdk.Row{End: uint32(len(b.Cells)), Width: uint32(len(d.names)), Line: uint32(lines)})
			d.starts = append(d.starts, uint32(at))
		}
		at, lines = end+ended, lines+ended
	}
	d.starts = append(d.starts, uint32(at))
	return d.starts, lines, err
}

// object adds the cells of the object that runs from a position to the end of line.
func (d *decoder) object(b *sdk.Batch, line []byte, at int) *fault {
	if line[at] != '{' {
		return notAnObject(line, at)
	}
	if len(b.Cells) > maxCells {
		return &fault{at: at, err: fmt.Errorf("%w: the objects are too sparse for a table of %d columns; choose some with the option fields",
			sdk.ErrRefused, d.cells)}
	}
	b.Cells = append(b.Cells, make([]sdk.Span, d.cells)...)
	cells := b.Cells[len(b.Cells)-d.cells:]
	d.objects++
	at++
	for c := &d.opening; ; {
		if c.next != nil && bytes.HasPrefix(line[at:], c.lead) {
			at = pastSpace(line, at+len(c.lead))
		} else if end := pastSpace(line, at); end < len(line) && line[end] == '}' {
			return checkNothingFollows(line, end+1)
		} else {
			var wrong *fault
			if at, wrong = d.learnLead(c, line, at); wrong != nil {
				return wrong
			}
		}
		if c = c.next; c.seenIn == d.objects && c != &d.ignored {
			return &fault{at, c.name, errors.New("the object has this name twice")}
		}
		c.seenIn = d.objects
		end, escaped, wrong := pastValue(line, at, 1)
		if wrong != nil {
			wrong.name = c.name
			return wrong
		}
		if c.slot >= 0 {
			cells[c.slot] = cell(b, line, at, end, escaped)
		}
		at = end
	}
}

func cell(b *sdk.Batch, line []byte, from, to int, escaped bool) sdk.Span {
	switch {
	case escaped:
		start := len(b.Data)
		b.Data = unescape(b.Data, line[from+1:to-1])
		from, to = start, len(b.Data)
	case line[from] == '"':
		from, to = from+1, to-1
	case line[from] == 'n':
		to = from
	}
	return sdk.Span{Off: uint32(from), Len: uint32(to - from)}
}

// learnLead parses what leads from one field to the next value, and returns where that starts.
func (d *decoder) learnLead(c *column, line []byte, from int) (value int, wrong *fault) {
	at := pastSpace(line, from)
	if c != &d.opening {
		if at == len(line) || line[at] != ',' {
			return 0, unexpected(line, at, "a comma or }")
		}
		at = pastSpace(line, at+1)
	}
	end, value, wrong := pastName(line, at)
	if wrong != nil {
		return 0, wrong
	}
	d.scratch = unescape(d.scratch[:0], line[at+1:end-1])
	next, err := d.columnNamed(d.scratch)
	if err != nil {
		return 0, &fault{at, string(d.scratch), err}
	}
	c.lead, c.next = append(c.lead[:0], line[from:value]...), next
	return value, nil
}

func (d *decoder) columnNamed(name []byte) (*column, error) {
	if i, known := d.columns[string(name)]; known {
		return d.known[i], nil
	}
	switch {
	case d.strangers == ignore:
		return &d.ignored, nil
	case d.strangers == reject:
		return nil, fmt.Errorf("this field is not in the first %d MiB, which name the columns; "+
			"add it with the format's option late-fields, or list all that matter with the option fields", sampleBytes>>20)
	case len(d.names) == scan.MaxFields:
		return nil, scan.TooManyFields()
	}
	c := &column{slot: -1, name: string(name)}
	d.add(c.name)
	d.known = append(d.known, c)
	return c, nil
}
