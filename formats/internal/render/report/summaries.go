package report

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/tieout/tieout/formats/internal/render/figure"
	"github.com/tieout/tieout/formats/internal/render/phrase"
	"github.com/tieout/tieout/sdk"
)

func (b *builder) addSummaries(ctx context.Context) error {
	shown := first(b.run.Summaries, b.Parts)
	for i := range shown {
		if err := b.addSummary(ctx, &shown[i]); err != nil {
			return err
		}
	}
	omitBeyond(b, len(shown), len(b.run.Summaries), "summaries")
	return nil
}

// summaryCounts are what one pass over a summary finds.
type summaryCounts struct {
	groups, changed, added, removed int64
	ranked                          bool
	places                          []int // the decimal places that each result deserves
	// movers are the groups to show when there is no room for all.
	movers ranking[positioned]
}

type positioned struct {
	position int64
	sdk.SummaryGroup
}

func countSummary(ctx context.Context, s *sdk.Summary, room int) (*summaryCounts, error) {
	c := &summaryCounts{places: make([]int, len(s.Results)), movers: ranking[positioned]{limit: room}}
	for g, err := range s.Groups {
		if err = cmp.Or(err, context.Cause(ctx)); err != nil {
			return nil, err
		}
		for i, r := range g.Results {
			c.places[i] = max(c.places[i], figure.Places(r.Before), figure.Places(r.After))
		}
		score := c.count(g)
		if c.ranked = c.ranked || g.Rank > 0; c.ranked {
			score = 0 // the user's ranking stands
		}
		c.movers.offer(score, func() positioned {
			kept := *g
			kept.Key, kept.Results = slices.Clone(g.Key), slices.Clone(g.Results)
			return positioned{c.groups, kept}
		})
		c.groups++
	}
	return c, nil
}

// count tallies a group and returns how far its first result moved.
func (c *summaryCounts) count(g *sdk.SummaryGroup) float64 {
	switch {
	case g.Presence == "added":
		c.added++
	case g.Presence == "removed":
		c.removed++
	case slices.ContainsFunc(g.Results, func(r sdk.SummaryResult) bool { return r.Differs }):
		c.changed++
	default:
		return 0
	}
	if moved := math.Abs(g.Results[0].After.Sub(g.Results[0].Before).Float64()); moved > 0 {
		return moved
	}
	return math.SmallestNonzeroFloat64
}

func (c *summaryCounts) outcome(s *sdk.Summary) phrase.Phrase {
	found := nonzero(tally{c.changed, "group", " changed"}, tally{c.added, "group", " added"}, tally{c.removed, "group", " removed"})
	switch {
	case !s.Differs:
		return phrase.Of("No change")
	case len(s.By) == 0 || found == nil:
		return phrase.Of("A change")
	}
	return found
}

func (b *builder) addSummary(ctx context.Context, s *sdk.Summary) error {
	subject := b.list(s.Results)
	if len(s.By) > 0 {
		subject = phrase.Of(subject, " by ", b.list(s.By))
	}
	if len(b.run.Summaries) > 1 {
		subject = phrase.Of(subject, " (", b.value(s.Name), ")")
	}
	b.section("Summary of ", subject)
	layout := summaryLayout{Limits: b.Limits, Summary: s, keys: len(s.By), results: len(s.Results)}
	if !b.EveryKey {
		layout.keys, layout.results = min(layout.keys, b.Columns), min(layout.results, b.Names)
	}
	counts, err := countSummary(ctx, s, max(b.Lines/layout.results, 1))
	if err != nil {
		return err
	}
	layout.counts = counts
	outcome := counts.outcome(s)
	b.conclude(outcome, " in ", subject, ".")
	b.test("summaries", phrase.Of("nothing changed in ", subject), s.Differs, outcome)
	switch {
	case counts.groups == 0:
		b.note("Neither side has any rows.")
	case b.EveryKey:
		b.grid(layout.streamed(ctx))
	default:
		b.addMovers(layout)
	}
	omitBeyond(b, layout.results, len(s.Results), "results")
	omitBeyond(b, layout.keys, len(s.By), "key columns")
	return nil
}

func (b *builder) addMovers(layout summaryLayout) {
	g, movers := layout.grid(), layout.counts.movers.items()
	switch {
	case int64(len(movers)) == layout.counts.groups:
		slices.SortFunc(movers, func(x, y positioned) int { return cmp.Compare(x.position, y.position) })
	case layout.counts.ranked:
		g.Caption = phrase.Of("Highest ranked")
	default:
		g.Caption = phrase.Of("Largest movers in ", b.value(layout.Results[0]))
	}
	var lines [][]Cell
	for _, mover := range movers {
		lines = append(lines, layout.lines(&mover.SummaryGroup)...)
	}
	b.grid(g.with(lines))
	omitBeyond(b, len(movers), layout.counts.groups, "groups")
}
