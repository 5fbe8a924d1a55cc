package shape

import (
	"context"

	"github.com/tieout/tieout/host/internal/input/shape/expr"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/rule"
	"github.com/tieout/tieout/sdk"
)

// Env is what one side's expressions need from the job around them.
type Env struct {
	Side int
	// Rules give the side's notation and layout, and ColumnRules those of single columns.
	Rules       job.Rules
	ColumnRules map[string]job.Rules
	// Folder is where a lookup's relative path starts.
	Folder  string
	Lookups *Lookups
}

func (e Env) newScope(ctx context.Context, in *table.Input) (*expr.Scope, error) {
	plain, err := rule.New(job.Rules{TimeZone: e.Rules.TimeZone})
	if err != nil {
		return nil, err
	}
	common, err := rule.New(e.Rules)
	if err != nil {
		return nil, err
	}
	own := map[string]*rule.Rule{}
	for name, rules := range e.ColumnRules {
		if own[table.LooseName(name)], err = rule.New(rules); err != nil {
			return nil, err
		}
	}
	return expr.NewScope(in, expr.Settings{
		Plain: plain.Side(e.Side), NullTexts: e.Rules.NullTexts.All(),
		Reader: func(name string, field sdk.Field) *rule.Reader {
			r, has := own[table.LooseName(name)]
			if !has {
				r = common
			}
			return r.Typed(field, field).Side(e.Side)
		},
		Lookup: func(l expr.Lookup) (*expr.Mapping, error) {
			l.Location = resolve(l.Location, e.Folder)
			return e.Lookups.load(ctx, l, in)
		},
	}), nil
}

// batchMaker lets the texts derived from a block of rows take as much room as one record may.
func batchMaker(ctx context.Context, in *table.Input) func(columns []int) *expr.Batch {
	const least = 16 << 20
	return func(columns []int) *expr.Batch { return expr.NewBatch(ctx, columns, int(max(in.RecordLimit(), least))) }
}
