package render

import (
	"cmp"
	"context"
	"slices"

	"github.com/tieout/tieout/sdk"
)

func (b *builder) addBridges(ctx context.Context) error {
	if b.run.Bridges == nil {
		return nil
	}
	var current *series
	seen := 0
	flush := func() {
		if current != nil && seen <= b.parts {
			b.addSeries(current)
		}
	}
	for bridge, err := range b.run.Bridges {
		if err = cmp.Or(err, context.Cause(ctx)); err != nil {
			return err
		}
		if current == nil || !current.continuesWith(bridge) {
			flush()
			current = newSeries(bridge)
			seen++
		}
		if seen <= b.parts {
			current.add(bridge, b.limits)
		}
	}
	flush()
	omitBeyond(b, min(seen, b.parts), seen, "summed columns")
	return nil
}

func (b *builder) addSeries(s *series) {
	subject := b.value(s.column)
	if len(s.by) > 0 {
		subject = say(subject, " by ", b.list(s.by))
	}
	if s.name != "" {
		subject = say(subject, " (", b.value(s.name), ")")
	}
	b.section("Bridge of ", subject)
	overall := s.overall()
	b.add(block{charts: []waterfall{{terms: termsOf(overall)}}})
	b.addTerms(overall)
	b.addCancelling(s, overall)
	if s.blankBefore+s.blankAfter > 0 {
		b.note("Blank amounts add nothing: ", count(s.blankBefore, "row"), " before and ", s.blankAfter, " after.")
	}
	if len(s.by) > 0 {
		b.addGroups(s)
	}
	b.addTop(s)

	outcome := b.seriesOutcome(s, overall)
	if !slices.ContainsFunc(b.reasons, func(reason phrase) bool { return slices.Equal(reason, outcome) }) {
		b.conclude(outcome)
	}
	b.find("bridges", say("nothing changed in ", subject), s.moving > 0, outcome)
}

func (b *builder) seriesOutcome(s *series, overall *sdk.Bridge) phrase {
	total := say("Total ", b.value(s.column))
	switch {
	case !isZero(overall.Difference):
		return say(total, " went from ", b.amount(overall.Before.Amount), " to ", b.amount(overall.After.Amount), " (", b.change(overall.Difference), ").")
	case s.moving > 0:
		return say(total, " is ", b.amount(overall.After.Amount), " on both sides, but only because changes cancel.")
	}
	return say(total, " is ", b.amount(overall.After.Amount), " on both sides.")
}

func isTotal(t term) bool { return t.name == "before" || t.name == "after" }

func (b *builder) termAmount(t term) phrase {
	if isTotal(t) {
		return b.amount(t.Amount)
	}
	return b.change(t.Amount)
}

func (b *builder) addTerms(overall *sdk.Bridge) {
	var rows [][]cell
	for _, t := range termsOf(overall) {
		row := cells(capital(t.name), b.termAmount(t), t.Rows)
		if isTotal(t) {
			row[0].mark, row[1].mark, row[2].mark = totalMark, totalMark, totalMark
		}
		rows = append(rows, row)
	}
	b.grid(grid{headings: headings("", "Amount", "Rows"), labels: 1}, rows)
}

func (b *builder) addCancelling(s *series, overall *sdk.Bridge) {
	if isZero(overall.Cancelled) {
		return
	}
	moves := ""
	if overall.Moved.Rows > 0 && len(s.by) > 0 {
		moves = ", counting moves between groups"
	}
	extent := "partly"
	if isZero(overall.Difference) {
		extent = "exactly"
	}
	b.note("Changes "+extent+" cancel: ", b.change(overall.Increases), " against ", b.change(overall.Decreases), moves+".")
}

func (b *builder) addGroups(s *series) {
	groups, caption := slices.Clone(s.movers.items), say("Largest movers")
	if int64(len(groups)) == s.groups && s.groups <= glanceLines {
		slices.SortFunc(groups, func(x, y groupBridge) int { return cmp.Compare(x.position, y.position) })
		caption = say("Groups")
	}
	g := grid{caption: say(caption, ", with row counts in brackets"), headings: []heading{{name: b.list(s.by)}}, labels: 1}
	rows := make([][]cell, len(groups))
	var hiding []phrase
	for i, group := range groups {
		rows[i] = cells(group.label)
		groups[i].difference = s.aligned(group.difference)
		for position, t := range group.terms {
			groups[i].terms[position].Amount = s.aligned(t.Amount)
		}
		if isZero(group.difference) && !isZero(group.cancelled) {
			hiding = append(hiding, group.label)
		}
	}
	for position, t := range groups[0].terms {
		used := func(group groupBridge) bool {
			return group.terms[position].Rows != 0 || !isZero(group.terms[position].Amount)
		}
		if !isTotal(t) && !slices.ContainsFunc(groups, used) {
			continue
		}
		g.headings = append(g.headings, headings(capital(t.name), "")...)
		for i, group := range groups {
			if t := group.terms[position]; isTotal(t) || used(group) {
				rows[i] = append(rows[i], cell{text: b.termAmount(t)}, cell{say("(", t.Rows, ")"), countMark})
			} else {
				rows[i] = append(rows[i], cell{}, cell{mark: countMark})
			}
		}
	}
	g.headings = append(g.headings, headings("Difference")...)
	for i, group := range groups {
		rows[i] = append(rows[i], cell{b.change(group.difference), totalMark})
	}
	b.grid(g, rows)
	if int64(len(groups)) < s.groups {
		b.omit("Showing ", len(groups), " of ", s.groups, " groups, of which ", s.moving, " changed.")
	}
	if len(hiding) > 0 {
		b.note("The total agrees only because changes cancel in: ", listOf(first(hiding, b.names), len(hiding)), ".")
	}
	b.addGroupCharts(s, groups)
}

func (b *builder) addGroupCharts(s *series, groups []groupBridge) {
	if b.charts == 0 || s.groups < 2 {
		return
	}
	if len(groups) > b.charts {
		groups = first(s.movers.items, b.charts)
	}
	var charts []waterfall
	for _, group := range groups {
		charts = append(charts, waterfall{say(group.label, ": ", b.change(group.difference)), group.terms})
	}
	b.add(block{charts: charts})
	omitBeyond(b, len(charts), s.groups, "groups as charts, largest movers first")
}

func (b *builder) addTop(s *series) {
	if len(s.top.items) == 0 {
		return
	}
	g := grid{caption: say("Rows that contributed most"), headings: headings("Key", "Term", "Before", "After", "Contribution"), labels: 2}
	if len(s.by) > 0 {
		g.headings = slices.Insert(g.headings, 1, heading{name: b.list(s.by)})
		g.labels++
	}
	var rows [][]cell
	for _, c := range s.top.items {
		row := cells(c.key, c.term, b.amount(s.aligned(c.before)), b.amount(s.aligned(c.after)), b.change(s.aligned(c.amount)))
		if len(s.by) > 0 {
			row = slices.Insert(row, 1, cell{text: c.group})
		}
		rows = append(rows, row)
	}
	b.grid(g, rows)
	omitBeyond(b, len(rows), s.topRows, "top rows")
}
