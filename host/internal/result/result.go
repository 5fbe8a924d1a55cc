// Package result holds what a run found, and reaches its one verdict.
package result

import (
	"context"
	"iter"
	"strings"

	"github.com/tieout/tieout/host/internal/hint"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/result/check"
	"github.com/tieout/tieout/sdk"
)

// A Run is the results of all of a job's parts.
type Run struct {
	Inputs    [2]sdk.Input
	Rows      *sdk.RowDiff
	Bridges   iter.Seq2[*sdk.Bridge, error]
	Summaries []sdk.Summary
	// Tables are for result files and sinks.
	Tables     []sdk.Table
	Warnings   []hint.Message
	Suspicions []sdk.Suspicion

	// Conclude sets the rest.
	Checks  []sdk.Check
	Verdict sdk.Verdict
	// Untied reports a verdict that the job wants in the exit status.
	Untied bool
}

// Conclude evaluates the job's checks and reaches the verdict.
func (r *Run) Conclude(ctx context.Context, j *job.Job) (err error) {
	differs := r.Rows != nil && r.Rows.Differs
	for i, summary := range r.Summaries {
		if j.Command == job.Run {
			if r.Summaries[i].Differs, err = check.Differs(ctx, summary, r.Inputs); err != nil {
				return err
			}
		}
		differs = differs || r.Summaries[i].Differs
	}
	if r.Bridges != nil {
		for b, err := range r.Bridges {
			if err != nil {
				return err
			}
			differs = differs || strings.ContainsAny(b.Increases+b.Decreases, "123456789")
		}
	}
	r.Checks, err = check.Evaluate(ctx, j.Checks, &sdk.Output{Inputs: r.Inputs, Rows: r.Rows, Summaries: r.Summaries})
	r.Verdict = sdk.Verdict{Differs: differs, Passed: len(r.Checks) > 0 || !differs}
	for _, c := range r.Checks {
		r.Verdict.Passed = r.Verdict.Passed && c.Passed
	}
	r.Untied = !r.Verdict.Passed && len(r.Checks) > 0 || j.ExitCode && differs
	return err
}
