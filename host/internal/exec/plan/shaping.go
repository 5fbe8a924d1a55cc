package plan

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/tieout/tieout/host/internal/input/shape"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
)

// addSteps parses one side's steps, and has its source apply them once it is open.
func (p *Plan) addSteps(ctx context.Context, side int, lookups *shape.Lookups) (err error) {
	spec, steps := &p.Sources[side], &p.Job.Sources[side].Shape
	program, err := shape.Parse(*steps)
	if err != nil {
		return fmt.Errorf("%s: %w", spec.Side, err)
	}
	spec.Expect = program.SourceNames(p.Job.Names(side))
	if !steps.NamesColumns() {
		return nil
	}
	for _, location := range program.Lookups() {
		// Resolving it now finds any plugin that it needs, which a cluster is then sent.
		if _, err := p.resolve(ctx, spec.Side+" lookup", job.Source{Location: location}, false); err != nil {
			return err
		}
		p.Job.Protected = append(p.Job.Protected, location)
	}
	if p.Job.Spark != nil {
		steps.Folder, err = filepath.Abs(steps.Folder)
	}
	spec.Shape = func(ctx context.Context, in *table.Input) (table.Steps, error) {
		return program.Bind(ctx, in, p.shapeEnv(side, lookups))
	}
	return err
}

// newLookups returns a loader of mappings that keeps to its share of the memory budget.
func (p *Plan) newLookups() *shape.Lookups {
	return &shape.Lookups{
		Memory: p.Space.Memory() / 8,
		Open: func(ctx context.Context, location string, expect ...string) (*table.Input, error) {
			return p.OpenOther(ctx, "lookup", job.Source{Location: location}, expect...)
		},
	}
}

// shapeEnv returns how one side's expressions read cells and find their lookups.
func (p *Plan) shapeEnv(side int, lookups *shape.Lookups) shape.Env {
	env := shape.Env{Side: side, Folder: p.Job.Sources[side].Shape.Folder, Lookups: lookups}
	if rows := p.Job.Rows; rows != nil {
		env.Rules, env.ColumnRules = rows.Rules, rows.ColumnRules
	} else if p.Job.Match != nil {
		env.Rules = p.Job.Match.Rules
	}
	return env
}
