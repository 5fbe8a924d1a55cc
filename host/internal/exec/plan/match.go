package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/tieout/tieout/host/internal/engine/match"
	"github.com/tieout/tieout/host/internal/input/shape"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/result"
	"github.com/tieout/tieout/host/internal/storage/spill"
)

// A matchPart reconciles sides that share no key.
type matchPart struct {
	plan   *Plan
	engine *match.Engine
	// ctx is the run's, for reading the other tables once the sides are bound.
	ctx context.Context
}

// addMatch adds the part that matches rows without a key.
func (p *Plan) addMatch(ctx context.Context) error {
	if p.Job.Match == nil {
		return nil
	}
	for _, pass := range p.Job.Match.Passes {
		for side, where := range pass.Where {
			if err := p.prepareFilter(ctx, side, where); err != nil {
				return fmt.Errorf("the pass %q: %w", cmp.Or(pass.Name, pass.Kind), err)
			}
		}
	}
	engine, err := match.New(p.Job.Match, p.Space)
	p.Parts = append(p.Parts, &matchPart{p, engine, ctx})
	return err
}

// prepareFilter checks a pass's expressions, and finds their lookups before any data is read.
func (p *Plan) prepareFilter(ctx context.Context, side int, where []string) error {
	folder := &p.Job.Sources[side].Shape.Folder
	program, err := shape.Parse(job.Shape{Where: where, Folder: *folder})
	if err != nil {
		return err
	}
	for _, location := range program.Lookups() {
		p.Job.Protected = append(p.Job.Protected, location)
		if _, err := FormatOf(ctx, p.Registry, job.Source{Location: location}); err != nil {
			return err
		}
	}
	if p.Job.Spark != nil {
		*folder, err = filepath.Abs(*folder)
	}
	return err
}

func (p *matchPart) Bind(side int, _ *table.Input) error {
	if side == job.Left {
		return nil
	}
	if err := p.bind(p.plan.Inputs); err != nil {
		return err
	}
	if err := p.readOthers(); err != nil || p.plan.Job.Spark != nil {
		return err
	}
	p.engine.Subscribe(job.Left)
	p.engine.Subscribe(job.Right)
	return nil
}

func (p *matchPart) bind(inputs [2]*table.Input) error {
	lookups := p.plan.newLookups()
	return p.engine.Bind(inputs, func(side int, where []string) (match.Filter, error) {
		predicate, err := shape.NewPredicate(p.ctx, inputs[side], where, p.plan.shapeEnv(side, lookups))
		return predicate.NewTester, err
	})
}

// readOthers gives the engine the open items of earlier periods, and the decisions.
func (p *matchPart) readOthers() error {
	spec := p.plan.Job.Match
	if spec.CarryForward != "" {
		if err := p.carryForward(spec.CarryForward); err != nil {
			return err
		}
	}
	for side, path := range spec.Open {
		carry := func(ctx context.Context, in *table.Input) error { return p.engine.CarryTable(ctx, side, in) }
		if err := p.read(p.plan.Job.SideName(side)+" open items", job.Source{Location: path}, carry, "amount"); err != nil {
			return err
		}
	}
	return p.read("decisions", job.Source{Location: spec.Decisions}, p.engine.Decide, "match", "item")
}

// read passes a source to use, unless it has no location.
func (p *matchPart) read(name string, src job.Source, use func(context.Context, *table.Input) error, expect ...string) error {
	if src.Location == "" {
		return nil
	}
	in, err := p.plan.OpenOther(p.ctx, name, src, expect...)
	if err != nil {
		return err
	}
	return errors.Join(use(p.ctx, in), in.Close())
}

func (p *matchPart) Complete(context.Context, int) error { return nil }

func (p *matchPart) Report(ctx context.Context, run *result.Run) (err error) {
	if run.Match, err = p.engine.Finish(ctx); err == nil {
		run.Add(run.Match.Tables, run.Match.Warnings, run.Match.Suspicions)
	}
	return err
}

func (p *matchPart) Broadcast() ([]byte, error) { return p.engine.Broadcast(p.ctx) }

func (p *matchPart) Receive(data []byte, sendsRows bool) error {
	return p.engine.Receive(data, sendsRows)
}

func (p *matchPart) Split(inputs [2]*table.Input, side int, to Exchange) (func(context.Context) error, error) {
	if err := p.bind(inputs); err != nil {
		return nil, err
	}
	return p.engine.SendRows(side, func(r spill.Record) error { return to.Shuffle(0, r) }), nil
}

func (p *matchPart) Reduce(inputs [2]*table.Input, keep Receiver) (Reducer, error) {
	return Reducer{
		Take:   func(_ int, r spill.Record) error { return p.engine.TakeRows(r) },
		Finish: func(ctx context.Context) error { return p.engine.Reduce(ctx, keep) },
	}, p.bind(inputs)
}

func (p *matchPart) Gather(channel int, r spill.Record) error { return p.engine.Gather(channel, r) }
