package exec

import (
	"context"
	"errors"
	"runtime/debug"

	"github.com/tieout/tieout/host/internal/engine/bridge"
	"github.com/tieout/tieout/host/internal/engine/rowdiff"
	"github.com/tieout/tieout/host/internal/exec/spark"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/result/check"
	"github.com/tieout/tieout/host/internal/storage/spill"
	"github.com/tieout/tieout/sdk"
)

// A rowsPart is a job's row diff and the bridges that follow from it.
type rowsPart struct {
	diff    *rowdiff.Engine
	bridges *bridge.Engine // nil if the job has none
	checks  []job.Check
	inputs  [2]*table.Input
	gathers bool // the rows are read on a cluster
}

// planRows adds the part that matches rows, and holds the run to its memory budget.
func (r *run) planRows() (err error) {
	if r.job.Rows == nil {
		return nil
	}
	p := &rowsPart{checks: r.job.Checks, gathers: r.job.Spark != nil}
	if p.diff, err = rowdiff.New(r.job.Rows, r.space); err != nil {
		return err
	}
	if len(r.job.Bridges) > 0 {
		p.bridges = bridge.New(r.job.Bridges, p.diff, r.space)
	}
	r.rows, r.parts, r.workers = p, append([]part{p}, r.parts...), r.space.Workers()
	if len(r.job.Summaries) == 0 {
		// The limit keeps the heap in bounds, so a small one need not be collected so often.
		debug.SetMemoryLimit(r.space.HeapMemory())
		debug.SetGCPercent(400)
	}
	if r.job.Resources.TempDir != "" {
		_, err = r.space.Dir() // a folder that cannot be used should not come to light an hour in
	}
	return err
}

func (p *rowsPart) bind(side int, in *table.Input) error {
	if p.inputs[side] = in; side == job.Left {
		return nil
	}
	err := p.bindBoth(p.inputs)
	if err == nil && !p.gathers {
		p.diff.Subscribe()
	}
	return err
}

func (p *rowsPart) bindBoth(inputs [2]*table.Input) error {
	if err := p.diff.Bind(inputs); err != nil {
		return err
	}
	if err := check.Bind(p.checks, p.diff.Compared()); err != nil || p.bridges == nil {
		return err
	}
	return p.bridges.Bind(inputs)
}

func (p *rowsPart) complete(context.Context, int) error { return nil }

func (p *rowsPart) report(ctx context.Context, out *sdk.Output) error {
	if err := p.diff.Finish(ctx); err != nil {
		return err
	}
	if err := p.diff.Report(out); err != nil || p.bridges == nil {
		return err
	}
	if err := p.bridges.Finish(ctx); err != nil {
		return err
	}
	return p.bridges.Report(out)
}

// accountsChannel carries partial bridges. The channels below it are the diff's.
const accountsChannel = partChannels - 1

// bindStage binds both sides and has the bridges' accounts kept. Call finish when the stage is done.
func (p *rowsPart) bindStage(inputs [2]*table.Input, keep spark.Receiver) (finish func(context.Context) error, err error) {
	if p.bridges == nil {
		return func(context.Context) error { return nil }, p.bindBoth(inputs)
	}
	p.bridges.Accounts().Divert(func(r spill.Record) error { return keep(accountsChannel, r) })
	return p.bridges.Finish, p.bindBoth(inputs)
}

func (p *rowsPart) sender(inputs [2]*table.Input, _ int, shuffle, keep spark.Receiver) (func(context.Context) error, error) {
	finish, err := p.bindStage(inputs, keep)
	if err != nil {
		return nil, err
	}
	finishRows := p.diff.SendRows(func(r spill.Record) error { return shuffle(0, r) })
	return func(ctx context.Context) error { return errors.Join(finishRows(ctx), finish(ctx)) }, nil
}

func (p *rowsPart) reducer(inputs [2]*table.Input, keep spark.Receiver) (reducer, error) {
	finish, err := p.bindStage(inputs, keep)
	return reducer{
		take: func(_ int, r spill.Record) error { return p.diff.TakeRow(r) },
		finish: func(ctx context.Context) (*fault, error) {
			if err := p.diff.Reduce(ctx, keep); err != nil {
				return nil, err
			}
			return nil, finish(ctx)
		},
	}, err
}

func (p *rowsPart) gather(channel int, r spill.Record) error {
	if channel == accountsChannel {
		return p.bridges.Accounts().Take(r)
	}
	return p.diff.Gather(channel, r)
}
