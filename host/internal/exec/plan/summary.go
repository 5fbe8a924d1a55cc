package plan

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/tieout/tieout/host/internal/engine/summary"
	"github.com/tieout/tieout/host/internal/hint"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/result"
	"github.com/tieout/tieout/host/internal/storage/memory"
	"github.com/tieout/tieout/host/internal/storage/spill"
)

// addSummaries adds a part for each of the job's summaries.
func (p *Plan) addSummaries(context.Context) error {
	if len(p.Job.Summaries) == 0 {
		return nil
	}
	guard := memory.NewGuard()
	inProfile := p.Job.Command != job.Compare
	if inProfile && p.Job.Resources.Memory > 0 {
		guard.Cap(p.Space.Memory())
	}
	for _, spec := range p.Job.Summaries {
		spec.Renamed = renamed(p.Job.Rows, spec.Renamed)
		planned, err := summary.NewPlan(spec, p.Registry.Operations(), p.Workers, guard)
		if err != nil {
			return err
		}
		planned.Exact, planned.Rows = inProfile, p.Job.Rows
		part := &summaryPart{run: p, plan: planned, guard: guard}
		if inProfile || p.Job.Spark != nil {
			part.gathering = planned.Gather(p.Space)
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

type summaryPart struct {
	run    *Plan
	plan   *summary.Plan
	guard  *memory.Guard
	header []string // the left side's
	folds  [2]*summary.Fold
	// gathering is nil for a local compare, whose keys all stay in memory.
	gathering *summary.Gathering
}

func (p *summaryPart) prepareSource(spec *table.Spec) {
	if p.run.Job.Rows == nil {
		// Reading a record takes a buffer that grows by doubling, with room for an unescaped copy, on each side.
		spec.MaxRecord, spec.Reserve = max(p.guard.Room()/16, 1<<20), p.guard.Reserve
	}
}

func (p *summaryPart) Bind(side int, in *table.Input) (err error) {
	if side == job.Left {
		p.header = in.Labels()
	}
	if p.folds[side], err = p.plan.Fold(side, in); err == nil && p.plan.Exact {
		folds := int64(2 * len(p.run.Job.Summaries))
		p.folds[side].Limit(p.run.Space, p.run.Space.Memory()/8/folds)
	}
	return err
}

func (p *summaryPart) Complete(ctx context.Context, side int) error {
	if p.gathering != nil {
		return p.folds[side].Drain(ctx, p.gathering.Take)
	}
	return p.folds[side].Complete(ctx)
}

func (p *summaryPart) Report(ctx context.Context, run *result.Run) error {
	finish := p.joinInMemory
	if p.gathering != nil {
		finish = p.gathering.Result
	}
	r, err := finish(ctx, p.header)
	if err != nil {
		return err
	}
	run.Summaries, run.Tables = append(run.Summaries, r), append(run.Tables, r.Full)
	for _, warning := range r.Warnings {
		run.Warnings = append(run.Warnings, hint.Say(warning))
	}
	return nil
}

func (p *summaryPart) joinInMemory(ctx context.Context, header []string) (*summary.Result, error) {
	var warnings []string
	if p.plan.WarnOfKeys {
		warnings = append(p.folds[job.Left].Warnings(), p.folds[job.Right].Warnings()...)
	}
	groups, err := p.plan.Join(ctx, p.folds)
	if err != nil {
		return nil, err
	}
	r, err := p.plan.Report(ctx, groups, header)
	r.Warnings = warnings
	return r, err
}

// Split sends a side's rows on the channel of that side.
func (p *summaryPart) Split(inputs [2]*table.Input, side int, to Exchange) (func(context.Context) error, error) {
	err := p.plan.Partition(side, inputs[side], func(r spill.Record) error { return to.Route(side, r) })
	return func(context.Context) error { return nil }, err
}

func (p *summaryPart) Reduce(inputs [2]*table.Input, keep Receiver) (Reducer, error) {
	var replays []*table.Replay
	for side, in := range inputs {
		if in == nil {
			break
		}
		if err := p.Bind(side, in); err != nil {
			return Reducer{}, err
		}
		replays = append(replays, in.Replay())
	}
	take := func(side int, r spill.Record) error {
		replays[side].Add(int64(r.Lo), r.Data)
		return nil
	}
	finish := func(ctx context.Context) error {
		for side, replay := range replays {
			if err := replay.Flush(); err != nil {
				return &DataError{Side: side, Err: err}
			}
			err := p.folds[side].Drain(ctx, keep)
			if failed, ok := errors.AsType[*summary.KeyError](err); ok {
				return &DataError{Side: side, Completing: true, Record: failed.First, Err: err}
			} else if err != nil {
				return err
			}
		}
		return nil
	}
	return Reducer{Take: take, Finish: finish, FindsFaults: true}, nil
}

func (p *summaryPart) Gather(channel int, r spill.Record) error { return p.gathering.Take(channel, r) }
