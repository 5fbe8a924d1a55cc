package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tieout/tieout/formats/internal/render/phrase"
	"github.com/tieout/tieout/sdk"
)

func (b *builder) addCounts(d *sdk.RowDiff) {
	if len(d.Key) > 0 {
		b.section("Rows, matched by ", b.list(d.Key)).Scope = true
	} else {
		b.section("Rows, matched whole").Scope = true
	}
	c := d.Counts
	figures := [][]Cell{cells("Equal", c.Matched-c.DifferentRows)}
	if len(d.Key) > 0 {
		figures = append(figures, faultFigure("Changed", c.DifferentRows))
	}
	figures = append(figures, faultFigure("Only in left", c.OnlyInLeft), faultFigure("Only in right", c.OnlyInRight))
	if duplicates(c) > 0 {
		figures = append(figures, faultFigure("Duplicates in left", c.DuplicateKeysLeft), faultFigure("Duplicates in right", c.DuplicateKeysRight))
	}
	b.grid(Grid{Labels: 1, Figures: true}.with(figures))
	b.addScope(d)
	for _, cause := range first(d.KeyCauses, b.Names) {
		b.note("Unmatched keys: ", b.diagnosis(cause, phrase.Count(cause.Count, "pair")), ".")
	}
	if found := differences(d); found != nil {
		b.conclude(found, ".")
	} else {
		b.conclude(phrase.Count(c.Matched, "row"), " matched, with ", phrase.Count(len(d.Columns), "column"), " compared.")
	}
}

// faultFigure is a count that should be 0.
func faultFigure(name string, n int64) []Cell {
	line := cells(name, n)
	if n > 0 {
		line[1].Style = Fail
	}
	return line
}

func duplicates(c sdk.Counts) int64 { return c.DuplicateKeysLeft + c.DuplicateKeysRight }

func oneSidedColumns(d *sdk.RowDiff) int64 {
	return int64(len(d.OnlyLeftColumns) + len(d.OnlyRightColumns))
}

func differences(d *sdk.RowDiff) phrase.Phrase {
	c := d.Counts
	return nonzero(
		tally{c.DifferentRows, "changed row", ""}, tally{c.OnlyInLeft, "row", " only in left"}, tally{c.OnlyInRight, "row", " only in right"},
		tally{duplicates(c), "duplicate row", ""}, tally{oneSidedColumns(d), "column", " on one side only"})
}

// addScope says what "equal" means in this run.
func (b *builder) addScope(d *sdk.RowDiff) {
	if d.Sample.Requested > 0 {
		b.note("A sample of ", d.Sample.Actual, " of the ", phrase.Count(d.Counts.LeftUniqueKeys, "left key"), fmt.Sprintf(" was compared (seed %d).", d.Sample.Seed))
		b.note("The rows only in right and the duplicates are unsampled: they cover the whole files.")
	}
	if len(d.SummedColumns) > 0 {
		b.note("The rows of each key were combined, and only their sums were compared: ", b.fullList(d.SummedColumns), ".")
	}
	if len(d.Key) > 0 && len(d.Columns) == 0 {
		b.note("Only the key was compared, so equal means no more than present on both sides.")
	}
	if len(d.IgnoredColumns) > 0 {
		b.note("Ignored, so not compared: ", b.fullList(d.IgnoredColumns), ".")
	}
	if len(d.Rules) > 0 {
		b.note("Rules: ", b.rules(d.Rules), ".")
	}
}

func (b *builder) rules(rules []sdk.Setting) phrase.Phrase {
	rules = slices.Clone(rules)
	for i, rule := range rules {
		rules[i].Name = strings.TrimSpace(rule.Side + " " + rule.Name)
	}
	return b.settings(rules, ", ")
}
