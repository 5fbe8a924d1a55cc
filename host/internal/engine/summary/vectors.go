package summary

import (
	"slices"

	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/storage/memory"
	"github.com/tieout/tieout/sdk"
)

// takesVectors reports whether typed columns would give this fold the numbers that their text does.
func (f *Fold) takesVectors() bool {
	types := f.in.VectorTypes()
	if types == nil || f.Exact || f.locale.Point != '.' || slices.Max(f.columns) >= len(types) {
		return false
	}
	return !slices.ContainsFunc(f.operands, func(op operand) bool {
		kind := types[op.column].Kind
		return op.text || kind != sdk.KindDecimal && kind != sdk.KindFloat64
	})
}

func hasNulls(v *sdk.Vector) bool {
	return slices.ContainsFunc(v.Nulls, func(word uint64) bool { return word != 0 })
}

// readVectors fills w.args from a typed chunk, unless it has a null, which is a fault for its text
// to explain.
func (f *Fold) readVectors(c *table.Chunk, w *scratch) (ok bool) {
	for i, op := range f.operands {
		switch v := &c.Vectors[f.in.Slot(op.column)]; {
		case hasNulls(v):
			return false
		case op.transform != nil:
			w.transform(i, op)
		default:
			f.parser.Vector(&w.args[i].Numbers, v)
		}
	}
	return true
}

// asText returns the given vectors of a chunk as the cells of another, which the worker reuses.
func (w *scratch) asText(c *table.Chunk, vectors []sdk.Vector, width int) *table.Chunk {
	batch := w.text.Batch
	batch.Reset()
	batch.Vectors = vectors
	batch.FormatVectors(width)
	batch.Data, batch.Vectors = slices.Grow(batch.Data, table.Padding), nil
	w.text = *c
	w.text.Batch, w.text.Stride = batch, len(vectors)
	return &w.text
}

// loadTypedKeys readies a typed chunk's keys. Those that are codes of a dictionary stay so.
func (f *Fold) loadTypedKeys(c *table.Chunk, w *scratch) error {
	w.keyVectors = w.keyVectors[:0]
	for _, slot := range w.keySlots {
		w.keyVectors = append(w.keyVectors, c.Vectors[slot])
	}
	if v := &w.keyVectors[0]; len(f.key) == 1 && len(f.shards) == 1 && v.Dictionary != nil && v.Type.Kind == sdk.KindText && !hasNulls(v) {
		w.codes = v
		return nil
	}
	return w.keys.load(f, w.asText(c, w.keyVectors, len(f.key)), w.firstSlots, c.Len())
}

// A codeMap has the group of each entry of a dictionary that has had a row.
type codeMap struct {
	dictionary *sdk.Strings
	groups     []uint32
}

// apply sets the group of each code, and reports whether all had one.
func (m *codeMap) apply(groups, codes []uint32) bool {
	var union uint32
	for row, code := range codes[:len(groups)] {
		groups[row] = m.groups[code]
		union |= groups[row]
	}
	return union < maxKeys
}

// numberCodes is numberKeys for a dictionary. An entry is looked up at its first row, since the
// order in which keys are first seen counts.
func (f *Fold) numberCodes(c *table.Chunk, w *scratch, s *shard) (err error) {
	const pending = unresolved - 1
	m, v := &s.codes, w.codes
	if m.dictionary != v.Dictionary {
		m.dictionary, m.groups = v.Dictionary, m.groups[:0]
		if err := memory.Grow(f.guard, &m.groups, len(v.Dictionary.Spans)); err != nil {
			return err
		}
		for range v.Dictionary.Spans {
			m.groups = append(m.groups, unresolved)
		}
	}
	if m.apply(w.groups, v.Codes) {
		return nil
	}
	entries := sdk.Vector{Type: v.Type, Dictionary: v.Dictionary}
	var numbers []int64
	for row, code := range v.Codes {
		if m.groups[code] == unresolved {
			m.groups[code], entries.Codes, numbers = pending, append(entries.Codes, code), append(numbers, c.Number(row))
		}
	}
	text := w.asText(c, []sdk.Vector{entries}, 1)
	text.Numbers = numbers
	if err := w.keys.load(f, text, w.firstSlots, len(numbers)); err != nil {
		return err
	}
	if err := f.lookUpKeys(w, s, w.inOrder[:len(numbers)], w.groups[:len(numbers)]); err != nil {
		return err
	}
	for i, code := range entries.Codes {
		m.groups[code] = w.groups[i]
	}
	m.apply(w.groups, v.Codes)
	return nil
}
