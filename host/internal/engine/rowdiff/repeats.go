package rowdiff

import (
	"encoding/binary"
	"slices"

	"github.com/tieout/tieout/host/internal/storage/pack"
)

// The rows of a repeated key pair off in further passes, each of which sorts what the one before
// left over. So no key's rows need fit in memory.

// A formFunc appends a form of one row's cells.
type formFunc func(c *comparer, dst []byte, side int, cells [][]byte) []byte

// pairingPasses pairs the rows whose compared cells are identical, then those that are equal under
// the rules, then the rest in their order.
func (e *Engine) pairingPasses() (first *pass) {
	if !e.spec.PairDuplicates {
		return nil
	}
	prepend := func(form formFunc) { first = &pass{e.space.NewSorter(partitionBits, 4), form, first} }
	prepend(func(_ *comparer, dst []byte, _ int, _ [][]byte) []byte { return dst })
	if e.spec.MatchOnly || slices.ContainsFunc(e.columns[e.keys:e.compared], func(c Column) bool { return !c.rule.Exact() }) {
		prepend((*comparer).appendValues)
	}
	if !e.sidesDiffer() {
		prepend((*comparer).appendBytes)
	}
	return first
}

// pairedOn returns the end of the columns, after the key, that decide which rows pair.
func (l *layout) pairedOn() int {
	if l.spec.MatchOnly {
		return len(l.columns)
	}
	return l.compared
}

func (c *comparer) appendBytes(dst []byte, _ int, cells [][]byte) []byte {
	for i := c.keys; i < c.pairedOn(); i++ {
		dst = c.appendForm(dst, i, cells[i], cells[i])
	}
	return dst
}

func (c *comparer) appendValues(dst []byte, side int, cells [][]byte) []byte {
	for i := c.keys; i < c.pairedOn(); i++ {
		dst = c.appendForm(dst, i, cells[i], c.valueForm(&c.columns[i], side, cells[i]))
	}
	return dst
}

func (c *comparer) appendForm(dst []byte, column int, cell, form []byte) []byte {
	if cell == nil && c.nullsDiffer(&c.columns[column]) {
		return pack.AppendNullable(dst, nil)
	}
	return pack.Append(dst, form)
}

// valueForm returns what equal cells share. A cell that cannot be read stands for itself.
func (c *comparer) valueForm(column *Column, side int, cell []byte) []byte {
	switch {
	case !c.spec.MatchOnly:
		if c.Sums() {
			cell = orZero(cell)
		}
		if form, err := column.rule.AppendCanonical(c.scratch[:0], side, cell); err == nil {
			c.scratch = form
			return form
		}
	case column.carriedAs&AsGroup != 0:
		return column.KeyForm(&c.scratch, side, cell)
	default:
		if amount, err := column.rule.Side(side).Amount(cell); err == nil {
			c.scratch = amount.Value.Trim().AppendString(c.scratch[:0])
			return c.scratch
		}
	}
	return cell
}

// forward hands a row to the next pass.
func (r *resolver) forward(identity []byte, side int, row storedRow) error {
	next := r.pass.next
	r.load(side, row)
	stored := pack.Append(append(r.forwarded[:0], make([]byte, identityPrefix)...), identity)
	stored = next.form(r.comparer, stored, side, r.match.Cells[side])
	shared := stored[identityPrefix:]
	binary.LittleEndian.PutUint32(stored, uint32(len(shared)))
	r.forwarded = append(stored, row.cells...)
	return next.rows.Writer(r.id).Add(r.hashIdentity(shared), rowPlace(side, row.number), r.forwarded)
}
