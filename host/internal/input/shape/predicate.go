package shape

import (
	"context"
	"maps"
	"slices"

	"github.com/tieout/tieout/host/internal/input/shape/expr"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/sdk"
)

// A Predicate tests rows of an input that is already shaped.
type Predicate struct {
	in         *table.Input
	newBatch   func(columns []int) *expr.Batch
	conditions []*expr.Expr
	reads      []int
}

// NewPredicate compiles expressions that must all be true. Its errors name the side and the file.
func NewPredicate(ctx context.Context, in *table.Input, where []string, env Env) (*Predicate, error) {
	program, err := Parse(job.Shape{Where: where})
	if err != nil {
		return nil, in.Wrap(err)
	}
	scope, err := env.newScope(ctx, in)
	if err != nil {
		return nil, err
	}
	p, reads := &Predicate{in: in, newBatch: batchMaker(ctx, in)}, map[int]bool{}
	p.conditions, err = program.conditions(in, scope)
	for _, e := range p.conditions {
		maps.Copy(reads, e.Reads)
	}
	p.reads = slices.Sorted(maps.Keys(reads))
	return p, err
}

// NewTester returns a function, for one goroutine, that takes a cell for each of the input's Columns.
// Its error is an *sdk.InputError that has no record.
func (p *Predicate) NewTester() func(cells [][]byte) (bool, error) {
	b, kept := p.newBatch(p.reads), make([]int32, 0, 1)
	var row sdk.Batch
	return func(cells [][]byte) (bool, error) {
		row.Reset()
		for _, column := range p.reads {
			row.Append(cells[column])
		}
		rows := b.Load(row.Data, row.Cells, 1)
		for _, condition := range p.conditions {
			rows = condition.Filter(b, kept, rows)
		}
		if row.Data = b.Data; b.Fault.Err == nil {
			return len(rows) > 0, nil
		}
		located := &sdk.InputError{Err: b.Fault.Err}
		if b.Fault.Column >= 0 {
			located.Column = p.in.Columns[b.Fault.Column]
		}
		return false, located
	}
}
