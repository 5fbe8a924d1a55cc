package plan

import (
	"context"
	"errors"
	"slices"

	"github.com/tieout/tieout/host/internal/engine/bridge"
	"github.com/tieout/tieout/host/internal/engine/rowdiff"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/result"
	"github.com/tieout/tieout/host/internal/result/check"
	"github.com/tieout/tieout/host/internal/storage/spill"
)

// A rowsPart is a job's row diff and the bridges that follow from it.
type rowsPart struct {
	diff    *rowdiff.Engine
	bridges *bridge.Engine // nil if the job has none
	checks  []job.Check
	inputs  [2]*table.Input
	gathers bool // the rows are read on a cluster
}

// addRows adds the part that matches rows by key.
func (p *Plan) addRows(context.Context) (err error) {
	if p.Job.Rows == nil {
		return nil
	}
	spec := *p.Job.Rows
	spec.Layout.KeepCells = slices.ContainsFunc(p.Job.Outputs, func(o job.Output) bool { return o.Format == "html" })
	shapes := [2]job.Shape{p.Job.Sources[job.Left].Shape, p.Job.Sources[job.Right].Shape}
	part := &rowsPart{checks: p.Job.Checks, gathers: p.Job.Spark != nil}
	if part.diff, err = rowdiff.New(&spec, shapes, p.Space); err != nil {
		return err
	}
	if len(p.Job.Bridges) > 0 {
		part.bridges = bridge.New(p.Job.Bridges, part.diff, p.Space)
	}
	p.Parts = append(p.Parts, part)
	return nil
}

func (p *rowsPart) Bind(side int, in *table.Input) error {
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

func (p *rowsPart) Complete(context.Context, int) error { return nil }

func (p *rowsPart) Report(ctx context.Context, run *result.Run) (err error) {
	if run.Rows, err = p.diff.Finish(ctx); err != nil {
		return err
	}
	for side, dropped := range run.Rows.Dropped {
		run.Inputs[side].LeftOut += dropped
	}
	if run.Add(run.Rows.Tables, run.Rows.Warnings, run.Rows.Suspicions); p.bridges == nil {
		return nil
	}
	if run.Bridges, err = p.bridges.Finish(ctx); err == nil {
		run.Add(run.Bridges.Tables, run.Bridges.Warnings, run.Bridges.Suspicions)
	}
	return err
}

// partialsChannel carries partial bridges. The channels below it are the diff's.
const partialsChannel = Channels - 1

// bindStage binds both sides and has the partial bridges kept. Call finish when the stage is done.
func (p *rowsPart) bindStage(inputs [2]*table.Input, keep Receiver) (finish func(context.Context) error, err error) {
	if p.bridges == nil {
		return func(context.Context) error { return nil }, p.bindBoth(inputs)
	}
	p.bridges.Partials().Divert(func(r spill.Record) error { return keep(partialsChannel, r) })
	return p.bridges.Flush, p.bindBoth(inputs)
}

func (p *rowsPart) Split(inputs [2]*table.Input, _ int, to Exchange) (func(context.Context) error, error) {
	finish, err := p.bindStage(inputs, to.Keep)
	if err != nil {
		return nil, err
	}
	finishRows := p.diff.SendRows(func(r spill.Record) error { return to.Shuffle(0, r) }, to.Keep)
	return func(ctx context.Context) error { return errors.Join(finishRows(ctx), finish(ctx)) }, nil
}

func (p *rowsPart) Reduce(inputs [2]*table.Input, keep Receiver) (Reducer, error) {
	finish, err := p.bindStage(inputs, keep)
	return Reducer{
		Take: func(_ int, r spill.Record) error { return p.diff.TakeRow(r) },
		Finish: func(ctx context.Context) error {
			if err := p.diff.Reduce(ctx, keep); err != nil {
				return err
			}
			return finish(ctx)
		},
	}, err
}

func (p *rowsPart) Gather(channel int, r spill.Record) error {
	if channel == partialsChannel {
		return p.bridges.Partials().Take(r)
	}
	return p.diff.Gather(channel, r)
}

func (p *rowsPart) Sampled() bool { return p.diff.Sampled() }

func (p *rowsPart) SendSampleKeys(inputs [2]*table.Input, send func(spill.Record) error) (func(context.Context) error, error) {
	if err := p.diff.Bind(inputs); err != nil {
		return nil, err
	}
	return p.diff.SendSampleKeys(send), nil
}

func (p *rowsPart) TakeSampleKey(r spill.Record) error       { return p.diff.TakeSampleKey(r) }
func (p *rowsPart) Draw(ctx context.Context) (Sample, error) { return p.diff.Draw(ctx) }
func (p *rowsPart) Share(seed uint64, sample Sample)         { p.diff.Share(seed, sample) }
