package check

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/float80"
)

// A summary's table has these after its keys: presence and two of rank, then a block for each
// result that starts with before and after.
const controlColumns, blockColumns = 3, 6

// groups holds the change of each of a summary's groups against a check's limits.
type groups struct {
	job.Check
	limits       limits
	rows         [2]int64
	keys, before int // positions in the table

	measured             bool
	nearest              change // to the limits, or furthest beyond them
	nearestExcess        float80.Float
	breaches, unmeasured worst
	oneSided             int64
}

func judgeSummary(ctx context.Context, c job.Check, limits limits, out *sdk.Output) (outcome sdk.Check, err error) {
	at := slices.IndexFunc(out.Summaries, func(s sdk.Summary) bool { return s.Name == c.Summary })
	if at < 0 {
		return outcome, fmt.Errorf("unknown summary %q", c.Summary)
	}
	summary, result := out.Summaries[at], c.Result-1
	if result < 0 || result >= len(summary.Results) {
		return outcome, fmt.Errorf("summary %q has no result %d", c.Summary, c.Result)
	}
	g := &groups{Check: c, limits: limits, rows: [2]int64{out.Inputs[0].Rows, out.Inputs[1].Rows}, keys: summary.AllKeys.Keys}
	g.before = g.keys + controlColumns + blockColumns*result
	if err := walk(ctx, summary.AllKeys, g.judge); err != nil {
		return outcome, err
	}
	outcome = g.outcome()
	outcome.Measure = fmt.Sprintf("change of %s in %s", summary.Results[result], c.Summary)
	return outcome, nil
}

func walk(ctx context.Context, table sdk.Table, visit func(sdk.Record) error) (err error) {
	reader, err := table.Open(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, reader.Close()) }()
	for batch := new(sdk.Batch); ctx.Err() == nil; batch.Reset() {
		readErr := reader.Read(ctx, batch)
		for i := range batch.Rows {
			if err := visit(batch.Record(i)); err != nil {
				return err
			}
		}
		if errors.Is(readErr, io.EOF) {
			return nil
		}
		if readErr != nil {
			return readErr
		}
	}
	return ctx.Err()
}

func (g *groups) judge(row sdk.Record) error {
	if presence := string(row.Field(g.keys)); presence != "matched" {
		if side := "left"; presence == "added" && !g.AllowAdded || presence == "removed" && !g.AllowRemoved {
			if presence == "added" {
				side = "right"
			}
			g.oneSided++
			g.unmeasured.add(float80.Float{}, func() sdk.Offender { return g.offender(row, "only on the "+side) })
		}
		return nil
	}
	c, err := newChange(row.Field(g.before), row.Field(g.before+1), g.rows)
	if err != nil {
		return err
	}
	excess, measured, admitted := g.hold(c)
	if measured && (!g.measured || order(excess, g.nearestExcess) > 0) {
		g.measured, g.nearest, g.nearestExcess = true, c, excess
	}
	if !admitted {
		g.breaches.add(excess, func() sdk.Offender { return g.offender(row, c.spell(g.limits)+" ("+c.span()+")") })
	} else if why := c.unavailable(g.limits.hasPercent()); why != "" && !g.AllowUnavailable {
		g.unmeasured.add(float80.Float{}, func() sdk.Offender { return g.offender(row, why+" ("+c.span()+")") })
	}
	return nil
}

// hold returns a change's greatest excess over the limits that it is available for.
func (g *groups) hold(c change) (greatest float80.Float, measured, admitted bool) {
	admitted = true
	for _, l := range g.limits {
		if c.unavailable(l.percent) != "" {
			continue
		}
		excess, within := c.excess(l)
		if !measured || order(excess, greatest) > 0 {
			greatest = excess
		}
		measured, admitted = true, admitted && within
	}
	return greatest, measured, admitted
}

func (g *groups) offender(row sdk.Record, detail string) sdk.Offender {
	offender := sdk.Offender{Detail: detail}
	for i := range g.keys {
		offender.Key = append(offender.Key, string(row.Field(i)))
	}
	return offender
}

func (g *groups) outcome() sdk.Check {
	var findings []string
	if g.measured {
		findings = append(findings, g.nearest.spell(g.limits))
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
