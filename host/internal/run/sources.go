package run

import (
	"context"
	"fmt"
	"os"

	"github.com/tieout/tieout/host/internal/intake"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/source"
	"github.com/tieout/tieout/sdk"
)

// planSources resolves each side's format and options without reading any data.
func (r *run) planSources(ctx context.Context) error {
	for side, src := range r.job.Sources {
		format, err := r.formatOf(ctx, src)
		if err != nil {
			return fmt.Errorf("%s: %w", r.job.SideName(side), err)
		}
		options, err := r.Registry.FormatOptions(format, src.Options, src.SharedOptions)
		if err != nil {
			return fmt.Errorf("%s: %w", r.job.SideName(side), err)
		}
		r.sources[side] = intake.Spec{
			Side: r.job.SideName(side), Location: src.Location, Shown: r.Registry.Redact(src.Location),
			Format: format, Options: options, Header: !src.NoHeader, Expect: r.job.Names(side),
			Pad:     r.job.Command != job.Compare || format.Name != "csv" && format.Name != "text",
			TempDir: func() (string, error) { return os.TempDir(), nil },
		}
	}
	return nil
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

// read scans both sides at once where it can. The first error is the one that reading the left
// side to its end, and then the right, would meet.
func (r *run) read(ctx context.Context) error {
	if err := r.open(ctx, job.Left); err != nil {
		return err
	}
	if r.job.Command == job.Compare && !source.IsRegular(r.job.Sources[job.Right].Location) {
		// Even opening a pipe must wait, since one producer may feed both sides in turn.
		if err := r.scan(ctx, job.Left); err != nil {
			return err
		}
		if err := r.open(ctx, job.Right); err != nil {
			return err
		}
		return r.scan(ctx, job.Right)
	}
	openErr := r.open(ctx, job.Right)
	if openErr == nil {
		return r.scan(ctx, job.Left, job.Right)
	}
	if r.job.Command == job.Compare {
		if err := r.scan(ctx, job.Left); err != nil {
			return err
		}
	}
	return openErr
}

func (r *run) open(ctx context.Context, side int) (err error) {
	if r.inputs[side], err = intake.Open(ctx, r.sources[side]); err != nil {
		return err
	}
	for _, p := range r.parts {
		if err := p.bind(side, r.inputs[side]); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) scan(ctx context.Context, sides ...int) error {
	var inputs []*intake.Input
	for _, side := range sides {
		inputs = append(inputs, r.inputs[side])
	}
	if r.Watch != nil {
		defer r.Watch(inputs...)()
	}
	for i, err := range intake.Scan(ctx, r.workers, inputs...) {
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
