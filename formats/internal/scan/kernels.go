package scan

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/tieout/tieout/sdk"
)

// kernels are the loops that have twins in assembly.
type kernels struct {
	name string
	// index fills a window, whose findings and bitmaps are clear, from its data.
	index func(*window)
	// cut appends rows from the cutter's record on. Their cells keep any quotes and leading blanks.
	cut func(*cutter, *window)
	// unquote narrows each cell that starts with the quote by a byte at either end, and reports
	// whether there was one.
	unquote func(cells []sdk.Span, data []byte, quote byte) bool
}

func portableKernels() kernels {
	return kernels{"portable", indexPortable, cutPortable, unquotePortable}
}

// match returns a bit for each byte of a block that equals c.
func match(block *[64]byte, c byte) uint64 {
	const low = 0x7f7f7f7f7f7f7f7f
	pattern := uint64(c) * 0x0101010101010101
	differs := func(at int) uint64 {
		x := binary.LittleEndian.Uint64(block[at:]) ^ pattern
		return (x&low + low | x) &^ low
	}
	m := differs(0)>>7 | differs(8)>>6 | differs(16)>>5 | differs(24)>>4 |
		differs(32)>>3 | differs(40)>>2 | differs(48)>>1 | differs(56)
	// Byte i now has a bit for byte i of each word, so transpose it as a square of 8 by 8.
	t := (m ^ m>>7) & 0x00aa00aa00aa00aa
	m ^= t ^ t<<7
	t = (m ^ m>>14) & 0x0000cccc0000cccc
	m ^= t ^ t<<14
	t = (m ^ m>>28) & 0x00000000f0f0f0f0
	return ^(m ^ t ^ t<<28)
}

// A trail turns each block's mask into that of the bytes which follow its bits.
type trail uint64

func (t *trail) after(mask uint64) uint64 {
	shifted := mask<<1 | uint64(*t)>>63
	*t = trail(mask)
	return shifted
}

// A quoteState is carried from block to block of CSV.
type quoteState struct {
	inside            uint64
	quotes, bare, crs trail
}

// judge returns the bytes of a block that are within quotes, and those that break strict CSV.
func (s *quoteState) judge(w *window, block int, marks, ends, quotes, crs uint64) (inside, doubts uint64) {
	inside = quotes ^ quotes<<1
	inside ^= inside << 2
	inside ^= inside << 4
	inside ^= inside << 8
	inside ^= inside << 16
	inside ^= inside<<32 ^ uint64(int64(s.inside)>>63)
	s.inside = inside
	bare, afterQuote := ^(marks | quotes | crs | inside), s.quotes.after(quotes)
	w.doubled[block], w.breaks[block] = afterQuote&quotes&inside, ends&inside
	w.anyDoubled |= w.doubled[block]
	w.anyBreak |= w.breaks[block]
	return inside, afterQuote&bare | s.bare.after(bare)&quotes | s.crs.after(crs&^inside)&^ends
}

func indexPortable(w *window) {
	hasQuotes := w.quoting != 0 && bytes.IndexByte(w.data, w.quote) >= 0
	hasCRs := w.csv != 0 && bytes.IndexByte(w.data, '\r') >= 0
	w.special, w.quoted = hasQuotes || hasCRs, hasQuotes
	var state quoteState
	gaps, count := trail(1<<63), 0
	for at := 0; at < len(w.data); at += 64 {
		block := (*[64]byte)(w.data[at : at+64])
		ends := match(block, w.ending)
		var marks, quotes, crs, inside, doubts uint64
		if w.blanks {
			blanks := match(block, ' ') | match(block, '\t')
			marks = ends | blanks&^gaps.after(blanks|ends)
		} else {
			marks = ends | match(block, w.separator)
		}
		if hasQuotes {
			quotes = match(block, w.quote)
		}
		if hasCRs {
			crs = match(block, '\r')
		}
		if w.special {
			inside, doubts = state.judge(w, at/64, marks, ends, quotes, crs)
		}
		count = w.list(at, count, marks&^inside, ends&^inside)
		if w.reach = at + bits.TrailingZeros64(doubts); doubts != 0 {
			return
		}
	}
}

// list adds a block's marks to the count so far, and returns the new count.
func (w *window) list(at, count int, marks, ends uint64) int {
	for ; ends != 0; ends &= ends - 1 {
		w.records++
		w.ends[w.records] = uint32(count + bits.OnesCount64(marks&(ends^(ends-1))))
	}
	out := w.marks[count+1:][:bits.OnesCount64(marks)]
	for i := range out {
		out[i] = uint32(at + 1 + bits.TrailingZeros64(marks))
		marks &= marks - 1
	}
	return count + len(out)
}

func cutPortable(c *cutter, w *window) {
	cells, rows, starts := c.cells[:c.cell], c.rows[:c.row], c.starts[:c.row]
	for ; c.record < w.records; c.record++ {
		marks := w.marks[w.ends[c.record] : w.ends[c.record+1]+1]
		width, lead := uint32(len(marks)-1), marks[0]
		for c.leads[w.data[lead]] == leadUntold {
			lead++
		}
		if c.leads[w.data[lead]] == leadUncertain {
			break
		}
		cr := uint32(0)
		if w.special && w.data[marks[width]-2] == '\r' {
			cr = 1
		}
		if width > c.most {
			if surplus := width - c.most; surplus > c.spare || marks[width]-marks[c.most]-cr != surplus {
				break
			}
			width, cr = c.most, 0
		}
		if width < c.least {
			break
		}
		for i := range c.groups {
			g := &c.groups[i]
			for j := range g.count {
				column := uint32(g.first) + g.picks[2*j%8]
				cells = append(cells, sdk.Span{Off: c.base + marks[column], Len: marks[column+1] - marks[column] - 1})
			}
		}
		if width == c.least {
			cells[len(cells)-1].Len -= cr
		}
		rows = append(rows, sdk.Row{End: uint32(len(cells)), Width: width, Line: c.line})
		starts = append(starts, c.base+marks[0])
		c.line++
	}
	c.cell, c.row = len(cells), len(starts)
}

func unquotePortable(cells []sdk.Span, data []byte, quote byte) bool {
	found := uint32(0)
	for i, cell := range cells {
		quoted := uint32(0)
		if data[cell.Off] == quote {
			quoted = 1
		}
		cells[i] = sdk.Span{Off: cell.Off + quoted, Len: cell.Len - 2*quoted}
		found |= quoted
	}
	return found != 0
}
