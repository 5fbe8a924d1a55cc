// Package bridge accounts for the change in a column's total, term by term, in exact decimals.
//
// The totals come from the scan and the terms from the row diff, so that a bridge closing is a
// check on both. Where the diff sums rows, only it knows the totals too.
package bridge

import (
	"context"
	"hash/maphash"

	"github.com/tieout/tieout/host/internal/engine/rowdiff"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/storage/spill"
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
	shown    []string
	workers  []accumulator
	partials *spill.Sorter
}

// A measure is one summed column under one grouping.
type measure struct {
	spec     int
	top      int
	sum      column
	by       []column
	grouping int // of the matches that it takes
}

type column struct {
	rowdiff.Column
	cell int // in a rowdiff.Match
}

// New returns the engine for the given bridges over the rows that a diff matches.
func New(specs []job.Bridge, rows *rowdiff.Engine, space *spill.Space) *Engine {
	e := &Engine{specs: specs, seed: maphash.MakeSeed(), rows: rows, space: space, partials: space.NewSorter(0, 8), workers: make([]accumulator, space.Workers())}
	for worker := range e.workers {
		e.workers[worker] = accumulator{out: e.partials.Writer(worker), limit: space.WorkerMemory() / 4, open: map[string]*aggregate{}}
	}
	return e
}

// Bind finds the bridges' columns and subscribes to them.
func (e *Engine) Bind(inputs [2]*table.Input) error {
	e.inputs, e.shown = inputs, e.rows.ShownNames()
	for i, spec := range e.specs {
		sums, err := e.carry(spec.Sum, rowdiff.AsAmount)
		if err != nil {
			return err
		}
		by, err := e.carry(spec.By, rowdiff.AsGroup)
		if err != nil {
			return err
		}
		var cells []int
		for _, c := range by {
			cells = append(cells, c.cell)
		}
		for _, sum := range sums {
			e.measures = append(e.measures, measure{spec: i, top: spec.Top, sum: sum, by: by, grouping: e.rows.Grouping(cells)})
		}
	}
	e.rows.Observe(e.observe)
	for side, in := range inputs {
		var positions []int
		for _, m := range e.measures {
			for _, c := range append([]column{m.sum}, m.by...) {
				positions = append(positions, c.Position[side])
			}
		}
		in.Subscribe(totaller{e, side}, positions...)
	}
	return nil
}

func (e *Engine) carry(names []job.Pair, use rowdiff.Use) (columns []column, err error) {
	for _, name := range names {
		c, err := e.rows.Locate(name)
		if err != nil {
			return nil, err
		}
		columns = append(columns, column{c, e.rows.Carry(c, use)})
	}
	return columns, nil
}

// Partials returns the sorter of partial bridges. On a cluster, every stage sends its own to the
// engine that reports.
func (e *Engine) Partials() *spill.Sorter { return e.partials }

// Flush completes the partial bridges.
func (e *Engine) Flush(ctx context.Context) error {
	err := spill.Each(ctx, len(e.workers), len(e.workers), func(_, worker int) error { return e.workers[worker].flush() })
	if err != nil {
		return err
	}
	return spill.Seal(ctx, e.partials)
}

func (m *measure) groupNames() []string {
	names := make([]string, len(m.by))
	for i, by := range m.by {
		names[i] = by.Name[job.Left]
	}
	return names
}
