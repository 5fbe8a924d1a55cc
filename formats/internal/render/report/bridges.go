package report

import (
	"cmp"
	"context"
	"slices"

	"github.com/tieout/tieout/formats/internal/render/figure"
	"github.com/tieout/tieout/formats/internal/render/phrase"
	"github.com/tieout/tieout/sdk"
)

func (b *builder) addBridges(ctx context.Context) error {
	if b.run.Bridges == nil {
		return nil
	}
	var current *bridgeTotals
	seen := 0
	flush := func() {
		if current != nil && seen <= b.Parts {
			b.addBridge(current)
		}
	}
	for bridge, err := range b.run.Bridges {
		if err = cmp.Or(err, context.Cause(ctx)); err != nil {
			return err
		}
		if current == nil || !current.continuesWith(bridge) {
			flush()
			current = newBridgeTotals(bridge, b.Limits)
			seen++
		}
		if seen <= b.Parts {
			current.add(bridge, b.Limits)
		}
	}
	flush()
	omitBeyond(b, min(seen, b.Parts), seen, "summed columns")
	return nil
}

func (b *builder) addBridge(t *bridgeTotals) {
	subject := b.value(t.column)
	if len(t.by) > 0 {
		subject = phrase.Of(subject, " by ", b.list(t.by))
	}
	if t.name != "" {
		subject = phrase.Of(subject, " (", b.value(t.name), ")")
	}
	b.section("Bridge of ", subject)
	overall := t.overall()
	b.grid(b.waterfall(termsOf(overall), Grid{Headings: headings("", "Amount", "Rows")}))
	b.addCancelling(t, overall)
	if t.blankBefore+t.blankAfter > 0 {
		b.note("Blank amounts add nothing: ", phrase.Count(t.blankBefore, "row"), " before and ", t.blankAfter, " after.")
	}
	if len(t.by) > 0 {
		b.addGroups(t)
	}
	b.addTop(t)

	outcome := b.bridgeOutcome(t, overall)
	b.conclude(outcome)
	b.test("bridges", phrase.Of("nothing changed in ", subject), t.changedGroups > 0, outcome)
}

func (b *builder) bridgeOutcome(t *bridgeTotals, overall *sdk.Bridge) phrase.Phrase {
	total, after := phrase.Of("Total ", b.value(t.column)), b.amount(overall.After.Amount)
	switch {
	case !figure.IsZero(overall.Difference):
		return phrase.Of(total, " went from ", b.amount(overall.Before.Amount), " to ", after, " (", b.change(overall.Difference), ").")
	case t.changedGroups > 0:
		return phrase.Of(total, " is ", after, " on both sides, but only because changes cancel.")
	}
	return phrase.Of(total, " is ", after, " on both sides.")
}

func (b *builder) termAmount(t term) phrase.Phrase {
	if t.isTotal() {
		return b.amount(t.Amount)
	}
	return b.change(t.Amount)
}

// waterfall gives g a line and a bar for each term.
func (b *builder) waterfall(terms [7]term, g Grid) *Grid {
	var lines [][]Cell
	for _, t := range terms {
		style := Plain
		if t.isTotal() {
			style = Total
		}
		lines = append(lines, styled(style, t.name, b.termAmount(t), t.Rows)[:max(len(g.Headings), 2)])
	}
	g.Labels, g.Bars = 1, barsOf(terms)
	return g.with(lines)
}

func (b *builder) addCancelling(t *bridgeTotals, overall *sdk.Bridge) {
	if figure.IsZero(overall.Cancelled) {
		return
	}
	moves := ""
	if overall.Moved.Rows > 0 && len(t.by) > 0 {
		moves = ", counting moves between groups"
	}
	extent := "partly"
	if figure.IsZero(overall.Difference) {
		extent = "exactly"
	}
	b.note("Changes "+extent+" cancel: ", b.change(overall.Increases), " against ", b.change(overall.Decreases), moves+".")
}

func (b *builder) addTop(t *bridgeTotals) {
	top := t.top.items()
	if len(top) > 0 {
		b.addContributions(t, phrase.Of("Rows that contributed most"), top, len(t.by) > 0)
	}
	var advice phrase.Phrase
	switch {
	case t.listed < t.contributions:
		advice = phrase.Of(" With ", b.setting("--top all", `top = "all"`), ", the result files list them all.")
	case b.Standalone:
		advice = phrase.Of(" The result files list them all.")
	}
	omitBeyond(b, len(top), t.contributions, "contributions", advice)
	// Many small rows can move a group most, and none of them be among the top rows of all groups.
	if t.groups <= glanceLines || int64(len(top)) == t.contributions {
		return
	}
	for _, group := range first(t.movers.items(), b.Groups) {
		if len(group.top) > 0 {
			b.addContributions(t, phrase.Of("Rows behind ", group.label, ", which moved by ", b.change(t.difference.Aligned(group.difference))), group.top, false)
			if int64(len(group.top)) < group.contributions {
				b.add(Block{Text: phrase.Of("Showing ", len(group.top), " of its ", group.contributions, " contributions."), Style: Omission})
			}
		}
	}
	omitBeyond(b, b.Groups, t.changedGroups, "changed groups with their own rows")
}

func (b *builder) addContributions(t *bridgeTotals, caption phrase.Phrase, rows []contribution, withGroup bool) {
	labels := func(key phrase.Phrase, shown []phrase.Phrase, group phrase.Phrase) (parts []any) {
		for _, label := range slices.Concat([]phrase.Phrase{key}, shown) {
			parts = append(parts, label)
		}
		if withGroup {
			parts = append(parts, group)
		}
		return parts
	}
	names := labels(phrase.Of("Key"), b.values(t.shown), b.list(t.by))
	g := Grid{Caption: caption, Headings: headings(append(names, "Term", "Before", "After", "Contribution")...), Labels: len(names) + 1}
	var lines [][]Cell
	for _, c := range rows {
		aligned := t.difference.Aligned
		lines = append(lines, cells(append(labels(c.key, c.shown, c.group), c.term, b.amount(aligned(c.before)), b.amount(aligned(c.after)), b.change(aligned(c.amount)))...))
	}
	if len(lines) > glanceLines {
		if g.Search = (&Search{}); int64(len(lines)) < t.contributions {
			g.Search.Rest = phrase.Of("This page holds only ", len(lines), " of ", t.contributions, " contributions.")
		}
	}
	b.grid(g.with(lines))
}
