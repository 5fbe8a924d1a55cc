package main

import (
	"encoding/binary"
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/tieout/tieout/sdk"
)

// null stands in a list of positions for a row with no value.
const null = -1

// scratch is the memory that one goroutine needs to fill vectors.
type scratch struct {
	numbers   []uint32
	positions []int32
}

// view returns the same memory as numbers of another type.
func view[To, From byte | int32 | uint32 | int64 | float64](s []From) []To {
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(s[0]))/int(unsafe.Sizeof(*new(To))))
}

// fill decodes the segment's rows, or if picks is not nil just those, into an empty vector.
func (s *segment) fill(v *sdk.Vector, picks []int32, work *scratch) error {
	positions, err := s.positions(v, picks, work)
	if err != nil {
		return err
	}
	rows := s.rows
	if positions != nil {
		rows = len(positions)
	}
	switch {
	case s.page.dictionary != nil && s.values > 0:
		return s.fillFromDictionary(v, rows, positions, work)
	case v.Type.Kind == sdk.KindText:
		s.page.readText(&v.Strings, s.value, rows, positions)
	default:
		s.page.readWords(words(v, rows), s.value, positions)
	}
	return nil
}

// positions marks the vector's nulls, and returns the position among the segment's values of each
// of its rows. It returns nil if they are all the values, in order.
func (s *segment) positions(v *sdk.Vector, picks []int32, work *scratch) ([]int32, error) {
	if s.values == s.rows {
		return picks, nil
	}
	work.numbers, work.positions = resize(work.numbers, s.rows), resize(work.positions, s.rows)
	if err := s.definitions.read(work.numbers); err != nil {
		return nil, err
	}
	positions, next, defined := work.positions, int32(0), s.page.leaf.maxDefinition
	for row, level := range work.numbers {
		position := int32(null)
		if level == defined {
			position, next = next, next+1
		}
		positions[row] = position
	}
	if picks != nil {
		for i, row := range picks {
			positions[i] = positions[row]
		}
		positions = positions[:len(picks)]
	}
	v.Nulls = resize(v.Nulls, (len(positions)+63)/64)
	clear(v.Nulls)
	for row, position := range positions {
		v.Nulls[row/64] |= uint64(uint32(position)>>31) << (row % 64)
	}
	return positions, nil
}

func (s *segment) fillFromDictionary(v *sdk.Vector, rows int, positions []int32, work *scratch) error {
	d, into := s.page.dictionary, &work.numbers
	if positions == nil {
		into = &v.Codes
	}
	*into = resize(*into, s.values)
	if err := s.codes.read(*into); err != nil {
		return err
	}
	if positions != nil {
		v.Codes = resize(v.Codes, rows)
		for row, position := range positions {
			v.Codes[row] = work.numbers[max(position, 0)]
		}
	}
	if err := d.check(v.Codes); err != nil {
		return err
	}
	if d.text != nil {
		v.Type, v.Dictionary = sdk.VectorType{Kind: sdk.KindText}, d.text
		return nil
	}
	dst := words(v, rows)
	for row, code := range v.Codes {
		dst[row] = d.words[code]
	}
	for row, position := range positions {
		if position == null {
			dst[row] = 0
		}
	}
	v.Codes = v.Codes[:0]
	return nil
}

// words sizes a vector of numbers or dates, and returns its memory.
func words(v *sdk.Vector, rows int) []int64 {
	if v.Type.Kind == sdk.KindFloat64 {
		v.Floats = resize(v.Floats, rows)
		return view[int64](v.Floats)
	}
	v.Ints = resize(v.Ints, rows)
	return v.Ints
}

// readWords fills dst with the values from first on, or with those at the positions after it.
func (p *page) readWords(dst []int64, first int, positions []int32) {
	word := p.leaf.word
	switch {
	case positions == nil && word == nil && p.leaf.width == 8 && !cpu.IsBigEndian:
		copy(view[byte](dst), p.data[8*first:])
		return
	case positions == nil && word == nil && p.leaf.width == 4:
		data := p.data[4*first:]
		for i := range dst {
			dst[i] = int64(int32(binary.LittleEndian.Uint32(data[4*i:])))
		}
		return
	case word == nil:
		word = signed
	}
	for i := range dst {
		if dst[i] = 0; positions == nil {
			dst[i] = word(p.value(first + i))
		} else if positions[i] != null {
			dst[i] = word(p.value(first + int(positions[i])))
		}
	}
}

// readText is readWords for text.
func (p *page) readText(dst *sdk.Strings, first, rows int, positions []int32) {
	dst.Spans = resize(dst.Spans, rows)
	if positions == nil && p.leaf.verbatim && p.leaf.width == 0 {
		// Adjacent strings are copied in one piece.
		offsets, spans, gap := p.offsets[first:first+rows+1], dst.Spans, p.gap
		start, base := offsets[0], offsets[0]
		for i, end := range offsets[1:] {
			spans[i], start = sdk.Span{Off: start + gap - base, Len: end - start - gap}, end
		}
		dst.Data = append(dst.Data, p.data[base:start]...)
		return
	}
	data := dst.Data
	for i := range rows {
		start := len(data)
		if positions == nil {
			data = p.leaf.format(data, p.value(first+i))
		} else if positions[i] != null {
			data = p.leaf.format(data, p.value(first+int(positions[i])))
		}
		dst.Spans[i] = sdk.Span{Off: uint32(start), Len: uint32(len(data) - start)}
	}
	dst.Data = data
}
