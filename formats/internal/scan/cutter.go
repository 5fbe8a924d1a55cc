package scan

import (
	"math/bits"
	"slices"

	"github.com/tieout/tieout/sdk"
)

// A record's first bytes tell whether it can be one that the dialect skips or counts differently.
const (
	leadCertain   = iota
	leadUntold    // the next byte will tell
	leadUncertain // only the scalar machine can tell
)

// A group is up to four projected columns that one vector of eight marks spans.
type group struct {
	picks        [8]uint32 // the marks before and after each column, counted from first
	first, count uint64
}

// A cutter makes rows of a window's records, until it meets one that is not regular.
type cutter struct {
	leads  [256]uint8
	groups []group
	// A regular record has from least to most fields, and up to spare more that are empty.
	least, most, spare uint32

	// A kernel advances these.
	record, cell, row int
	line              uint32

	base   uint32 // of the window in the batch's data
	cells  []sdk.Span
	rows   []sdk.Row
	starts []uint32
}

func newCutter(d *Dialect, projection Projection) *cutter {
	c := &cutter{most: windowBytes}
	if d.Spare > 0 {
		c.most, c.spare = uint32(d.Named), uint32(d.Spare)
	}
	if projection.All {
		c.takeAll(d.Named)
	} else {
		c.take(projection.Columns)
	}
	untold, uncertain := "", string([]byte{d.Ending, '\r'})
	switch d.Skip {
	case Comments:
		untold, uncertain = " \t", uncertain+"#;"
	case BlankRows:
		untold = " \t" + d.Separator + d.Quote
	}
	if d.Habits {
		uncertain += string(rune(endOfFile))
	}
	if d.Wrapped {
		uncertain += d.Quote
	}
	for _, b := range []byte(untold) {
		c.leads[b] = leadUntold
	}
	for _, b := range []byte(uncertain) {
		c.leads[b] = leadUncertain
	}
	return c
}

func (c *cutter) take(columns []int) {
	for _, column := range columns {
		c.add(uint64(column))
	}
}

// takeAll makes the records of one width the regular ones.
func (c *cutter) takeAll(width int) {
	if c.most != uint32(width) || c.least != c.most {
		c.groups, c.least, c.most = c.groups[:0], 0, uint32(width)
		for column := range uint64(width) {
			c.add(column)
		}
	}
}

func (c *cutter) add(column uint64) {
	if n := len(c.groups); n == 0 || c.groups[n-1].count == 4 || column-c.groups[n-1].first > 6 {
		c.groups = append(c.groups, group{first: column})
	}
	g := &c.groups[len(c.groups)-1]
	g.picks[2*g.count], g.picks[2*g.count+1] = uint32(column-g.first), uint32(column-g.first+1)
	g.count++
	c.least = uint32(min(column, windowBytes)) + 1
}

// cutRows consumes the window's records from one on, and returns the first that is not regular.
func (d *decoder) cutRows(base, record int) int {
	w, c, b := d.window, d.cutter, d.batch
	firstCell, firstRow, records := len(b.Cells), len(b.Rows), w.records-record
	fields := int(w.ends[w.records] - w.ends[record])
	c.cells = slices.Grow(b.Cells, min(fields, 4*len(c.groups)*records)+4)
	c.rows, c.starts = slices.Grow(b.Rows, records), slices.Grow(d.starts, records)
	c.record, c.cell, c.row, c.line, c.base = record, firstCell, firstRow, uint32(d.lines), uint32(base)
	d.kernels.cut(c, w)
	b.Cells, b.Rows, d.starts = c.cells[:c.cell], c.rows[:c.row], c.starts[:c.row]
	from, to := w.start(record), w.start(c.record)
	d.at, d.lines = base+int(to), int(c.line)

	cells := b.Cells[firstCell:]
	if w.blanks {
		trimBlanks(cells, d.data)
	}
	if w.quoted && d.kernels.unquote(cells, d.data, w.quote) && w.anyDoubled != 0 {
		d.undouble(cells, from, to)
	}
	if w.anyBreak != 0 {
		d.countBreaks(firstRow, from, to)
	}
	return c.record
}

func trimBlanks(cells []sdk.Span, data []byte) {
	for i, cell := range cells {
		for cell.Len > 0 && (data[cell.Off] == ' ' || data[cell.Off] == '\t') {
			cell.Off, cell.Len = cell.Off+1, cell.Len-1
		}
		cells[i] = cell
	}
}

// undouble points the cells that hold doubled quotes at copies without them.
func (d *decoder) undouble(cells []sdk.Span, from, to uint32) {
	doubled, base, text := &d.window.doubled, d.cutter.base, d.window.data
	out, next := d.batch.Data, from
	for i, cell := range cells {
		at, end := cell.Off-base, cell.Off-base+cell.Len
		if next >= end {
			continue
		}
		if next = doubled.next(at, to); next >= end {
			continue
		}
		start := len(out)
		for ; next < end; next = doubled.next(at, to) {
			out, at = append(out, text[at:next]...), next+1
		}
		out = append(out, text[at:end]...)
		cells[i] = sdk.Span{Off: uint32(start), Len: uint32(len(out) - start)}
	}
	d.batch.Data = out
}

// countBreaks moves rows down by the line endings that stand within quotes above them.
func (d *decoder) countBreaks(firstRow int, from, to uint32) {
	if from == to {
		return
	}
	breaks, rows, base := &d.window.breaks, d.batch.Rows[firstRow:], d.cutter.base
	var before [len(breaks)]uint32 // by block, from the first row on
	passed := -breaks.countInBlock(from)
	for block := from / 64; block <= (to-1)/64; block++ {
		before[block] = passed
		passed += uint32(bits.OnesCount64(breaks[block]))
	}
	above := func(at uint32) uint32 { return before[at/64%uint32(len(before))] + breaks.countInBlock(at) }
	for i, start := range d.starts[firstRow:][:len(rows)] {
		rows[i].Line += above(start - base)
	}
	d.lines += int(above(to - 1))
}
