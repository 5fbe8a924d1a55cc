package rowdiff

import (
	"slices"

	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/value/number"
	"github.com/tieout/tieout/host/internal/value/text"
	"github.com/tieout/tieout/sdk"
)

// An inspector tallies what takes a look at every row of one side, matched or not.
type inspector struct {
	*Engine
	side int
	// unnamed has the unpaired columns without a name, which are no difference if they hold nothing.
	unnamed []int
	// measures is set if the cells' lengths cannot be found later.
	measures bool
}

func (e *Engine) inspectScan() {
	unpaired, _ := e.pairing.uncompared(e.layout)
	for side := range e.inputs {
		i := &inspector{Engine: e, side: side, measures: !e.measuresLater(side)}
		i.unnamed = slices.DeleteFunc(unpaired[side], func(position int) bool { return !e.isUnnamed(side, position) })
		needed := e.keys
		if i.measures {
			needed = len(e.columns)
		}
		e.subscribe(side, i, append(e.positions(side, needed), i.unnamed...))
	}
}

func (e *Engine) isUnnamed(side, position int) bool {
	return !e.spec.ExactNames && table.LooseName(e.inputs[side].Columns[position]) == ""
}

func (i *inspector) Consume(c *table.Chunk) error {
	if c.Len() == 0 {
		return nil
	}
	w, in := i.worker(c.Worker), i.inputs[i.side]
	t := &w.tally.Sides[i.side]
	t.Rows += int64(c.Len())
	if !i.wholeRows {
		t.BlankKeys += i.countBlankKeys(c)
	}
	for _, position := range i.unnamed {
		for row, slot := 0, in.Slot(position); row < c.Len() && !t.Filled[position]; row++ {
			if !isBlankAt(c, row, slot) {
				t.Filled[position] = true
			}
		}
	}
	for column := i.keys; column < i.compared && i.measures; column++ {
		w.measure(i.side, column, c, in.Slot(i.stored[i.side][column]))
	}
	return i.checkAmounts(&w.amounts, c)
}

func isBlank(cell []byte) bool { return len(text.Trim(cell)) == 0 }

func (i *inspector) countBlankKeys(c *table.Chunk) (count int64) {
	in, key := i.inputs[i.side], i.stored[i.side][:i.keys]
	first, row := in.Slot(key[0]), 0
	if len(c.Vectors) == 0 {
		row = countVisible(c.Data[:cap(c.Data)], c.Cells[first:], c.Stride)
	} else if slices.ContainsFunc(key, func(position int) bool { return neverBlank(&c.Vectors[in.Slot(position)]) }) {
		return 0
	}
	for ; row < c.Len(); row++ {
		if isBlankAt(c, row, first) && !slices.ContainsFunc(key, func(position int) bool { return !isBlankAt(c, row, in.Slot(position)) }) {
			count++
		}
	}
	return count
}

// countVisiblePortable counts cells[0], cells[stride] and so on, until one is empty or starts with
// a byte that may be white space.
func countVisiblePortable(data []byte, cells []sdk.Span, stride int) (count int) {
	for at := 0; at < len(cells) && cells[at].Len > 0 && int8(data[cells[at].Off]) > ' '; at += stride {
		count++
	}
	return count
}

// checkAmounts fails at the first cell that cannot be summed, while its line is still known.
func (i *inspector) checkAmounts(buffer *[]sdk.Packed, c *table.Chunk) (err error) {
	rows := len(c.Rows)
	for _, sum := range i.sums {
		position, reader := sum.source.Position[i.side], sum.source.rule.Side(i.side)
		slot := i.inputs[i.side].Slot(position)
		*buffer = slices.Grow((*buffer)[:0], rows)[:rows]
		number.PlainDecimals(*buffer, c.Data[:cap(c.Data)], c.Cells[slot:], c.Stride, reader.DecimalMark())
		for row, plain := range *buffer {
			if plain.Tag() <= sdk.MaxScale {
				continue
			}
			if _, failure := reader.Amount(c.Cell(row, slot)); failure != nil {
				rows, err = row, c.Fail(row, position, failure)
				break
			}
		}
	}
	return err
}
