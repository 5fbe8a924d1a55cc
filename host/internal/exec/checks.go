package exec

import (
	"context"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/result/check"
	"github.com/tieout/tieout/sdk"
)

// reportChecks judges what the parts have reported.
func (r *run) reportChecks(ctx context.Context, out *sdk.Output) (err error) {
	if r.job.Command == job.Run {
		for i, summary := range out.Summaries {
			if out.Summaries[i].Differs, err = check.Differs(ctx, summary, out.Inputs); err != nil {
				return err
			}
		}
	}
	if len(r.job.Checks) > 0 {
		out.Checks, err = check.Evaluate(ctx, r.job.Checks, out)
		out.Tables = append(out.Tables, check.Table(out.Checks))
	}
	return err
}
