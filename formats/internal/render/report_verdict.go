package render

import (
	"cmp"
	"slices"

	"github.com/tieout/tieout/sdk"
)

func (b *builder) addVerdict() error {
	b.title = b.sentence(b.run.Title)
	different, err := differs(b.run)
	failed, checks := failedChecks(b.run), len(b.run.Checks)
	b.good = failed == 0 && (checks > 0 || !different)
	switch {
	case failed > 0:
		b.headline = say(failed, " of ", count(checks, "check"), " failed")
	case checks > 0:
		b.headline = say(checks, " of ", count(checks, "check"), " passed")
	case different:
		b.headline = say("Differences found")
	case b.run.Rows != nil && b.run.Rows.Sample.Requested > 0:
		b.headline = say("No differences in the sample")
	case b.run.Rows == nil && b.run.Bridges == nil && len(b.run.Summaries) == 0:
		b.headline = say("Nothing was compared")
	case b.run.Rows == nil:
		b.headline = say("No differences in the figures compared")
	default:
		b.headline = say("No differences")
	}
	if len(b.reasons) > b.names {
		b.reasons = append(b.reasons[:b.names], say("More follows below."))
	}
	return err
}

// conclude adds a sentence to the verdict.
func (b *builder) conclude(parts ...any) { b.reasons = append(b.reasons, say(parts...)) }

func (b *builder) addChecks() {
	checks := b.run.Checks
	if len(checks) == 0 {
		return
	}
	if len(checks) > b.listed {
		checks = slices.Clone(checks)
		slices.SortStableFunc(checks, func(x, y sdk.Check) int { return cmp.Compare(outcome(x).mark, outcome(y).mark) }) // failures first
		checks = checks[:b.listed]
	}
	all := b.section("Checks")
	g := grid{headings: headings("Result", "Check", "Found", "Allowed"), labels: 5}
	if b.standalone {
		g.headings = append(g.headings, headings("Measure")...)
	}
	var rows [][]cell
	for _, check := range checks {
		row := append([]cell{outcome(check)}, cells(b.sentence(check.Name), b.sentence(check.Value), b.sentence(check.Limit), b.sentence(check.Measure))...)
		rows = append(rows, row[:len(g.headings)])
	}
	b.grid(g, rows)
	omitBeyond(b, len(checks), len(b.run.Checks), "checks, failures first")
	for _, check := range checks {
		start := len(all.blocks)
		b.addOffenders(check)
		b.findings = append(b.findings, finding{"checks", b.sentence(check.Name), b.checkFailure(check), &section{say("Checks"), all.blocks[start:]}})
	}
}

func outcome(check sdk.Check) cell {
	if check.Passed {
		return cell{say("pass"), passMark}
	}
	return cell{say("FAIL"), failMark}
}

func (b *builder) checkFailure(check sdk.Check) phrase {
	if check.Passed {
		return nil
	}
	return say(b.sentence(check.Measure), " is ", b.sentence(check.Value), "; allowed: ", b.sentence(check.Limit))
}

func (b *builder) addOffenders(check sdk.Check) {
	if check.Passed || len(check.Offenders) == 0 {
		return
	}
	var rows [][]cell
	for _, offender := range first(check.Offenders, b.lines) {
		rows = append(rows, cells(b.list(offender.Key), b.sentence(offender.Detail)))
	}
	b.grid(grid{caption: say("Worst offenders: ", b.sentence(check.Name)), headings: headings("Key", "Detail"), labels: 2}, rows)
	omitBeyond(b, len(rows), max(check.OffenderCount, int64(len(check.Offenders))), "offenders")
}

func (b *builder) addInputs() {
	b.section("Inputs")
	var rows [][]cell
	for _, input := range b.run.Inputs {
		stored := ""
		if input.Bytes > 0 {
			stored = size(input.Bytes)
		}
		rows = append(rows, cells(input.Side, b.sentence(input.Location), b.sentence(input.Format), stored, input.Rows))
	}
	b.grid(grid{headings: headings("Side", "Source", "Format", "Size", "Rows"), labels: 3}, rows)
	if !b.standalone {
		return
	}
	warnings := first(b.run.Warnings, b.lines)
	for _, warning := range warnings {
		b.add(block{warning: say("Warning: ", b.sentence(warning))})
	}
	omitBeyond(b, len(warnings), len(b.run.Warnings), "warnings")
}

func (b *builder) addFiles() {
	if len(b.run.Files) == 0 {
		return
	}
	b.section("Result files")
	files := first(b.run.Files, b.lines)
	for _, file := range files {
		b.note(b.sentence(file.Path))
	}
	omitBeyond(b, len(files), len(b.run.Files), "files")
}
