package summary

import (
	"cmp"
	"context"
	"slices"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/storage/memory"
	"github.com/tieout/tieout/sdk/float80"
)

// A candidate is a group that can be ranked.
type candidate struct {
	size  float80.Float // not negative, and not a NaN
	group int
}

// A shortlist collects, from a run of groups in key order, those that the report may show.
type shortlist struct {
	candidates []candidate
	unranked   []int
	// floor, once the limit has cut the list, is the size that a later group must exceed.
	floor *float80.Float
}

// rankedBy returns the change that decides a group's rank.
func (g *Group) rankedBy(rank job.Rank) measure {
	if !g.matched() {
		return measure{state: notMatched}
	}
	before, after := g.Values[job.Left][rank.Result-1], g.Values[job.Right][rank.Result-1]
	m := difference(before, after)
	if rank.Percent {
		return percentage(before, after, m.value)
	}
	return m
}

func (s *shortlist) consider(rank job.Rank, index int, g *Group) {
	m := g.rankedBy(rank)
	switch size := m.value.Abs(); {
	case m.state != available:
		s.unranked = append(s.unranked, index)
	case s.floor == nil || s.floor.Less(size):
		s.candidates = append(s.candidates, candidate{size, index})
		if rank.Limit > 0 && uint64(len(s.candidates)/2) > rank.Limit {
			s.cut(int(rank.Limit))
		}
	}
}

func (s *shortlist) cut(limit int) {
	slices.SortFunc(s.candidates, func(a, b candidate) int {
		order, _ := b.size.Cmp(a.size)
		return cmp.Or(order, cmp.Compare(a.group, b.group))
	})
	s.candidates = s.candidates[:limit]
	s.floor = new(s.candidates[limit-1].size)
}

// rankOrder returns the groups that the report shows, of which the first so many are ranked.
// The lists are in key order, and equal sizes within each are too, so a stable sort settles ties.
func (p *Plan) rankOrder(ctx context.Context, lists []shortlist) (order []int, ranked int, err error) {
	var candidates []candidate
	unranked := 0
	for i := range lists {
		if err := memory.Grow(p.guard, &candidates, len(lists[i].candidates)); err != nil {
			return nil, 0, err
		}
		candidates, lists[i].candidates = append(candidates, lists[i].candidates...), nil
		unranked += len(lists[i].unranked)
	}
	entries, err := p.largestFirst(ctx, candidates)
	if err != nil {
		return nil, 0, err
	}
	if ranked = len(entries); p.Rank.Limit > 0 {
		ranked = int(min(uint64(ranked), p.Rank.Limit))
	}
	if err := memory.Grow(p.guard, &order, ranked+unranked); err != nil {
		return nil, 0, err
	}
	for _, e := range entries[:ranked] {
		order = append(order, candidates[e.item].group)
	}
	for _, list := range lists {
		order = append(order, list.unranked...)
	}
	return order, ranked, nil
}

// largestFirst sorts by the sizes' ten bytes, inverted: magnitudes order as their bits do.
func (p *Plan) largestFirst(ctx context.Context, candidates []candidate) ([]entry, error) {
	entries, err := memory.Make[entry](p.guard, len(candidates))
	if err != nil {
		return nil, err
	}
	for i := range entries {
		entries[i].item = uint64(i)
	}
	return entries, p.sortEntries(ctx, entries, func(entries []entry, offset int) {
		for i, e := range entries {
			exponent, significand := candidates[e.item].size.Bits()
			if offset == 0 {
				entries[i].digits = ^(uint64(exponent)<<48|significand>>16)&^0xFF | continues
			} else {
				entries[i].digits = ^significand<<40 | 3
			}
		}
	})
}
