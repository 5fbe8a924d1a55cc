package report

import (
	"slices"

	"github.com/tieout/tieout/formats/internal/render/phrase"
	"github.com/tieout/tieout/sdk"
)

func (b *builder) addChecks() {
	checks := b.run.Checks
	if len(checks) == 0 {
		return
	}
	if len(checks) > b.Listed {
		failed := slices.DeleteFunc(slices.Clone(checks), func(c sdk.Check) bool { return c.Passed })
		passed := slices.DeleteFunc(slices.Clone(checks), func(c sdk.Check) bool { return !c.Passed })
		checks = append(failed, passed...)[:b.Listed]
	}
	all := b.section("Checks")
	g := Grid{Headings: headings("Result", "Check", "Found", "Allowed"), Labels: 5}
	if b.Standalone {
		g.Headings = append(g.Headings, headings("Measure")...)
	}
	var lines [][]Cell
	for _, check := range checks {
		line := append(outcome(check), cells(b.message(check.Name), b.message(check.Value), b.message(check.Limit), b.message(check.Measure))...)
		lines = append(lines, line[:len(g.Headings)])
	}
	b.grid(g.with(lines))
	omitBeyond(b, len(checks), len(b.run.Checks), "checks, failures first")
	for _, check := range checks {
		start := len(all.Blocks)
		b.addOffenders(check)
		b.Tests = append(b.Tests, Test{
			Suite: "checks", Name: b.message(check.Name), Failure: b.checkFailure(check), Detail: &Section{Blocks: all.Blocks[start:]},
		})
	}
}

func outcome(check sdk.Check) []Cell {
	if check.Passed {
		return styled(Pass, "pass")
	}
	return styled(Fail, "FAIL")
}

func (b *builder) checkFailure(check sdk.Check) phrase.Phrase {
	if check.Passed {
		return nil
	}
	return phrase.Of(b.message(check.Measure), " is ", b.message(check.Value), "; allowed: ", b.message(check.Limit))
}

func (b *builder) addOffenders(check sdk.Check) {
	if check.Passed || len(check.Offenders) == 0 {
		return
	}
	var lines [][]Cell
	for _, offender := range first(check.Offenders, b.Lines) {
		lines = append(lines, cells(b.list(offender.Key), b.message(offender.Detail)))
	}
	b.grid(Grid{Caption: phrase.Of("Worst offenders: ", b.message(check.Name)), Headings: headings("Key", "Detail"), Labels: 2}.withoutEmptyColumns(lines))
	omitBeyond(b, len(lines), max(check.OffenderCount, int64(len(check.Offenders))), "offenders")
}
