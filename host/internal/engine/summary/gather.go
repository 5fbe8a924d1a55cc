package summary

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"math"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/storage/spill"
)

// A Gathering puts together the groups that folds have drained, within a memory budget.
type Gathering struct {
	*Plan
	space         *spill.Space
	byKey, byRank *spill.Sorter
	keyWarnings   [2]keyWarnings // by side
}

// Gather returns an empty gathering.
func (p *Plan) Gather(space *spill.Space) *Gathering {
	return &Gathering{Plan: p, space: space, byKey: space.NewSorter(0, 8), byRank: space.NewSorter(0, 8)}
}

// Take receives one record.
func (g *Gathering) Take(channel int, r spill.Record) error {
	if channel == groupChannel {
		return g.byKey.Take(r)
	}
	var found keyWarnings
	if err := gob.NewDecoder(bytes.NewReader(r.Data)).Decode(&found); err != nil {
		return err
	}
	for i, w := range found {
		g.keyWarnings[r.Lo][i].keepLeast(w)
	}
	return nil
}

// Result checks and ranks the groups. Columns is the left header, if any.
func (g *Gathering) Result(ctx context.Context, columns []string) (*Result, error) {
	all, err := g.joinSides(ctx)
	if err != nil {
		return nil, err
	}
	r := &report{Plan: g.Plan, groups: all, labels: g.Labels(columns)}
	err = g.inBlocks(ctx, all.Len(), func(from, to int) error { return r.checkGroups(from, to, &shortlist{}) })
	if err == nil && g.Rank.Result > 0 {
		r.groups, r.ranked, err = g.rank(ctx, all)
	}
	if err != nil {
		return nil, err
	}
	r.rows = r.groups.Len()
	result := r.result(columns, all)
	result.Warnings = append(g.keyWarnings[job.Left].texts(), g.keyWarnings[job.Right].texts()...)
	return result, nil
}

// joinSides makes one group of each key's records, of which the left side's comes first.
func (g *Gathering) joinSides(ctx context.Context) (*spilledGroups, error) {
	groups := newSpilledGroups(g.space, len(g.Results))
	var key, stored []byte
	var group Group
	flush := func() {
		if group.Spelling != nil {
			stored = group.append(stored[:0])
			groups.add(stored)
		}
	}
	err := drain(ctx, g.byKey, func(r spill.Record) {
		next, rest, _ := bytes.Cut(r.Data, []byte{0, 1})
		if !bytes.Equal(next, key) {
			flush()
			key, group = append(key[:0], next...), Group{}
		}
		group.load(rest[1:], len(g.Results))
	})
	flush()
	return groups, errors.Join(err, groups.flush())
}

// rank returns the groups that the report shows, of which the first so many are ranked.
func (g *Gathering) rank(ctx context.Context, all *spilledGroups) (shown *spilledGroups, ranked int, err error) {
	// A record's numbers are its size's ten bytes, inverted, and then its place in key order.
	const unranked = math.MaxUint64
	var stored []byte
	var group Group
	for i := range all.Len() {
		if err := all.Load(&group, i); err != nil {
			return nil, 0, err
		}
		stored = group.append(stored[:0])
		r := spill.Record{Hi: unranked, Lo: uint64(i), Data: stored}
		if m := group.rankedBy(g.Rank); m.state == available {
			exponent, significand := m.value.Abs().Bits()
			r.Hi, r.Lo = math.MaxInt64-(uint64(exponent)<<48|significand>>16), ^significand<<48|r.Lo
		}
		if err := cmp.Or(g.byRank.Take(r), ctx.Err()); err != nil {
			return nil, 0, err
		}
	}
	shown = newSpilledGroups(g.space, len(g.Results))
	err = drain(ctx, g.byRank, func(r spill.Record) {
		if r.Hi != unranked {
			if g.Rank.Limit > 0 && uint64(ranked) == g.Rank.Limit {
				return
			}
			ranked++
		}
		shown.add(r.Data)
	})
	return shown, ranked, errors.Join(err, shown.flush())
}

// drain visits a sorter's records in order, and discards them.
func drain(ctx context.Context, sorter *spill.Sorter, visit func(spill.Record)) error {
	if err := spill.Seal(ctx, sorter); err != nil {
		return err
	}
	defer sorter.Discard()
	var m spill.Merger
	for m.Start(sorter, 0); m.Next() && ctx.Err() == nil; {
		visit(m.Record)
	}
	return errors.Join(m.Close(), ctx.Err())
}
