package plan

import (
	"context"

	"github.com/tieout/tieout/host/internal/hint"
	"github.com/tieout/tieout/host/internal/result"
	"github.com/tieout/tieout/sdk"
)

// Result collects what the inputs and the parts found, once both sides are complete, and reaches
// the verdict.
func (p *Plan) Result(ctx context.Context) (*result.Run, error) {
	run := &result.Run{}
	for side := range p.Inputs {
		p.reportInput(side, run)
	}
	for _, part := range p.Parts {
		if err := part.Report(ctx, run); err != nil {
			return nil, err
		}
	}
	return run, run.Conclude(ctx, p.Job)
}

func (p *Plan) reportInput(side int, run *result.Run) {
	in := p.Inputs[side]
	run.Inputs[side] = sdk.Input{Side: in.Side, Location: in.Shown, Format: in.Format.Name, Bytes: in.Size(), Rows: in.Rows()}
	if in.Copied {
		run.Inputs[side].Bytes = 0
	}
	for _, warning := range in.Warnings() {
		run.Warnings = append(run.Warnings, hint.Say(warning))
	}
}
