package render

import (
	"math"
	"slices"
	"strings"

	"github.com/tieout/tieout/sdk"
)

// A series gathers the bridges of one summed column, of which there may be millions.
type series struct {
	name, column   string
	by, firstGroup []string

	groups, moving int64
	// amounts and rows are totals over the groups, in the order of termsOf.
	amounts                          [7]total
	rows                             [7]int64
	difference, increases, decreases total
	blankBefore, blankAfter          int64

	movers ranking[groupBridge]
	// top merges the groups' lists, which is exact up to their limit.
	top     ranking[contribution]
	topRows int // how many it would hold with room for all
}

// A contribution is what a report keeps of one top row.
type contribution struct {
	key, group                  phrase
	term, before, after, amount string
}

// A groupBridge is what a report keeps of one group.
type groupBridge struct {
	position              int64
	label                 phrase
	terms                 [7]term
	difference, cancelled string
}

func newSeries(b *sdk.Bridge) *series {
	return &series{name: strings.Clone(b.Name), column: strings.Clone(b.Column), by: cloned(b.By), firstGroup: cloned(b.Group)}
}

func cloned(texts []string) (copies []string) {
	for _, text := range texts {
		copies = append(copies, strings.Clone(text))
	}
	return copies
}

// continuesWith tells a further group from the start of the next request, even an identical one.
func (s *series) continuesWith(b *sdk.Bridge) bool {
	return b.Name == s.name && b.Column == s.column && slices.Equal(b.By, s.by) && !slices.Equal(b.Group, s.firstGroup)
}

func (s *series) add(b *sdk.Bridge, l limits) {
	terms := termsOf(b)
	for i, t := range terms {
		s.amounts[i].add(t.Amount)
		s.rows[i] += t.Rows
	}
	s.difference.add(b.Difference)
	s.increases.add(b.Increases)
	s.decreases.add(b.Decreases)
	s.blankBefore += b.BlankBefore
	s.blankAfter += b.BlankAfter

	score := 0.0
	if moves(b) {
		s.moving++
		score = max(magnitude(b.Difference), math.SmallestNonzeroFloat64)
	}
	s.movers.offer(score, l.lines, func() groupBridge {
		for i := range terms {
			terms[i].Amount = strings.Clone(terms[i].Amount)
		}
		return groupBridge{s.groups, l.list(b.Group), terms, strings.Clone(b.Difference), strings.Clone(b.Cancelled)}
	})
	s.groups++

	s.topRows = min(s.topRows+len(b.Top), b.TopLimit)
	for _, row := range b.Top {
		kept := s.top.offer(magnitude(row.Amount), min(b.TopLimit, l.listed), func() contribution {
			texts := cloned([]string{row.Term, row.Before, row.After, row.Amount})
			return contribution{l.list(row.Key), l.list(b.Group), texts[0], texts[1], texts[2], texts[3]}
		})
		if !kept {
			break
		}
	}
}

// aligned gives an amount as many decimal places as any group has, so that columns line up.
func (s *series) aligned(amount string) string {
	if amount == "" {
		return ""
	}
	return exact(amount).FloatString(s.difference.scale)
}

// overall is the bridge of all the groups together.
func (s *series) overall() *sdk.Bridge {
	b := &sdk.Bridge{Difference: s.difference.String(), Increases: s.increases.String(), Decreases: s.decreases.String()}
	for i, t := range []*sdk.Term{&b.Before, &b.Added, &b.Removed, &b.Changed, &b.Moved, &b.Duplicates, &b.After} {
		t.Amount, t.Rows = s.amounts[i].String(), s.rows[i]
	}
	b.Moved.Rows /= 2 // each was counted in the group that it left and in the one that it joined
	b.Cancelled = b.Increases
	if strings.HasPrefix(b.Difference, "-") {
		return b
	}
	b.Cancelled = strings.TrimPrefix(b.Decreases, "-")
	return b
}
