package collection

import (
	"context"
	"errors"

	"github.com/tieout/tieout/host/internal/exec/local"
	"github.com/tieout/tieout/host/internal/exec/plan"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/result"
	"github.com/tieout/tieout/host/internal/storage/spill"
)

// compare runs one pair's job in a part of the space, and closes that.
func (p *Plan) compare(ctx context.Context, tables pair, space *spill.Space) (t result.Table) {
	t.Names = tables.names
	if tables.names[job.Left] != "" && tables.names[job.Right] != "" {
		t.Err = p.comparePair(ctx, tables, space, &t)
	}
	if t.Err = errors.Join(t.Err, space.Close()); t.Err != nil {
		t.Run, t.Schema = nil, nil
	}
	return t
}

func (p *Plan) comparePair(ctx context.Context, tables pair, space *spill.Space, t *result.Table) (err error) {
	one, err := p.planPair(ctx, tables, space)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, one.Close()) }()
	if err := one.OpenBoth(ctx); err != nil {
		return err
	}
	one.Job.Rows = p.fitRows(tables, one.Inputs)
	if err := one.AddParts(ctx); err != nil {
		return err
	}
	if err := local.ComputeOpened(ctx, one); err != nil {
		return err
	}
	if t.Run, err = one.Result(ctx); err != nil {
		return err
	}
	t.OwnChecks = tables.own != nil && (len(tables.own.Checks) > 0 || tables.own.ExitCode)
	t.Schema = schemaChanges(one.Inputs, t.Run.Rows.Paired)
	return t.Run.Rows.Archive(ctx)
}

// planPair resolves the sources of one pair's job. Its parts wait for the headers.
func (p *Plan) planPair(ctx context.Context, tables pair, space *spill.Space) (*plan.Plan, error) {
	j := *p.job
	j.Pins, j.ExitCode, j.Protected = nil, false, nil
	j.Rows = new(*j.Rows)
	j.Rows.Key = nil // it is only a fallback, so the header need not hold it
	for at := range j.Sources {
		j.Sources[at] = p.sides[at].source(tables.names[at])
	}
	if own := tables.own; own != nil {
		j.Checks, j.ExitCode = append(j.Checks[:len(j.Checks):len(j.Checks)], own.Checks...), own.ExitCode
		for at := range j.Sources {
			j.Sources[at].Shape, j.Sources[at].NoHeader = own.Shapes[at], own.NoHeader[at]
		}
		if own.HasKey {
			j.Rows.Key = own.Rows.Key
		}
	}
	one, err := plan.OfSources(ctx, &j, p.registry, space)
	if err != nil {
		return nil, err
	}
	for at, s := range p.sides {
		s.redirect(&one.Sources[at], tables.names[at])
	}
	return one, nil
}
