package run

import (
	"context"
	"runtime/debug"

	"github.com/tieout/tieout/host/internal/check"
	"github.com/tieout/tieout/host/internal/diff"
	"github.com/tieout/tieout/host/internal/explain"
	"github.com/tieout/tieout/host/internal/intake"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/sdk"
)

// A rowsPart is a job's row diff and the bridges that follow from it.
type rowsPart struct {
	diff    *diff.Engine
	bridges *explain.Engine // nil if the job has none
	checks  []job.Check
	inputs  [2]*intake.Input
}

// planRows adds the part that matches rows, and holds the run to its memory budget.
func (r *run) planRows() (err error) {
	if r.job.Rows == nil {
		return nil
	}
	p := &rowsPart{checks: r.job.Checks}
	if p.diff, err = diff.New(r.job.Rows, r.space); err != nil {
		return err
	}
	if len(r.job.Bridges) > 0 {
		p.bridges = explain.New(r.job.Bridges, p.diff, r.space)
	}
	r.parts, r.workers = append([]part{p}, r.parts...), r.space.Workers()
	if len(r.job.Summaries) == 0 {
		debug.SetMemoryLimit(r.space.HeapMemory())
	}
	if r.job.Resources.TempDir != "" {
		_, err = r.space.Dir() // a folder that cannot be used should not come to light an hour in
	}
	return err
}

func (p *rowsPart) bind(side int, in *intake.Input) error {
	if p.inputs[side] = in; side == job.Left {
		return nil
	}
	if err := p.diff.Bind(p.inputs); err != nil {
		return err
	}
	if err := check.Bind(p.checks, p.diff.Compared()); err != nil {
		return err
	}
	if p.bridges != nil {
		if err := p.bridges.Bind(p.inputs); err != nil {
			return err
		}
	}
	p.diff.Subscribe()
	return nil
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
