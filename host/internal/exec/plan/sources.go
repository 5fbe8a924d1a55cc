package plan

import (
	"cmp"
	"context"
	"fmt"

	"github.com/tieout/tieout/host/internal/input/location"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/registry"
	"github.com/tieout/tieout/sdk"
)

// A sourceUser is a Part with needs of its own in how the sides are read.
type sourceUser interface{ prepareSource(*table.Spec) }

// resolveSources finds each side's format and options.
func (p *Plan) resolveSources(ctx context.Context) (err error) {
	lookups := p.newLookups()
	for side, src := range p.Job.Sources {
		spec := &p.Sources[side]
		if *spec, err = p.resolve(ctx, p.Job.SideName(side), src, p.Job.Evidence); err != nil {
			return err
		}
		if err := p.addSteps(ctx, side, lookups); err != nil {
			return err
		}
		spec.Pad = p.Job.Command != job.Compare || !src.IsStrict()
		spec.Inspect = p.Job.Command != job.Compare && (p.Job.Rows == nil || !p.Job.Rows.DropIn)
		// Summaries go by position, and so need no names.
		spec.Numbered = src.NoHeader && (len(p.Job.Summaries) == 0 || p.Job.Rows != nil || src.Shape.NamesColumns())
		if p.Job.Rows != nil {
			spec.Keep = func() location.Spool { return p.Space.NewFile() }
		}
		for _, part := range p.Parts {
			if user, ok := part.(sourceUser); ok {
				user.prepareSource(spec)
			}
		}
	}
	return registry.CheckShared(p.Sources[job.Left].Format, p.Sources[job.Right].Format, p.Job.Sources[job.Left].SharedOptions)
}

func (p *Plan) resolve(ctx context.Context, name string, src job.Source, digest bool) (table.Spec, error) {
	p.Registry.Conceal(src.Location)
	found, err := findSource(ctx, p.Registry, src, p.Job.Command != job.Compare)
	if err != nil {
		return table.Spec{}, fmt.Errorf("%s: %w", name, err)
	}
	options, err := p.Registry.FormatOptions(found.format, src.Options, src.SharedOptions)
	if err != nil {
		return table.Spec{}, fmt.Errorf("%s: %w", name, err)
	}
	spec := table.Spec{
		Side: name, Location: src.Location, Shown: p.Registry.Redact(src.Location),
		Store: found.store, Format: found.format, Options: options, Digest: digest,
		Header: !src.NoHeader && src.Shape.Names == nil, Names: src.Shape.Names, SkipFooter: src.Shape.SkipFooter, Pad: true,
		TempDir: p.Space.Dir, MaxRecord: p.Space.MaxRecord(),
	}
	if found.files != nil {
		spec.Files, spec.Open = found.files, p.opener(found.files, src.Shape, digest)
	}
	return spec, nil
}

// FormatOf returns the format in which a run would read a source.
func FormatOf(ctx context.Context, reg *registry.Registry, src job.Source) (sdk.Format, error) {
	found, err := findSource(ctx, reg, src, true)
	return found.format, err
}

// Open opens one side and reads its header.
func (p *Plan) Open(ctx context.Context, side int) (err error) {
	p.Inputs[side], err = table.Open(ctx, p.Sources[side])
	return err
}

// OpenBoth opens and binds the sides together, since one writer may feed two pipes in either order.
func (p *Plan) OpenBoth(ctx context.Context) error {
	rightCtx, abandonRight := context.WithCancel(ctx)
	p.release = abandonRight
	rightErr := make(chan error)
	go func() { rightErr <- p.Open(rightCtx, job.Right) }()
	err := p.Open(ctx, job.Left)
	if err == nil {
		err = p.Bind(job.Left)
	}
	if err != nil {
		abandonRight()
	}
	if err = cmp.Or(err, <-rightErr); err != nil {
		return err
	}
	return p.Bind(job.Right)
}

// OpenOther opens a source that is neither side, such as a lookup's, under a name for messages.
// Its header is sought by the expected names. The caller scans and closes it.
func (p *Plan) OpenOther(ctx context.Context, name string, src job.Source, expect ...string) (*table.Input, error) {
	spec, err := p.resolve(ctx, name, src, false)
	if err != nil {
		return nil, err
	}
	spec.Expect, spec.Inspect = expect, true
	return table.Open(ctx, spec)
}
