// Package match reconciles two tables that share no key. It pairs rows only where one reading
// fits, and accounts exactly for what is left.
//
// The scan sorts rows by their group. Each group is then loaded whole and matched by package pass,
// and what becomes of its rows is sorted back into input order.
package match

import (
	"cmp"
	"fmt"
	"sync"

	"github.com/tieout/tieout/host/internal/engine/match/pass"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/storage/spill"
	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/host/internal/value/rule"
)

// groupBits divides the groups into enough partitions to keep many workers busy.
const groupBits = 8

// The sorters of results, which are also a cluster's channels.
const (
	matchesSorter = iota
	openSorter    // and the next, for the right side
	_
	suggestionsSorter
	statementsSorter
	sorters
)

// An Engine is one match. Bind it, give it any earlier items and decisions, Subscribe it to the
// scan, and Finish it.
type Engine struct {
	spec  *job.Match
	space *spill.Space
	rule  *rule.Rule
	plan  pass.Plan
	// opening and closing are nil where they were not given.
	opening, closing [2]*decimal.Decimal

	sides [2]side
	prior prior
	// unsent holds the records of carried rows that a stage has yet to send.
	unsent []byte

	rows    *spill.Sorter
	results [sorters]*spill.Sorter
	// large is held by the one worker that may load more than its share.
	large sync.Mutex

	tally tally
}

// New returns the engine for a job's match.
func New(spec *job.Match, space *spill.Space) (e *Engine, err error) {
	e = &Engine{spec: spec, space: space, rows: space.NewSorter(groupBits, 1), plan: pass.Plan{Window: spec.Window}}
	for i := range e.results {
		e.results[i] = space.NewSorter(0, 2*sorters)
	}
	if e.rule, err = rule.New(spec.Rules); err != nil {
		return nil, err
	}
	number := func(name, text string) *decimal.Decimal {
		if text == "" {
			return nil
		}
		value, failure := decimal.Parse([]byte(text))
		if failure != nil && err == nil {
			err = fmt.Errorf("the %s %q: %w", name, text, failure)
		}
		return &value
	}
	tolerance := cmp.Or(spec.Tolerance, "0")
	e.plan.Tolerance = *number("tolerance", tolerance)
	for _, p := range spec.Passes {
		batched := len(p.Batch[job.Left])+len(p.Batch[job.Right]) > 0
		e.plan.Declared = append(e.plan.Declared, pass.Declared{
			Name: cmp.Or(p.Name, p.Kind), Kind: p.Kind, Window: p.Window, MaxRows: cmp.Or(p.MaxRows, job.DefaultMaxRows),
			Tolerance: *number("tolerance", cmp.Or(p.Tolerance, tolerance)),
			Keyed:     batched || len(p.By)+len(p.Where[job.Left])+len(p.Where[job.Right]) > 0, Batched: batched,
		})
	}
	for s := range e.sides {
		e.opening[s], e.closing[s] = number("opening balance", spec.Opening[s]), number("closing balance", spec.Closing[s])
	}
	return e, err
}

// Bind finds the match's columns in both sides.
func (e *Engine) Bind(inputs [2]*table.Input, compile Compiler) (err error) {
	for s, in := range inputs {
		if e.sides[s], err = newSide(in, s); err != nil {
			return err
		}
	}
	if err := e.bindColumns(compile); err != nil {
		return err
	}
	e.plan.Dated = e.sides[job.Left].date != absent && e.sides[job.Right].date != absent
	if e.prior.Sources == nil {
		for s, in := range inputs {
			e.prior.Sources = append(e.prior.Sources, in.Shown)
			e.prior.Layouts[s] = e.sides[s].layout()
		}
	}
	return nil
}

// passNames lists the passes by the numbers that records give them. The decisions come last.
func (e *Engine) passNames() []string { return append(e.plan.Names(), "decision") }
