package exec

import (
	"cmp"
	"context"
	"fmt"

	"github.com/tieout/tieout/host/internal/engine/summary"
	"github.com/tieout/tieout/host/internal/input/location"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/registry"
	"github.com/tieout/tieout/sdk"
)

// planSources resolves each side's format and options without reading any data.
func (r *run) planSources(ctx context.Context) error {
	for side, src := range r.job.Sources {
		r.Registry.Conceal(src.Location)
		format, err := r.formatOf(ctx, src)
		if err != nil {
			return fmt.Errorf("%s: %w", r.job.SideName(side), err)
		}
		options, err := r.Registry.FormatOptions(format, src.Options, src.SharedOptions)
		if err != nil {
			return fmt.Errorf("%s: %w", r.job.SideName(side), err)
		}
		r.sources[side] = table.Spec{
			Side: r.job.SideName(side), Location: src.Location, Shown: r.Registry.Redact(src.Location),
			Format: format, Options: options, Header: !src.NoHeader, Expect: r.job.Names(side),
			Pad:     r.job.Command != job.Compare || !src.IsStrict(),
			TempDir: r.space.Dir,
		}
		if r.job.Rows != nil {
			r.sources[side].Keep = func() location.Store { return r.space.NewFile() }
			r.sources[side].MaxRecord = r.space.MaxRecord()
		} else if r.guard != nil {
			r.sources[side].MaxRecord, r.sources[side].Reserve = r.maxSummaryRecord(), r.guard.Reserve
		}
		if r.job.Command == job.Compare {
			r.sources[side].Advise = summary.Advise
		} else if len(r.job.Summaries) > 0 {
			r.sources[side].Advise = summary.AdviseProfile
		}
	}
	return registry.CheckShared(r.sources[job.Left].Format, r.sources[job.Right].Format, r.job.Sources[job.Left].SharedOptions)
}

func (r *run) formatOf(ctx context.Context, src job.Source) (sdk.Format, error) {
	if src.Format != "" {
		return r.Registry.Format(ctx, src.Format)
	}
	if format, found, err := r.Registry.FormatFor(ctx, src.Location); found || err != nil {
		return format, err
	}
	return r.Registry.Format(ctx, "delimited")
}

// read opens and scans both sides, at once where it can.
func (r *run) read(ctx context.Context) error {
	if r.job.Spark != nil {
		return r.spread(ctx)
	}
	if r.job.Command == job.Compare {
		return r.readInTurn(ctx)
	}
	if err := r.openBoth(ctx); err != nil {
		return err
	}
	return r.scan(ctx, job.Left, job.Right)
}

// readInTurn behaves as if the left side were read to its end before the right is opened.
func (r *run) readInTurn(ctx context.Context) error {
	if err := r.open(ctx, job.Left); err != nil {
		return err
	}
	overlap := location.IsRegular(r.sources[job.Left].Location) && location.IsRegular(r.sources[job.Right].Location)
	if !overlap {
		if err := r.scan(ctx, job.Left); err != nil {
			return err
		}
	}
	err := r.open(ctx, job.Right)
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

// openBoth opens the sides together, since one writer may feed two pipes in either order.
func (r *run) openBoth(ctx context.Context) error {
	rightCtx, abandonRight := context.WithCancel(ctx)
	r.release = abandonRight
	rightErr := make(chan error)
	go func() {
		var err error
		r.inputs[job.Right], err = table.Open(rightCtx, r.sources[job.Right])
		rightErr <- err
	}()
	err := r.open(ctx, job.Left)
	if err != nil {
		abandonRight()
	}
	if err = cmp.Or(err, <-rightErr); err != nil {
		return err
	}
	return r.bind(job.Right)
}

func (r *run) open(ctx context.Context, side int) (err error) {
	if r.inputs[side], err = table.Open(ctx, r.sources[side]); err != nil {
		return err
	}
	return r.bind(side)
}

func (r *run) bind(side int) error {
	for _, p := range r.parts {
		if err := p.bind(side, r.inputs[side]); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) scan(ctx context.Context, sides ...int) error {
	var inputs []*table.Input
	for _, side := range sides {
		inputs = append(inputs, r.inputs[side])
	}
	if r.Watch != nil {
		defer r.Watch(inputs...)()
	}
	for i, err := range table.Scan(ctx, r.workers, inputs...) {
		for _, p := range r.parts {
			if err == nil {
				err = p.complete(ctx, sides[i])
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
