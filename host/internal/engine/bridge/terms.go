package bridge

import (
	"errors"

	"github.com/tieout/tieout/host/internal/engine/rowdiff"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/host/internal/value/rule"
)

// observe adds one row, or one pair, to the terms of every measure.
func (e *Engine) observe(worker int, match *rowdiff.Match) error {
	w := &e.workers[worker]
	for i := range e.measures {
		if e.measures[i].grouping != match.Grouping {
			continue
		}
		if err := e.post(w, i, match); err != nil {
			return err
		}
	}
	return w.makeRoom()
}

func (e *Engine) post(w *accumulator, index int, match *rowdiff.Match) error {
	m := &e.measures[index]
	var c contribution
	for side, cells := range match.Cells {
		if !match.Has(side) {
			continue
		}
		w.names[side] = bridgeName(w.names[side], index)
		for i := range m.by {
			w.names[side] = w.names[side].Append(m.by[i].KeyForm(&w.scratch, side, cells[m.by[i].cell]))
		}
		amount, err := e.rows.Amount(match, side, m.sum.cell)
		if err != nil {
			return errors.Join(errUnbalanced, err) // the scan read this very cell
		}
		if e.rows.Sums() {
			w.aggregate(w.names[side]).addToTotal(side, amount)
		}
		c.rows[side], c.amounts[side], c.stated[side] = e.rows.RowNumber(side, match.Row[side]), amount.Value, !amount.Blank
	}
	enter := func(side int, t term, amount decimal.Decimal) *aggregate {
		c.term, c.amount = t, amount
		a := w.aggregate(w.names[side])
		if a.add(t, amount) && a.mayList(amount, m.top) {
			w.list(a, c, append(e.rows.Key(match), e.rows.Shown(match)...), m.top)
		}
		return a
	}
	out, in := c.amounts[job.Left].Neg(), c.amounts[job.Right]
	switch match.Kind {
	case rowdiff.OnlyLeft:
		enter(job.Left, removed, out)
	case rowdiff.OnlyRight:
		enter(job.Right, added, in)
	case rowdiff.DuplicateLeft:
		enter(job.Left, duplicates, out)
	case rowdiff.DuplicateRight:
		enter(job.Right, duplicates, in)
	default:
		if string(w.names[job.Left]) != string(w.names[job.Right]) {
			enter(job.Left, moved, out)
			enter(job.Right, moved, in)
		} else if change := in.Add(out); !change.IsZero() {
			enter(job.Left, changed, change).noteNoise(c.amounts)
		}
	}
	return nil
}

// noteNoise counts a change that is only the noise of a float, for the side with the longer amount.
func (a *aggregate) noteNoise(amounts [2]decimal.Decimal) {
	switch left, right := amounts[job.Left], amounts[job.Right]; {
	case !rule.IsFloatNoise(left, right):
	case left.Trim().Scale() > right.Trim().Scale():
		a.noise[job.Left]++
	default:
		a.noise[job.Right]++
	}
}
