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

// A totaller sums all the rows of one side.
type totaller struct {
	*Engine
	side int
}

func (t totaller) Consume(c *table.Chunk) (err error) {
	l, rows := &t.ledgers[c.Worker], len(c.Rows)
	if rows == 0 {
		return nil
	}
	for i := range t.measures {
		// Later measures look only at earlier rows, so that the first bad cell is the one reported.
		if done, failure := t.total(l, c, i, rows); failure != nil {
			rows, err = done, failure
		}
	}
	if err != nil {
		return err
	}
	return l.makeRoom()
}

func (t totaller) total(l *ledger, c *table.Chunk, index, rows int) (done int, err error) {
	m, in := &t.measures[index], t.inputs[t.side]
	l.slots = l.slots[:0]
	for _, by := range m.by {
		l.slots = append(l.slots, in.Slot(by.Position[t.side]))
	}
	slot, rule := in.Slot(m.sum.Position[t.side]), m.sum.Rule()
	l.amounts = slices.Grow(l.amounts[:0], rows)[:rows]
	number.PlainDecimals(l.amounts, c.Data[:cap(c.Data)], c.Cells[slot:], c.Stride, rule.DecimalMark(t.side))
	var a *account
	for row, plain := range l.amounts {
		if a == nil || len(m.by) > 0 {
			a = t.accountOf(l, c, index, row)
		}
		amount := decimal.New(plain.Payload(), int(plain.Tag()))
		if plain.Tag() > sdk.MaxScale {
			var blank bool
			if amount, blank, err = rule.Amount(t.side, c.Cell(row, slot)); err != nil {
				return row, c.Fail(row, m.sum.Position[t.side], err)
			} else if blank {
				a.blanks[t.side]++
			}
		}
		a.terms[before+term(t.side)].add(amount)
	}
	return rows, nil
}

// A shortcut leads from a group as it was spelled to its account, past the rules and the ledger.
type shortcut struct {
	spelled []byte
	measure int
	account *account
}

const (
	shortcuts       = 1 << 12
	longestShortcut = 128
)

func (t totaller) accountOf(l *ledger, c *table.Chunk, index, row int) *account {
	cells := c.Cells[row*c.Stride:]
	room := pack.Room(cells, l.slots)
	if room > longestShortcut {
		return t.lookUp(l, c, index, row)
	}
	spelled := l.spelled[:pack.Put(l.spelled[:], 0, c.Data[:cap(c.Data)], cells, l.slots)]
	s := &l.shortcuts[(maphash.Bytes(t.seed, spelled)+uint64(index))%shortcuts]
	if s.account == nil || s.measure != index || string(s.spelled) != string(spelled) {
		*s = shortcut{append(s.spelled[:0], spelled...), index, t.lookUp(l, c, index, row)}
	}
	return s.account
}

func (t totaller) lookUp(l *ledger, c *table.Chunk, index, row int) *account {
	l.names[0] = accountName(l.names[0], index)
	for i, slot := range l.slots {
		l.names[0] = l.names[0].Append(t.measures[index].by[i].Rule().Key(&l.scratch, c.Cell(row, slot)))
	}
	return l.account(l.names[0])
}
