package shape

import (
	"context"
	"maps"
	"slices"

	"github.com/tieout/tieout/host/internal/input/shape/expr"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/sdk"
)

// steps are a Program bound to one input.
type steps struct {
	in        *table.Input
	newBatch  func(columns []int) *expr.Batch
	names     []string
	filled    []int
	nullTexts []string
	derived   map[int]*expr.Expr
	filters   []*expr.Expr
}

// Bind resolves the program's names in an input's header, and loads its lookups.
func (p *Program) Bind(ctx context.Context, in *table.Input, env Env) (table.Steps, error) {
	binder, err := in.Binder(false)
	if err != nil {
		return nil, err
	}
	scope, err := env.newScope(ctx, in)
	if err != nil {
		return nil, err
	}
	s := &steps{in: in, newBatch: batchMaker(ctx, in), names: slices.Clone(in.Columns), nullTexts: scope.NullTexts, derived: map[int]*expr.Expr{}}
	for _, name := range p.fillDown {
		column, err := binder.Find(name)
		if err != nil {
			return nil, err
		}
		s.filled = append(s.filled, column)
	}
	for _, a := range p.derive {
		column, e, err := scope.Derive(a.name, a.value)
		if err != nil {
			return nil, in.Wrap(inStep("derive", err))
		}
		if s.derived[column] = e; column == len(s.names) {
			s.names = append(s.names, a.name.Text)
		}
	}
	s.filters, err = p.conditions(in, scope)
	return s, err
}

func (p *Program) conditions(in *table.Input, scope *expr.Scope) (conditions []*expr.Expr, err error) {
	for _, tree := range p.where {
		e, err := scope.Condition(tree)
		if err != nil {
			return nil, in.Wrap(inStep("where", err))
		}
		conditions = append(conditions, e)
	}
	return conditions, nil
}

func (s *steps) Columns() ([]string, map[int]sdk.Field) {
	fields := map[int]sdk.Field{}
	for column, e := range s.derived {
		fields[column] = e.Field()
	}
	return s.names, fields
}

func (s *steps) Filters() bool { return len(s.filters) > 0 }
func (s *steps) Ordered() bool { return len(s.filled) > 0 }

func (s *steps) Project(columns []int, filter bool) table.Projection {
	p := &projection{steps: s, columns: columns}
	reads := map[int]bool{}
	if filter {
		p.conditions = s.filters
	}
	for _, e := range p.conditions {
		maps.Copy(reads, e.Reads)
	}
	for _, column := range columns {
		if e := s.derived[column]; e != nil {
			maps.Copy(reads, e.Reads)
		} else {
			reads[column] = true
		}
	}
	p.reads = slices.Sorted(maps.Keys(reads))
	p.filler = newFiller(s, p.reads)
	p.planCopies()
	return table.Projection{Reads: p.reads, NewTransform: func() func(*table.Chunk) error {
		return (&transform{projection: p, batch: s.newBatch(p.reads)}).apply
	}}
}
