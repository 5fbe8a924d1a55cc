package bridge

import (
	"hash/maphash"
	"slices"

	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/storage/pack"
	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/host/internal/value/number"
	"github.com/tieout/tieout/sdk"
)

// A totaller sums all the rows of one side. Where the diff combines rows, it only checks their amounts.
type totaller struct {
	*Engine
	side int
}

func (t totaller) Consume(c *table.Chunk) (err error) {
	w, rows := &t.workers[c.Worker], len(c.Rows)
	if rows == 0 {
		return nil
	}
	for i := range t.measures {
		// Later measures look only at earlier rows, so that the first bad cell is the one reported.
		if done, failure := t.total(w, c, i, rows); failure != nil {
			rows, err = done, failure
		}
	}
	if err != nil {
		return err
	}
	return w.makeRoom()
}

func (t totaller) total(w *accumulator, c *table.Chunk, index, rows int) (done int, err error) {
	m, in := &t.measures[index], t.inputs[t.side]
	w.slots = w.slots[:0]
	for _, by := range m.by {
		w.slots = append(w.slots, in.Slot(by.Position[t.side]))
	}
	slot, reader := in.Slot(m.sum.Position[t.side]), m.sum.Rule().Side(t.side)
	w.amounts = slices.Grow(w.amounts[:0], rows)[:rows]
	number.PlainDecimals(w.amounts, c.Data[:cap(c.Data)], c.Cells[slot:], c.Stride, reader.DecimalMark())
	checksOnly := t.rows.Sums()
	a := &aggregate{}
	for row, plain := range w.amounts {
		if !checksOnly && (row == 0 || len(m.by) > 0) {
			a = t.aggregateOf(w, c, index, row)
		}
		if plain.Tag() <= sdk.MaxScale {
			a.terms[before+term(t.side)].add(decimal.New(plain.Payload(), int(plain.Tag())))
			continue
		}
		amount, err := reader.Amount(c.Cell(row, slot))
		if err != nil {
			return row, c.Fail(row, m.sum.Position[t.side], err)
		}
		a.addToTotal(t.side, amount)
	}
	return rows, nil
}

// A cachedGroup leads from a group as it was written to its aggregate, past the rules and the map.
type cachedGroup struct {
	packed    []byte
	measure   int
	aggregate *aggregate
}

const (
	cachedGroups       = 1 << 12
	longestCachedGroup = 128
)

func (t totaller) aggregateOf(w *accumulator, c *table.Chunk, index, row int) *aggregate {
	cells := c.Cells[row*c.Stride:]
	room := pack.Room(cells, w.slots)
	if room > longestCachedGroup {
		return t.lookUp(w, c, index, row)
	}
	packed := w.packed[:pack.Put(w.packed[:], 0, c.Data[:cap(c.Data)], cells, w.slots)]
	if w.cache == nil {
		w.cache = make([]cachedGroup, cachedGroups)
	}
	s := &w.cache[(maphash.Bytes(t.seed, packed)+uint64(index))%cachedGroups]
	if s.aggregate == nil || s.measure != index || string(s.packed) != string(packed) {
		*s = cachedGroup{append(s.packed[:0], packed...), index, t.lookUp(w, c, index, row)}
	}
	return s.aggregate
}

func (t totaller) lookUp(w *accumulator, c *table.Chunk, index, row int) *aggregate {
	w.names[0] = bridgeName(w.names[0], index)
	for i, slot := range w.slots {
		w.names[0] = w.names[0].Append(t.measures[index].by[i].KeyForm(&w.scratch, t.side, c.Cell(row, slot)))
	}
	return w.aggregate(w.names[0])
}
