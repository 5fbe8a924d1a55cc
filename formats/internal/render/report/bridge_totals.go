package report

import (
	"math"
	"slices"
	"strings"

	"github.com/tieout/tieout/formats/internal/render/figure"
	"github.com/tieout/tieout/formats/internal/render/phrase"
	"github.com/tieout/tieout/sdk"
)

// A term is one step of a bridge.
type term struct {
	name string
	sdk.Term
}

func termsOf(b *sdk.Bridge) [7]term {
	return [...]term{
		{"Before", b.Before}, {"Added", b.Added}, {"Removed", b.Removed}, {"Changed", b.Changed},
		{"Moved", b.Moved}, {"Duplicates", b.Duplicates}, {"After", b.After},
	}
}

func (t term) isTotal() bool { return t.name == "Before" || t.name == "After" }

// bridgeTotals gathers the bridges of one summed column, of which there may be millions.
type bridgeTotals struct {
	name, column          string
	by, firstGroup, shown []string

	groups, changedGroups int64
	// amounts and rows are totals over the groups, in the order of termsOf.
	amounts                          [7]figure.Total
	rows                             [7]int64
	difference, increases, decreases figure.Total
	blankBefore, blankAfter          int64
	// Of all the contributions, the result files hold those that are listed.
	contributions, listed int64

	movers ranking[groupBridge]
	// top merges the groups' lists, which is exact up to their limit.
	top ranking[contribution]
}

// A groupBridge is what a report keeps of one group.
type groupBridge struct {
	position, contributions int64
	label                   phrase.Phrase
	terms                   [7]term
	difference, cancelled   string
	top                     []contribution
}

// A contribution is what a report keeps of one top row.
type contribution struct {
	key, group                  phrase.Phrase
	shown                       []phrase.Phrase
	term, before, after, amount string
}

func newBridgeTotals(b *sdk.Bridge, l Limits) *bridgeTotals {
	t := &bridgeTotals{name: b.Name, column: b.Column, by: slices.Clone(b.By), firstGroup: slices.Clone(b.Group), shown: slices.Clone(first(b.Shown, l.Names))}
	t.movers.limit, t.top.limit = l.Lines, min(b.TopLimit, l.Listed)
	return t
}

// continuesWith tells a further group from the start of the next request, even an identical one.
func (t *bridgeTotals) continuesWith(b *sdk.Bridge) bool {
	return b.Name == t.name && b.Column == t.column && slices.Equal(b.By, t.by) && !slices.Equal(b.Group, t.firstGroup)
}

func (t *bridgeTotals) add(b *sdk.Bridge, l Limits) {
	terms := termsOf(b)
	for i, term := range terms {
		t.amounts[i].Add(term.Amount)
		t.rows[i] += term.Rows
	}
	t.difference.Add(b.Difference)
	t.increases.Add(b.Increases)
	t.decreases.Add(b.Decreases)
	t.blankBefore += b.BlankBefore
	t.blankAfter += b.BlankAfter
	t.contributions += b.Contributions
	t.listed += min(b.Contributions, int64(b.TopLimit))

	score := 0.0
	if b.Differs {
		t.changedGroups++
		score = max(figure.Magnitude(b.Difference), math.SmallestNonzeroFloat64)
	}
	t.movers.offer(score, func() groupBridge {
		group := groupBridge{t.groups, b.Contributions, l.list(b.Group), terms, b.Difference, b.Cancelled, nil}
		for _, row := range first(b.Top, min(l.Examples, glanceLines)) {
			group.top = append(group.top, contributionOf(b, row, l))
		}
		return group
	})
	t.groups++
	for _, row := range b.Top {
		if !t.top.offer(figure.Magnitude(row.Amount), func() contribution { return contributionOf(b, row, l) }) {
			break
		}
	}
}

func contributionOf(b *sdk.Bridge, row sdk.Contribution, l Limits) contribution {
	return contribution{l.list(row.Key), l.list(b.Group), l.values(first(row.Shown, l.Names)), row.Term, row.Before, row.After, row.Amount}
}

// overall is the bridge of all the groups together.
func (t *bridgeTotals) overall() *sdk.Bridge {
	b := &sdk.Bridge{Difference: t.difference.String(), Increases: t.increases.String(), Decreases: t.decreases.String()}
	for i, term := range []*sdk.Term{&b.Before, &b.Added, &b.Removed, &b.Changed, &b.Moved, &b.Duplicates, &b.After} {
		term.Amount, term.Rows = t.amounts[i].String(), t.rows[i]
	}
	b.Moved.Rows /= 2 // each was counted in the group that it left and in the one that it joined
	b.Cancelled = b.Increases
	if !strings.HasPrefix(b.Difference, "-") {
		b.Cancelled = strings.TrimPrefix(b.Decreases, "-")
	}
	return b
}
