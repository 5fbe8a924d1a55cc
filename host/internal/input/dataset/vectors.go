package dataset

import (
	"slices"

	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/sdk"
)

// VectorTypes gives a column the type that all the files agree on, and otherwise text.
func (r *reader) VectorTypes() []sdk.VectorType {
	// Vectors are not cut to size, so a file that lacks very many columns goes as text.
	const mostLacking = 64
	untyped := func(l layout) bool { return len(l.Vectors) == 0 || len(l.Vectors)+mostLacking < len(r.Dataset.Columns) }
	s := &r.Settings
	if !r.named() || s.SkipFooter > 0 || s.Options["null"] != "" || slices.ContainsFunc(r.Layouts, untyped) {
		return nil
	}
	text := sdk.VectorType{Kind: sdk.KindText}
	types, seen := slices.Repeat([]sdk.VectorType{text}, len(r.Dataset.Columns)), map[int]bool{-1: true}
	for _, l := range r.Layouts {
		for i, column := range l.Columns {
			if !seen[column] {
				seen[column], types[column] = true, l.Vectors[i]
			} else if column >= 0 && types[column] != l.Vectors[i] {
				types[column] = text
			}
		}
	}
	for i := range r.Files {
		for _, column := range r.index.match(r.Files[i].partitionNames()) {
			types[column] = text
		}
	}
	return types
}

func (r *reader) Vectorize() {
	types := r.VectorTypes()
	for _, column := range r.wanted {
		r.vectors = append(r.vectors, types[column])
	}
}

func (m *mapping) moveVectors(to, from *sdk.Batch) {
	rows := from.Len()
	vectors := to.StartVectors(m.vectors)
	for slot, s := range m.sources {
		switch v := &vectors[slot]; {
		case s.cell < 0:
			fillVector(v, rows, s)
		case from.Vectors[s.cell].Type == v.Type:
			*v, from.Vectors[s.cell] = from.Vectors[s.cell], *v
		default:
			formatVector(v, &from.Vectors[s.cell])
		}
	}
}

// fillVector gives every row the same value, which is text or null.
func fillVector(v *sdk.Vector, rows int, s source) {
	switch v.Type.Kind {
	case sdk.KindText:
		v.Dictionary = &sdk.Strings{Data: make([]byte, 0, len(s.text)+table.Padding)}
		v.Dictionary.Append([]byte(s.text))
		v.Codes = append(v.Codes, make([]uint32, rows)...)
	case sdk.KindFloat64:
		v.Floats = append(v.Floats, make([]float64, rows)...)
	default:
		v.Ints = append(v.Ints, make([]int64, rows)...)
	}
	for row := 0; s.null && row < rows; row++ {
		v.SetNull(row)
	}
}

func formatVector(text, from *sdk.Vector) {
	s := &text.Strings
	for row := range from.Len() {
		start := len(s.Data)
		s.Data = from.AppendText(s.Data, row)
		s.Spans = append(s.Spans, sdk.Span{Off: uint32(start), Len: uint32(len(s.Data) - start)})
	}
	s.Data, text.Nulls = slices.Grow(s.Data, table.Padding), append(text.Nulls, from.Nulls...)
}
