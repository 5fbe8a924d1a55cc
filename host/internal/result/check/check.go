// Package check holds a finished run against a profile's pass or fail rules.
package check

import (
	"context"
	"fmt"

	"github.com/tieout/tieout/host/internal/engine/bridge"
	"github.com/tieout/tieout/host/internal/engine/match"
	"github.com/tieout/tieout/host/internal/engine/summary"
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

// Subjects are the results that checks can bound. Those that a run lacks are nil.
type Subjects struct {
	Rows       *sdk.RowDiff
	Bridges    *bridge.Result
	Summaries  []*summary.Result
	Match      *match.Result
	Suspicions []sdk.Suspicion
}

// Evaluate returns the outcome of each check. Its memory does not grow with the output.
func Evaluate(ctx context.Context, checks []job.Check, s *Subjects) ([]sdk.Check, error) {
	var outcomes []sdk.Check
	for _, c := range checks {
		outcome, err := evaluate(ctx, c, s)
		if err != nil {
			return nil, fmt.Errorf("check %q: %w", c.Name, err)
		}
		outcomes = append(outcomes, outcome)
	}
	return outcomes, nil
}

func evaluate(ctx context.Context, c job.Check, s *Subjects) (outcome sdk.Check, err error) {
	limits, err := parseLimits(c)
	if err != nil {
		return outcome, err
	}
	switch {
	case c.Bridge != "":
		outcome, err = evaluateBridge(ctx, c, limits, s.Bridges)
	case c.Summary != "":
		outcome, err = evaluateSummary(ctx, c, limits, s.Summaries)
	default:
		outcome, err = evaluateCount(ctx, c, limits, s)
	}
	outcome.Name, outcome.Limit = c.Name, limits.String()
	return outcome, err
}
