package rowdiff

import (
	"math"
	"math/bits"
	"slices"

	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/sdk"
)

// typedAlike reports whether the index can hash both sides' vectors in place of their text, and
// have the sources yield rows again in place of a spool.
func (x *index) typedAlike() bool {
	left, right := x.inputs[job.Left].VectorTypes(), x.inputs[job.Right].VectorTypes()
	if left == nil || right == nil || !x.inputs[job.Left].Refetches() || !x.inputs[job.Right].Refetches() {
		return false
	}
	for i := range x.columns {
		c := &x.columns[i]
		kind := left[c.Position[job.Left]].Kind
		switch {
		case left[c.Position[job.Left]] != right[c.Position[job.Right]],
			i < x.keys && (!x.matchesBytes(c) || kind == sdk.KindFloat64), // 0 and -0 have one text
			i >= x.keys && (c.rule.SidesDiffer() || x.hashings[i] != asBytes && kind == sdk.KindText):
			return false
		}
	}
	return true
}

// hashedDictionary has the hash of each entry of a dictionary.
type hashedDictionary struct {
	of     *sdk.Strings
	hashes []uint64
}

func (h *chunkHasher) hashVectors(c *table.Chunk) {
	if h.dictionaries == nil {
		h.dictionaries = make([]hashedDictionary, len(h.columns))
	}
	h.keyHashes = h.hasher.reset(h.keyHashes, c.Len())
	for i := range h.keys {
		h.addVector(h.keyHashes, &c.Vectors[h.slots[i]], i, h.nullsDiffer(&h.columns[i]))
	}
	h.rowHashes = append(h.rowHashes[:0], h.keyHashes...)
	for i := range h.columns {
		if v, seesNulls := &c.Vectors[h.slots[i]], h.seesNulls(&h.columns[i]); i >= h.keys {
			h.addVector(h.rowHashes, v, i, seesNulls)
		} else if seesNulls {
			forNulls(v, func(row int) { h.rowHashes[row] = h.hasher.null(h.rowHashes[row], i) })
		}
	}
}

func forNulls(v *sdk.Vector, visit func(row int)) {
	for i, word := range v.Nulls {
		for ; word != 0 && 64*i+bits.TrailingZeros64(word) < v.Len(); word &= word - 1 {
			visit(64*i + bits.TrailingZeros64(word))
		}
	}
}

// addVector folds a column's values into the states. A null is hashed as empty text unless it is
// to be told apart, and always apart from a number.
func (h *chunkHasher) addVector(states []uint64, v *sdk.Vector, column int, nullsApart bool) {
	word := h.hasher.word
	switch v.Type.Kind {
	case sdk.KindText:
		for row, hash := range h.hashTexts(v, column)[:len(states)] {
			states[row] = fold(hash^word, states[row])
		}
	case sdk.KindFloat64:
		for row, value := range v.Floats[:len(states)] {
			states[row] = fold(math.Float64bits(value)^word, states[row])
		}
	default:
		for row, value := range v.Ints[:len(states)] {
			states[row] = fold(uint64(value)^word, states[row])
		}
	}
	if nullsApart || v.Type.Kind != sdk.KindText {
		forNulls(v, func(row int) { states[row] = h.hasher.null(states[row], column) })
	}
}

// hashTexts returns the hash of each row's text, whether or not the batch has it in a dictionary.
func (h *chunkHasher) hashTexts(v *sdk.Vector, column int) []uint64 {
	if v.Dictionary == nil {
		h.texts = h.hashStrings(h.texts, &v.Strings)
	} else {
		d := &h.dictionaries[column]
		if d.of != v.Dictionary {
			*d = hashedDictionary{v.Dictionary, h.hashStrings(d.hashes, v.Dictionary)}
		}
		h.texts = slices.Grow(h.texts[:0], len(v.Codes))[:len(v.Codes)]
		for row, texts, hashes := 0, h.texts, d.hashes; row < len(texts); row++ {
			texts[row] = hashes[v.Codes[row]]
		}
	}
	empty := h.hasher.hash(h.hasher.start, make([]byte, table.Padding), 0, 0)
	forNulls(v, func(row int) { h.texts[row] = empty })
	return h.texts
}

func (h *chunkHasher) hashStrings(buffer []uint64, s *sdk.Strings) []uint64 {
	hashes, data := h.hasher.reset(buffer, len(s.Spans)), slices.Grow(s.Data, table.Padding)
	h.hasher.add(hashes, data[:cap(data)], s.Spans, 1)
	return hashes
}

func neverBlank(v *sdk.Vector) bool { return v.Type.Kind != sdk.KindText && len(v.Nulls) == 0 }

// isBlankAt reports whether a chunk's cell or value is null, empty or white space.
func isBlankAt(c *table.Chunk, row, slot int) bool {
	if len(c.Vectors) == 0 {
		return isBlank(c.Cell(row, slot))
	}
	switch v := &c.Vectors[slot]; {
	case v.IsNull(row) || v.Type.Kind != sdk.KindText:
		return v.IsNull(row)
	case v.Dictionary != nil:
		return isBlank(v.Dictionary.At(int(v.Codes[row])))
	default:
		return isBlank(v.Strings.At(row))
	}
}
