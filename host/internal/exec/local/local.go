// Package local carries out a plan in this process.
package local

import (
	"cmp"
	"context"

	"github.com/tieout/tieout/host/internal/exec/plan"
	"github.com/tieout/tieout/host/internal/input/location"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
)

// A Watcher is called as inputs start to be read, and its result when they are done.
type Watcher = func(inputs ...*table.Input) (stop func())

// Compute reads each side once for all of the plan's parts. The watcher may be nil.
func Compute(ctx context.Context, p *plan.Plan, watch Watcher) error {
	r := reader{p, watch}
	if p.Job.Command == job.Compare {
		return r.readInTurn(ctx)
	}
	if err := p.OpenBoth(ctx); err != nil {
		return err
	}
	return r.scan(ctx, job.Left, job.Right)
}

// ComputeOpened is Compute for a plan whose sides were opened before it had parts.
func ComputeOpened(ctx context.Context, p *plan.Plan) error {
	for side := range p.Inputs {
		if err := p.Bind(side); err != nil {
			return err
		}
	}
	return reader{Plan: p}.scan(ctx, job.Left, job.Right)
}

type reader struct {
	*plan.Plan
	watch Watcher
}

// readInTurn behaves as if the left side were read to its end before the right is opened.
func (r reader) readInTurn(ctx context.Context) error {
	if err := r.openAndBind(ctx, job.Left); err != nil {
		return err
	}
	overlap := location.IsRegular(r.Sources[job.Left].Location) && location.IsRegular(r.Sources[job.Right].Location)
	if !overlap {
		if err := r.scan(ctx, job.Left); err != nil {
			return err
		}
	}
	err := r.openAndBind(ctx, job.Right)
	switch {
	case err == nil && overlap:
		return r.scan(ctx, job.Left, job.Right)
	case err == nil:
		return r.scan(ctx, job.Right)
	case overlap:
		return cmp.Or(r.scan(ctx, job.Left), err)
	}
	return err
}

func (r reader) openAndBind(ctx context.Context, side int) error {
	if err := r.Open(ctx, side); err != nil {
		return err
	}
	return r.Bind(side)
}

func (r reader) scan(ctx context.Context, sides ...int) error {
	var inputs []*table.Input
	for _, side := range sides {
		inputs = append(inputs, r.Inputs[side])
	}
	if r.watch != nil {
		defer r.watch(inputs...)()
	}
	for i, err := range table.Scan(ctx, r.Workers, inputs...) {
		for _, part := range r.Parts {
			if err == nil {
				err = part.Complete(ctx, sides[i])
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
