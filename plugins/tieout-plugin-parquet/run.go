package main

import (
	"bytes"

	"github.com/tieout/tieout/sdk"
)

// A run is consecutive rows of one page.
type run struct {
	page        *page
	row, rows   int
	value, size int // the first of its values and, once taken, how many there are
}

// cells is one column of a batch, whose cells lie row by row.
type cells struct {
	spans  []sdk.Span
	stride int
}

// take cuts the first rows off. The taker releases the page.
func (r *run) take(rows int) run {
	taken := run{page: r.page, row: r.row, rows: rows, value: r.value, size: r.values(rows)}
	r.row, r.rows, r.value = r.row+rows, r.rows-rows, r.value+taken.size
	r.page.users.Add(1)
	return taken
}

// values counts those of the first rows that are not null.
func (r *run) values(rows int) int {
	if len(r.page.present) == 0 {
		return rows
	}
	return bytes.Count(r.page.present[r.row:r.row+rows], []byte{1})
}

// textBytes is about the length of the text of the first rows.
func (r *run) textBytes(rows int) int {
	p, from, to := r.page, r.value, r.value+r.values(rows)
	switch {
	case p.dictionary != nil:
		return p.dictionary.textBytes(p.indexes[from:to])
	case p.column.width == 0:
		return int(p.offsets[to] - p.offsets[from])
	}
	return (to - from) * p.column.width
}

// spell appends the run's text to dst and points out at it.
func (r *run) spell(dst []byte, out cells, null sdk.Span) []byte {
	p := r.page
	if p.dictionary != nil {
		dst = p.dictionary.spell(dst, out, p.indexes[r.value:r.value+r.size])
	} else {
		dst = p.spellValues(dst, out, r.value, r.size)
	}
	// The values fill the first rows. From the end, move each down to its own.
	for row, value := r.rows-1, r.size-1; row > value; row-- {
		span := null
		if p.present[r.row+row] == 1 {
			span = out.spans[value*out.stride]
			value--
		}
		out.spans[row*out.stride] = span
	}
	return dst
}

func (p *page) spellValues(dst []byte, out cells, from, count int) []byte {
	spellOne, width := p.column.spell, p.column.width
	if spellOne == nil && width == 0 {
		return p.copyText(dst, out, p.offsets[from:from+count+1])
	}
	if spellOne == nil {
		spellOne = func(dst, value []byte) []byte { return append(dst, value...) }
	}
	for i := range count {
		lo, hi := (from+i)*width, (from+i+1)*width
		if width == 0 {
			lo, hi = int(p.offsets[from+i]+p.gap), int(p.offsets[from+i+1])
		}
		start := len(dst)
		dst = spellOne(dst, p.data[lo:hi])
		out.spans[i*out.stride] = sdk.Span{Off: uint32(start), Len: uint32(len(dst) - start)}
	}
	return dst
}

// copyText copies adjacent strings in one piece.
func (p *page) copyText(dst []byte, out cells, offsets []uint32) []byte {
	start, shift, gap := offsets[0], uint32(len(dst))-offsets[0], p.gap
	for i, end := range offsets[1:] {
		out.spans[i*out.stride] = sdk.Span{Off: start + gap + shift, Len: end - start - gap}
		start = end
	}
	return append(dst, p.data[offsets[0]:start]...)
}
