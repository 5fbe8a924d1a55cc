// Package check judges a finished run by a profile's pass or fail rules.
package check

import (
	"context"
	"fmt"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/sdk"
)

// Bind fails for a check on a column that is not among those compared, which is known as soon as
// the headers are.
func Bind(checks []job.Check, compared []job.Pair) error {
	for _, c := range checks {
		if c.Column == "" {
			continue
		}
		if _, err := FindColumn(c.Column, compared); err != nil {
			return fmt.Errorf("check %q: %w", c.Name, err)
		}
	}
	return nil
}

// Evaluate returns the outcome of each check. Its memory does not grow with the output.
func Evaluate(ctx context.Context, checks []job.Check, out *sdk.Output) ([]sdk.Check, error) {
	var outcomes []sdk.Check
	for _, c := range checks {
		outcome, err := evaluate(ctx, c, out)
		if err != nil {
			return nil, fmt.Errorf("check %q: %w", c.Name, err)
		}
		outcomes = append(outcomes, outcome)
	}
	return outcomes, nil
}

func evaluate(ctx context.Context, c job.Check, out *sdk.Output) (outcome sdk.Check, err error) {
	limits, err := parseLimits(c)
	if err != nil {
		return outcome, err
	}
	if c.Summary != "" {
		outcome, err = judgeSummary(ctx, c, limits, out)
	} else {
		outcome, err = judgeRows(ctx, c, limits, out.Rows)
	}
	outcome.Name, outcome.Limit = c.Name, limits.String()
	return outcome, err
}
