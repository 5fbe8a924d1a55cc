package exec

import (
	"context"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/tieout/tieout/host/internal/engine/summary"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/storage/memory"
	"github.com/tieout/tieout/sdk"
)

// planSummaries adds a part for each of the job's summaries.
func (r *run) planSummaries() error {
	if len(r.job.Summaries) == 0 {
		return nil
	}
	r.guard = memory.NewGuard()
	for _, spec := range r.job.Summaries {
		spec.Renamed = renamed(r.job.Rows, spec.Renamed)
		plan, err := summary.NewPlan(spec, r.Registry.Operations(), r.workers, r.guard)
		if err != nil {
			return err
		}
		part := &summaryPart{plan: plan, workers: r.workers}
		if r.job.Spark != nil {
			part.gathered = plan.Gather(r.space)
		}
		r.parts = append(r.parts, part)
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

// maxSummaryRecord is the longest record that memory allows. Reading one takes a buffer that grows
// by doubling, with room for an unescaped copy, on each side.
func (r *run) maxSummaryRecord() int64 { return max(r.guard.Room()/16, 1<<20) }

type summaryPart struct {
	plan     *summary.Plan
	workers  int
	header   []string // the left side's
	folds    [2]*summary.Fold
	gathered *summary.Gathering // nil unless the keys are folded on a cluster
}

func (p *summaryPart) bind(side int, in *table.Input) (err error) {
	if side == job.Left {
		p.header = in.Columns
	}
	p.folds[side], err = p.plan.Fold(side, in)
	return err
}

func (p *summaryPart) complete(ctx context.Context, side int) error {
	return p.folds[side].Complete(ctx)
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
