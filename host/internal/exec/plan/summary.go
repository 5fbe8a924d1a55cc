package plan

import (
	"context"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/tieout/tieout/host/internal/engine/summary"
	"github.com/tieout/tieout/host/internal/hint"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/result"
	"github.com/tieout/tieout/host/internal/storage/memory"
	"github.com/tieout/tieout/sdk"
)

// addSummaries adds a part for each of the job's summaries.
func (p *Plan) addSummaries(context.Context) error {
	if len(p.Job.Summaries) == 0 {
		return nil
	}
	guard := memory.NewGuard()
	for _, spec := range p.Job.Summaries {
		spec.Renamed = renamed(p.Job.Rows, spec.Renamed)
		plan, err := summary.NewPlan(spec, p.Registry.Operations(), p.Workers, guard)
		if err != nil {
			return err
		}
		part := &summaryPart{plan: plan, workers: p.Workers, guard: guard, job: p.Job}
		if p.Job.Spark != nil {
			part.gathered = plan.Gather(p.Space)
		}
		p.Parts = append(p.Parts, part)
	}
	return nil
}

// renamed adds the row diff's pairs of names to a summary's own.
func renamed(rows *job.Rows, own map[string]string) map[string]string {
	all := map[string]string{}
	if rows != nil {
		for _, pair := range slices.Concat(rows.Key, rows.Columns, rows.Renamed) {
			all[pair[job.Left]] = pair[job.Right]
		}
	}
	maps.Copy(all, own)
	return all
}

func (p *summaryPart) prepareSource(spec *table.Spec) {
	if spec.Advise = summary.AdviseProfile; p.job.Command == job.Compare {
		spec.Advise = summary.Advise
	}
	if p.job.Rows == nil {
		// Reading a record takes a buffer that grows by doubling, with room for an unescaped copy, on each side.
		spec.MaxRecord, spec.Reserve = max(p.guard.Room()/16, 1<<20), p.guard.Reserve
	}
}

type summaryPart struct {
	plan     *summary.Plan
	workers  int
	guard    *memory.Guard
	job      *job.Job
	header   []string // the left side's
	folds    [2]*summary.Fold
	gathered *summary.Gathering // nil unless the keys are folded on a cluster
}

func (p *summaryPart) Bind(side int, in *table.Input) (err error) {
	if side == job.Left {
		p.header = in.Columns
	}
	p.folds[side], err = p.plan.Fold(side, in)
	return err
}

func (p *summaryPart) Complete(ctx context.Context, side int) error {
	return p.folds[side].Complete(ctx)
}

func (p *summaryPart) Report(ctx context.Context, run *result.Run) error {
	out := &sdk.Output{}
	err := p.report(ctx, out)
	run.Summaries, run.Tables = append(run.Summaries, out.Summaries...), append(run.Tables, out.Tables...)
	for _, warning := range out.Warnings {
		run.Warnings = append(run.Warnings, hint.Say(warning))
	}
	return err
}

func (p *summaryPart) report(ctx context.Context, out *sdk.Output) error {
	if p.gathered != nil {
		return p.gathered.Report(ctx, p.header, out)
	}
	var sides [2]*summary.Side
	var sorting errgroup.Group
	sorting.SetLimit(p.workers)
	for side, fold := range p.folds {
		if p.plan.WarnOfKeys {
			out.Warnings = append(out.Warnings, fold.Warnings()...)
		}
		sorting.Go(func() (err error) {
			sides[side], err = fold.Sort(ctx)
			return err
		})
	}
	if err := sorting.Wait(); err != nil {
		return err
	}
	groups, err := p.plan.Join(sides[job.Left], sides[job.Right])
	if err != nil {
		return err
	}
	summary, table, err := p.plan.Report(ctx, groups, p.header)
	out.Summaries, out.Tables = append(out.Summaries, summary), append(out.Tables, table)
	return err
}
