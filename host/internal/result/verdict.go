package result

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout/tieout/host/internal/hint"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/result/check"
	"github.com/tieout/tieout/sdk"
)

// Conclude evaluates the job's checks and reaches the verdict, which nothing else derives.
func (r *Run) Conclude(ctx context.Context) (err error) {
	j := r.Job
	r.Suspicions = slices.DeleteFunc(r.Suspicions, func(s sdk.Suspicion) bool { return slices.Contains(j.Dismissed, s.Kind) })
	shareFixes(r.Suspicions)
	if r.Collection == nil {
		subjects := &check.Subjects{Rows: r.RowDiff(), Bridges: r.Bridges, Summaries: r.Summaries, Match: r.Match, Suspicions: r.Suspicions}
		if r.Checks, err = check.Evaluate(ctx, j.Checks, subjects); err != nil {
			return err
		}
	}
	differing, inProfile := r.differingParts(), j.Command == job.Run
	if inProfile && j.ExitCode {
		r.Checks = append(r.Checks, sdk.Check{
			Name: "no differences", Passed: differing == nil,
			Measure: "parts that differ", Value: cmp.Or(strings.Join(differing, ", "), "none"), Limit: "none",
		})
	}
	r.Verdict = sdk.Verdict{Differs: differing != nil, Passed: r.passed(differing != nil)}
	decisive := len(r.Checks) > 0 || j.ExitCode || inProfile && r.Collection != nil
	if r.Untied = decisive && !r.Verdict.Passed; inProfile && !decisive && j.Tables == nil {
		r.Warnings = append(r.Warnings, hint.Say("the profile has no checks, so it ends with status 0 whatever differs; add a [[check]], or ",
			sdk.Setting{Name: "exit-code"}))
	}
	return nil
}

func (r *Run) passed(differs bool) bool {
	if len(r.Checks) == 0 && r.Collection == nil {
		return !differs
	}
	return !slices.ContainsFunc(r.Checks, func(c sdk.Check) bool { return !c.Passed }) &&
		!slices.ContainsFunc(r.Collection, func(t Table) bool { return t.Failed() })
}

// differingParts names the parts that found a difference.
func (r *Run) differingParts() (parts []string) {
	if rows := r.RowDiff(); rows != nil && rows.Differs {
		c := rows.Counts
		if c.OnlyInLeft+c.OnlyInRight+c.DifferentRows+c.DuplicateKeysLeft+c.DuplicateKeysRight > 0 {
			parts = append(parts, "rows")
		}
		if parts == nil || len(rows.OnlyLeftColumns)+len(rows.OnlyRightColumns) > 0 {
			parts = append(parts, "columns")
		}
	}
	for _, s := range r.Summaries {
		if s.Differs {
			parts = append(parts, fmt.Sprintf("summary %q", s.Name))
		}
	}
	if r.Bridges != nil && r.Bridges.Differs {
		parts = append(parts, "bridges")
	}
	if r.Match != nil && r.Match.Match.Differs {
		parts = append(parts, "the match")
	}
	if slices.ContainsFunc(r.Collection, func(t Table) bool { return t.Status() != sdk.TableEqual }) {
		parts = append(parts, "tables")
	}
	return parts
}

// shareFixes makes one setting for both sides of those that the two would each be advised.
func shareFixes(suspicions []sdk.Suspicion) {
	var fixes [][]sdk.Setting
	for _, s := range suspicions {
		fixes = append(fixes, s.Fix)
	}
	alike := func(a, b sdk.Setting) bool {
		return a.Side != b.Side && a.Name == b.Name && a.Value == b.Value && a.Option == b.Option && a.Column == b.Column
	}
	for i, fix := range fixes {
		if slices.ContainsFunc(fixes, func(other []sdk.Setting) bool { return slices.EqualFunc(fix, other, alike) }) {
			suspicions[i].Fix = slices.Clone(fix)
			for j := range fix {
				suspicions[i].Fix[j].Side = ""
			}
		}
	}
}
