// Package bridge accounts for the change in a column's total, term by term, in exact decimals.
//
// The totals come from the scan and the terms from the row diff, so that a bridge closing is a
// check on both.
package bridge

import (
	"context"
	"encoding/binary"
	"errors"
	"hash/maphash"

	"github.com/tieout/tieout/host/internal/engine/rowdiff"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/storage/spill"
	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/sdk"
)

// An Engine builds a job's bridges. Call Bind before the diff subscribes, and Finish after the
// diff has finished.
type Engine struct {
	specs  []job.Bridge
	rows   *rowdiff.Engine
	space  *spill.Space
	inputs [2]*table.Input

	seed     maphash.Seed
	measures []measure
	ledgers  []ledger      // by worker
	accounts *spill.Sorter // partial accounts, by measure and group
}

// A measure is one summed column under one grouping.
type measure struct {
	spec int
	top  int
	sum  column
	by   []column
}

type column struct {
	rowdiff.Column
	cell int // in a rowdiff.Match
}

// New returns the engine for the given bridges over the rows that a diff matches.
func New(specs []job.Bridge, rows *rowdiff.Engine, space *spill.Space) *Engine {
	e := &Engine{specs: specs, seed: maphash.MakeSeed(), rows: rows, space: space, accounts: space.NewSorter(0, 8), ledgers: make([]ledger, space.Workers())}
	for worker := range e.ledgers {
		e.ledgers[worker] = ledger{out: e.accounts.Writer(worker), limit: space.WorkerMemory() / 4, open: map[string]*account{}}
	}
	return e
}

// Bind finds the bridges' columns and subscribes to them.
func (e *Engine) Bind(inputs [2]*table.Input) error {
	e.inputs = inputs
	var positions [2][]int
	locate := func(names []job.Pair) (columns []column, err error) {
		for _, name := range names {
			c, err := e.rows.Locate(name)
			if err != nil {
				return nil, err
			}
			columns = append(columns, column{c, e.rows.Carry(c)})
			for side := range positions {
				positions[side] = append(positions[side], c.Position[side])
			}
		}
		return columns, nil
	}
	for i, spec := range e.specs {
		sums, err := locate(spec.Sum)
		if err != nil {
			return err
		}
		by, err := locate(spec.By)
		if err != nil {
			return err
		}
		for _, sum := range sums {
			e.measures = append(e.measures, measure{spec: i, top: spec.Top, sum: sum, by: by})
		}
	}
	for side, in := range inputs {
		in.Subscribe(totaller{e, side}, positions[side]...)
	}
	e.rows.Observe(e.observe)
	return nil
}

// Finish closes the accounts.
func (e *Engine) Finish(ctx context.Context) error {
	err := spill.Each(ctx, len(e.ledgers), len(e.ledgers), func(_, worker int) error { return e.ledgers[worker].flush() })
	if err != nil {
		return err
	}
	return spill.Seal(ctx, e.accounts)
}

// An account's name is its measure's number and then its group as an sdk.Key, so that names sort
// in report order.
const measureBytes = 4

func accountName(dst []byte, measure int) sdk.Key {
	return binary.BigEndian.AppendUint32(dst[:0], uint32(measure))
}

// observe posts one row, or one pair, to every measure.
func (e *Engine) observe(worker int, match *rowdiff.Match) error {
	l := &e.ledgers[worker]
	for i := range e.measures {
		if err := e.post(l, i, match); err != nil {
			return err
		}
	}
	return l.makeRoom()
}

func (e *Engine) post(l *ledger, index int, match *rowdiff.Match) error {
	m := &e.measures[index]
	var c contribution
	for side, cells := range match.Cells {
		if !match.Has(side) {
			continue
		}
		l.names[side] = accountName(l.names[side], index)
		for _, by := range m.by {
			l.names[side] = l.names[side].Append(by.Rule().Key(&l.scratch, cells[by.cell]))
		}
		amount, blank, err := m.sum.Rule().Amount(side, cells[m.sum.cell])
		if err != nil {
			return errors.Join(errUnbalanced, err) // the scan read this very cell
		}
		c.rows[side], c.amounts[side], c.stated[side] = rowdiff.RowNumber(match.Row[side]), amount, !blank
	}
	enter := func(side int, t term, amount decimal.Decimal) {
		c.term, c.amount = t, amount
		l.post(l.account(l.names[side]), c, m.top, func() []string { return e.rows.Key(match) })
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
		if string(l.names[job.Left]) != string(l.names[job.Right]) {
			enter(job.Left, moved, out)
			enter(job.Right, moved, in)
		} else if change := in.Add(out); !change.IsZero() {
			enter(job.Left, changed, change)
		}
	}
	return nil
}

// Accounts returns the sorter of partial accounts. On a cluster, every stage sends its own to the
// engine that reports.
func (e *Engine) Accounts() *spill.Sorter { return e.accounts }
