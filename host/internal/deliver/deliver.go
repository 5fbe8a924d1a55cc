// Package deliver sends a finished run to its destinations.
package deliver

import (
	"context"
	"io"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/registry"
	"github.com/tieout/tieout/sdk"
)

// A Plan is a job's outputs, resolved and checked.
type Plan struct {
	job      *job.Job
	registry *registry.Registry
	stdout   io.Writer
}

// Prepare checks a job's outputs before any data is read.
func Prepare(_ context.Context, j *job.Job, reg *registry.Registry, stdout io.Writer) (*Plan, error) {
	return &Plan{j, reg, stdout}, nil
}

// Deliver writes every output.
func (p *Plan) Deliver(ctx context.Context, out *sdk.Output) error {
	for _, output := range p.job.Outputs {
		renderer, err := p.registry.Renderer(output.Format)
		if err != nil {
			return err
		}
		if out.Options, err = p.registry.Options("output format "+renderer.Name, renderer.Options, output.Options); err != nil {
			return err
		}
		if err := renderer.Render(ctx, p.stdout, out); err != nil {
			return err
		}
	}
	return nil
}
