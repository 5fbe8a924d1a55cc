package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout/tieout/host/internal/engine/summary"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/float80"
)

// groups holds the change in each group of a summary or a bridge against a check's limits.
type groups struct {
	limits limits

	measured             bool
	nearest              change // to the limits, or furthest beyond them
	nearestExcess        float80.Float
	breaches, unmeasured worst
	oneSided             int64
}

func evaluateSummary(ctx context.Context, c job.Check, limits limits, summaries []*summary.Result) (outcome sdk.Check, err error) {
	at := slices.IndexFunc(summaries, func(s *summary.Result) bool { return s.Name == c.Summary })
	if at < 0 {
		return outcome, fmt.Errorf("unknown summary %q", c.Summary)
	}
	s, result := summaries[at], c.Result-1
	if result < 0 || result >= len(s.Results) {
		return outcome, fmt.Errorf("summary %q has no result %d", c.Summary, c.Result)
	}
	g := &groups{limits: limits}
	for group, err := range s.Changes(result) {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return outcome, err
		}
		g.addGroup(c, group)
	}
	outcome = g.outcome()
	outcome.Measure = fmt.Sprintf("change of %s in %s", s.Results[result], c.Summary)
	return outcome, nil
}

func (g *groups) addGroup(check job.Check, group *summary.Change) {
	unmeasured := func(detail string) {
		g.unmeasured.add(float80.Float{}, func() sdk.Offender { return sdk.Offender{Key: group.Key, Detail: detail} })
	}
	switch {
	case !group.Has[job.Left] && !check.AllowAdded:
		g.oneSided++
		unmeasured("only on the right")
	case !group.Has[job.Right] && !check.AllowRemoved:
		g.oneSided++
		unmeasured("only on the left")
	case group.Has[job.Left] && group.Has[job.Right]:
		c := changeOf(group)
		available := slices.DeleteFunc(slices.Clone(g.limits), func(l limit) bool { return c.unavailable(l.percent) != "" })
		if g.hold(c, available, group.Key, c.span) && len(available) < len(g.limits) && !check.AllowUnavailable {
			unmeasured(c.unavailable(g.limits.hasPercent()) + " (" + c.span() + ")")
		}
	}
}

// hold measures one group's change against some of the limits, and reports whether they admit it.
func (g *groups) hold(c change, limits limits, key []string, background func() string) (admitted bool) {
	var greatest float80.Float
	admitted = true
	for i, l := range limits {
		excess, within := c.excess(l)
		if i == 0 || order(excess, greatest) > 0 {
			greatest = excess
		}
		admitted = admitted && within
	}
	if len(limits) > 0 && (!g.measured || order(greatest, g.nearestExcess) > 0) {
		g.measured, g.nearest, g.nearestExcess = true, c, greatest
	}
	if !admitted {
		g.breaches.add(greatest, func() sdk.Offender {
			return sdk.Offender{Key: slices.Clone(key), Detail: c.describe(g.limits) + " (" + background() + ")"}
		})
	}
	return admitted
}

func (g *groups) outcome() sdk.Check {
	var findings []string
	if g.measured {
		findings = append(findings, g.nearest.describe(g.limits))
	}
	if g.oneSided > 0 {
		findings = append(findings, fmt.Sprintf("%d on one side only", g.oneSided))
	}
	if unavailable := g.unmeasured.count - g.oneSided; unavailable > 0 {
		findings = append(findings, fmt.Sprintf("%d unavailable", unavailable))
	}
	if findings == nil {
		findings = []string{"no group to measure"}
	}
	// Neither kind of offender crowds out the other.
	breaches, unmeasured := g.breaches.offenders, g.unmeasured.offenders
	breaches = breaches[:min(len(breaches), maxOffenders-min(len(unmeasured), maxOffenders/2))]
	unmeasured = unmeasured[:min(len(unmeasured), maxOffenders-len(breaches))]
	count := g.breaches.count + g.unmeasured.count
	return sdk.Check{Passed: count == 0, Value: strings.Join(findings, ", "), Offenders: slices.Concat(breaches, unmeasured), OffenderCount: count}
}
