package sdk

import "slices"

// A Vectorizer is a Reader that can yield typed columns, which spares printing and parsing them.
type Vectorizer interface {
	// VectorTypes has one entry for each of Columns, or none if this source yields only text.
	VectorTypes() []VectorType
	// Vectorize is called at most once, after any Project that leaves a column and before the
	// first Read. Each batch then holds Vectors in place of Rows and Cells.
	Vectorize()
}

// A VectorType says how a column's values are held. It is the same in every batch of a source.
type VectorType struct {
	// Kind is KindText, KindDecimal, KindFloat64 or KindDate. An integer is a decimal of scale 0,
	// and a value of any other type is text.
	Kind Kind
	// Scale is a decimal's digits after the point, up to MaxVectorScale.
	Scale int
	_     struct{}
}

// MaxVectorScale is the greatest Scale of a VectorType.
const MaxVectorScale = 18

// A Vector holds one column of a Batch, with a value for every row. That of a null is zero, or in
// Codes any valid code.
type Vector struct {
	Type VectorType
	// Ints holds decimals times 10^Scale, or dates as AppendDate takes them.
	Ints   []int64
	Floats []float64
	// Text is in Strings or, if there is a Dictionary, in Codes, which index it. The two may
	// alternate from batch to batch.
	Strings Strings
	Codes   []uint32
	// Dictionary is shared by batches and never changed, so its address identifies it. Its entries
	// may repeat or be unused.
	Dictionary *Strings
	// Nulls has a bit for each row, from the lowest on. It may end early.
	Nulls []uint64
	_     struct{}
}

// Len returns the number of rows.
func (v *Vector) Len() int {
	switch {
	case v.Type.Kind == KindFloat64:
		return len(v.Floats)
	case v.Type.Kind != KindText:
		return len(v.Ints)
	case v.Dictionary != nil:
		return len(v.Codes)
	}
	return len(v.Strings.Spans)
}

// SetNull marks a row as null.
func (v *Vector) SetNull(row int) { v.Nulls = setBit(v.Nulls, row) }

// IsNull reports whether a row is null.
func (v *Vector) IsNull(row int) bool { return hasBit(v.Nulls, row) }

// AppendText appends the cell that a row would be as text, which for a null is empty.
func (v *Vector) AppendText(dst []byte, row int) []byte {
	switch {
	case v.IsNull(row):
		return dst
	case v.Type.Kind == KindDecimal:
		return AppendDecimal(dst, v.Ints[row], v.Type.Scale)
	case v.Type.Kind == KindFloat64:
		return AppendFloat(dst, v.Floats[row], 64)
	case v.Type.Kind == KindDate:
		return AppendDate(dst, v.Ints[row])
	case v.Dictionary != nil:
		return append(dst, v.Dictionary.At(int(v.Codes[row]))...)
	}
	return append(dst, v.Strings.At(row)...)
}

func (v *Vector) bytes() int {
	return 8*(len(v.Ints)+len(v.Floats)+len(v.Strings.Spans)) + 4*len(v.Codes) + len(v.Strings.Data)
}

// Strings is a list of byte strings in one buffer.
type Strings struct {
	Data  []byte // in any order
	Spans []Span
	_     struct{}
}

// Append copies a string onto the end of the list.
func (s *Strings) Append(text []byte) {
	s.Spans = append(s.Spans, Span{uint32(len(s.Data)), uint32(len(text))})
	s.Data = append(s.Data, text...)
}

// At returns string i. The bytes belong to the list.
func (s *Strings) At(i int) []byte {
	span := s.Spans[i]
	return s.Data[span.Off : span.Off+span.Len]
}

// StartVectors gives an empty batch one empty vector of each type, reusing its memory.
func (b *Batch) StartVectors(types []VectorType) []Vector {
	b.Vectors = slices.Grow(b.Vectors[:0], len(types))[:len(types)]
	for i := range b.Vectors {
		v := &b.Vectors[i]
		*v = Vector{
			Type: types[i], Ints: v.Ints[:0], Floats: v.Floats[:0], Codes: v.Codes[:0], Nulls: v.Nulls[:0],
			Strings: Strings{Data: v.Strings.Data[:0], Spans: v.Strings.Spans[:0]},
		}
	}
	return b.Vectors
}

// FormatVectors turns the batch's vectors into rows of text, of the given Width. It lets a
// Vectorizer decode in one way, whether or not it is asked to Vectorize.
func (b *Batch) FormatVectors(width int) {
	rows, stride := b.Len(), len(b.Vectors)
	if rows > 0 {
		b.Cells, b.Rows = slices.Grow(b.Cells, rows*stride)[:rows*stride], slices.Grow(b.Rows, rows)[:rows]
		for i := range b.Rows {
			b.Rows[i] = Row{End: uint32((i + 1) * stride), Width: uint32(width)}
		}
		for column := range b.Vectors {
			b.formatVector(column)
		}
	}
	b.Vectors = b.Vectors[:0]
}

func (b *Batch) formatVector(column int) {
	v, cells, stride, base := &b.Vectors[column], b.Cells[column:], len(b.Vectors), uint32(len(b.Data))
	switch {
	case v.Type.Kind == KindText && v.Dictionary == nil:
		b.Data = append(b.Data, v.Strings.Data...)
		for row, span := range v.Strings.Spans {
			cells[row*stride] = Span{base + span.Off, span.Len}
		}
	case v.Type.Kind == KindText && v.outweighsDictionary():
		b.Data = append(b.Data, v.Dictionary.Data...)
		for row, code := range v.Codes {
			span := v.Dictionary.Spans[code]
			cells[row*stride] = Span{base + span.Off, span.Len}
		}
	default:
		data := b.Data
		for row := range b.Rows {
			start := len(data)
			data = v.AppendText(data, row)
			cells[row*stride] = Span{uint32(start), uint32(len(data) - start)}
		}
		b.Data = data
	}
	for row := range min(64*len(v.Nulls), len(b.Rows)) {
		if v.IsNull(row) {
			cells[row*stride].Len, b.Nulls = 0, setBit(b.Nulls, row*stride+column)
		}
	}
}

// outweighsDictionary reports whether the rows' text is at least as long as their dictionary's.
func (v *Vector) outweighsDictionary() bool {
	left := len(v.Dictionary.Data)
	for _, code := range v.Codes {
		if left -= int(v.Dictionary.Spans[code].Len); left <= 0 {
			return true
		}
	}
	return false
}
