package rowdiff

import (
	"math/bits"
	"slices"

	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/value/number"
	"github.com/tieout/tieout/sdk"
)

// A hashing is the form in which the index hashes a column outside the key. Cells with equal forms
// need no look; the more equal cells share a form, the fewer rows are read again.
type hashing int

const (
	asBytes     hashing = iota
	asLooseText         // trimmed or in lower case, as the rule allows
	asNumber
	asCanonical
)

func hashingOf(c *Column) hashing {
	trims, folds := c.rule.Loose()
	byValue := c.typed || c.rule.SidesDiffer()
	switch {
	case c.rule.Exact() || c.carriedAs&AsGroup != 0:
	case c.named != "": // the diagnosis must see what such a rule accepts
	case byValue && c.rule.EqualsPlainNumbers():
		return asNumber
	case c.carriedAs != 0: // no rule may hide an amount
	case byValue:
		return asCanonical
	case trims || folds:
		return asLooseText
	}
	return asBytes
}

// A chunkHasher hashes the keys and the rows of one side's chunks, for one worker.
type chunkHasher struct {
	*index
	side       int
	slots      []int
	keyHashes  []uint64
	rowHashes  []uint64
	spans      []sdk.Span
	forms      []byte
	scratch    []byte
	numbers    []sdk.Packed
	folded     []byte // the chunk's data in lower case, once needed
	foldsFully bool   // all of it was ASCII

	texts        []uint64
	dictionaries []hashedDictionary // by column
}

func (h *chunkHasher) hashKeys(c *table.Chunk) (err error) {
	h.keyHashes, h.folded = h.hasher.reset(h.keyHashes, len(c.Rows)), h.folded[:0]
	for i := range h.keys {
		// Later columns look only at earlier rows, so that the first bad cell is the one reported.
		if done, failure := h.addKey(c, i); failure != nil {
			h.keyHashes, err = h.keyHashes[:done], failure
		}
		if h.nullsDiffer(&h.columns[i]) {
			h.addNulls(h.keyHashes, c, i)
		}
	}
	return err
}

// hashRows comes after hashKeys.
func (h *chunkHasher) hashRows(c *table.Chunk) {
	if h.rawRows {
		h.rowHashes = slices.Grow(h.rowHashes[:0], len(h.keyHashes))[:len(h.keyHashes)]
		h.hasher.records(h.rowHashes, c.Written[:cap(c.Written)], c.Starts)
		return
	}
	// Cells carry on from the keys' hashes, so that equal row hashes mean equal keys as well.
	h.rowHashes = append(h.rowHashes[:0], h.keyHashes...)
	for i := range h.columns {
		if i >= h.keys {
			h.addValue(c, i)
		}
		if h.seesNulls(&h.columns[i]) {
			h.addNulls(h.rowHashes, c, i)
		}
	}
}

func (h *chunkHasher) addKey(c *table.Chunk, column int) (done int, err error) {
	key, slot := &h.columns[column], h.slots[column]
	if h.matchesBytes(key) {
		h.hasher.add(h.keyHashes, c.Data[:cap(c.Data)], c.Cells[slot:], c.Stride)
		return 0, nil
	}
	if !h.wholeRows && key.keyRule.OnlyLoose() {
		if h.fold(c); h.foldsFully {
			trims, folds := key.keyRule.Loose()
			h.addLoose(h.keyHashes, c, slot, trims, folds)
			return 0, nil
		}
	}
	h.spans, h.forms = h.spans[:0], h.forms[:0]
	for row := range h.keyHashes {
		form, err := h.matchForm(&h.scratch, key, h.side, c.Cell(row, slot))
		if err != nil {
			return row, c.Fail(row, key.Position[h.side], err)
		}
		h.spans = append(h.spans, sdk.Span{Off: uint32(len(h.forms)), Len: uint32(len(form))})
		h.forms = append(h.forms, form...)
	}
	h.forms = slices.Grow(h.forms, table.Padding)
	h.hasher.add(h.keyHashes, h.forms[:cap(h.forms)], h.spans, 1)
	return 0, nil
}

