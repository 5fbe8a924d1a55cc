package report

import (
	"cmp"
	"slices"

	"github.com/tieout/tieout/formats/internal/render/figure"
	"github.com/tieout/tieout/formats/internal/render/phrase"
)

func (b *builder) addGroups(t *bridgeTotals) {
	movers := t.movers.items()
	var cancelling []phrase.Phrase
	for i := range movers {
		group := &movers[i]
		group.difference = t.difference.Aligned(group.difference)
		for position, term := range group.terms {
			group.terms[position].Amount = t.difference.Aligned(term.Amount)
		}
		if figure.IsZero(group.difference) && !figure.IsZero(group.cancelled) {
			cancelling = append(cancelling, group.label)
		}
	}
	changed := movers[:min(int64(len(movers)), t.changedGroups)]
	groups, caption := slices.Clone(movers), "Largest movers"
	switch {
	case int64(len(groups)) < t.groups && len(changed) > 0:
		groups = changed
	case int64(len(groups)) == t.groups && t.groups <= glanceLines:
		slices.SortFunc(groups, func(x, y groupBridge) int { return cmp.Compare(x.position, y.position) })
		caption = "Groups"
	}
	b.grid(b.groupGrid(Grid{Caption: phrase.Of(caption + ", with row counts in brackets"), Headings: headings(b.list(t.by)), Labels: 1}, groups))
	if int64(len(groups)) < t.groups {
		b.omit("Showing ", len(groups), " of ", t.groups, " groups, of which ", t.changedGroups, " changed.")
	}
	if len(cancelling) > 0 {
		b.note("The total agrees only because changes cancel in: ", phrase.List(first(cancelling, b.Names), len(cancelling)), ".")
	}
	if charted := first(changed, b.Charts); len(charted) > 0 && t.groups > 1 {
		b.addCharts(charted)
		omitBeyond(b, len(charted), t.changedGroups, "changed groups as charts, largest movers first")
	}
}

// groupGrid gives g a line for each group, and two columns for each term that any of them has.
func (b *builder) groupGrid(g Grid, groups []groupBridge) *Grid {
	lines := make([][]Cell, len(groups))
	for i, group := range groups {
		lines[i] = cells(group.label)
	}
	for position, term := range groups[0].terms {
		used := func(group groupBridge) bool {
			t := group.terms[position]
			return t.isTotal() || t.Rows != 0 || !figure.IsZero(t.Amount)
		}
		if !slices.ContainsFunc(groups, used) {
			continue
		}
		g.Headings = append(g.Headings, headings(term.name, "")...)
		for i, group := range groups {
			amount, rows := Cell{}, Cell{Style: RowCount}
			if t := group.terms[position]; used(group) {
				amount.Text, rows.Text = b.termAmount(t), phrase.Of("(", t.Rows, ")")
			}
			lines[i] = append(lines[i], amount, rows)
		}
	}
	g.Headings = append(g.Headings, headings("Difference")...)
	for i, group := range groups {
		lines[i] = append(lines[i], styled(Total, b.change(group.difference))...)
	}
	return g.with(lines)
}

func (b *builder) addCharts(groups []groupBridge) {
	var charts []*Grid
	for _, group := range groups {
		charts = append(charts, b.waterfall(group.terms, Grid{Caption: phrase.Of(group.label, ": ", b.change(group.difference))}))
	}
	b.add(Block{Charts: charts})
}
