package plan

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tieout/tieout/host/internal/hint"
	"github.com/tieout/tieout/host/internal/result"
	"github.com/tieout/tieout/sdk"
)

// reportInputs says how each side was read, and what its steps left out.
func (p *Plan) reportInputs(ctx context.Context, run *result.Run) (err error) {
	remaining, emptied := int64(0), false
	for side, in := range p.Inputs {
		src, report := &p.Job.Sources[side], &run.Inputs[side]
		*report = sdk.Input{Side: in.Side, Location: in.Shown, Format: in.Format.Name, Rows: in.Rows(), LeftOut: in.LeftOut(), Steps: p.steps(side)}
		if src.NoHeader && in.Numbered && src.Shape.Names == nil {
			report.Steps = slices.Insert(report.Steps, 0, sdk.Setting{Name: "no-header"})
		}
		if !in.Copied {
			report.Bytes = in.Size()
		}
		if in.Files != nil {
			report.Files = in.Files.Count()
		}
		if report.SHA256, err = in.SHA256(ctx); err != nil {
			return err
		}
		for _, warning := range in.Warnings() {
			run.Warnings = append(run.Warnings, hint.Say(warning))
		}
		if remaining += report.Rows - report.LeftOut; report.Rows > 0 && report.LeftOut == report.Rows {
			emptied = emptied || in.Filters()
			run.Warnings = append(run.Warnings, hint.Say(fmt.Sprintf("%s: every row was left out (%d in all)", in.Name(), report.Rows)))
		}
	}
	if emptied && remaining == 0 {
		return errors.New("the filter leaves no row on either side, so there is nothing to compare; text in a filter must match in its letter case and padding")
	}
	return nil
}

// steps returns a side's steps without the secrets that a lookup's location may hold.
func (p *Plan) steps(side int) []sdk.Setting {
	steps := p.Job.Sources[side].Shape.Steps()
	for i := range steps {
		steps[i].Value = p.Registry.Redact(steps[i].Value)
	}
	return steps
}