func (h *chunkHasher) addValue(c *table.Chunk, column int) {
	switch value, slot := &h.columns[column], h.slots[column]; h.hashings[column] {
	case asBytes:
		h.hasher.add(h.rowHashes, c.Data[:cap(c.Data)], c.Cells[slot:], c.Stride)
	case asLooseText:
		trims, folds := value.rule.Loose()
		h.addLoose(h.rowHashes, c, slot, trims, folds)
	case asNumber:
		h.addNumbers(c, value, slot)
	case asCanonical:
		for row, state := range h.rowHashes {
			h.rowHashes[row] = h.addCanonical(state, value, c.Cell(row, slot))
		}
	}
}

func (h *chunkHasher) fold(c *table.Chunk) {
	if len(h.folded) == 0 {
		size := (len(c.Data) + foldBytes) &^ (foldBytes - 1)
		h.folded = slices.Grow(h.folded, size+table.Padding)[:size]
		whole := len(c.Data) &^ (foldBytes - 1)
		tail := [foldBytes]byte{}
		copy(tail[:], c.Data[whole:])
		head, rest := foldASCII(h.folded[:whole], c.Data[:whole]), foldASCII(h.folded[whole:], tail[:])
		h.foldsFully = head && rest
	}
}

func (h *chunkHasher) addLoose(states []uint64, c *table.Chunk, slot int, trims, folds bool) {
	data := c.Data[:cap(c.Data)]
	if folds {
		h.fold(c)
		data = h.folded[:cap(h.folded)]
	}
	if trims {
		h.hasher.addTrimmed(states, data, c.Cells[slot:], c.Stride)
	} else {
		h.hasher.add(states, data, c.Cells[slot:], c.Stride)
	}
}

// scaleUp has the factor that takes each scale to the greatest that addNumbers hashes.
var scaleUp = [...]uint64{1e18, 1e17, 1e16, 1e15, 1e14, 1e13, 1e12, 1e11, 1e10, 1e9, 1e8, 1e7, 1e6, 1e5, 1e4, 1e3, 1e2, 1e1, 1}

func (h *chunkHasher) addNumbers(c *table.Chunk, value *Column, slot int) {
	states := h.rowHashes
	h.numbers = slices.Grow(h.numbers[:0], len(states))[:len(states)]
	number.PlainDecimals(h.numbers, c.Data[:cap(c.Data)], c.Cells[slot:], c.Stride, value.rule.Side(h.side).DecimalMark())
	for row, n := range h.numbers {
		if int(n.Tag()) >= len(scaleUp) {
			states[row] = h.addCanonical(states[row], value, c.Cell(row, slot))
			continue
		}
		factor := scaleUp[n.Tag()]
		high, low := bits.Mul64(uint64(n.Payload()), factor)
		states[row] = fold(low^h.hasher.word, (high-factor&uint64(n>>63))^states[row]^h.hasher.length)
	}
}

// addCanonical folds a cell's canonical form into a state. A cell that may have none is hashed so
// that it equals nothing on the other side.
func (h *chunkHasher) addCanonical(state uint64, value *Column, cell []byte) uint64 {
	form := h.scratch[:0]
	if len(cell) > 0 {
		var err error
		if form, err = value.rule.AppendCanonical(form, h.side, cell); err != nil || value.carriedAs != 0 {
			form = append(form[:0], 0xFF, byte(h.side))
		}
	}
	h.scratch = slices.Grow(form, table.Padding)
	return h.hasher.hash(state, h.scratch[:cap(h.scratch)], 0, len(form))
}

func (h *chunkHasher) addNulls(states []uint64, c *table.Chunk, column int) {
	for row := 0; row < len(states) && len(c.Nulls) > 0; row++ {
		if c.IsNull(row*c.Stride + h.slots[column]) {
			states[row] = h.hasher.null(states[row], column)
		}
	}
}
