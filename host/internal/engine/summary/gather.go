package summary

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"math"
	"slices"

	"github.com/tieout/tieout/host/internal/storage/spill"
	"github.com/tieout/tieout/sdk"
)

// A Gathering puts together what SendGroups sent from every bucket, within a memory budget.
type Gathering struct {
	*Plan
	space         *spill.Space
	byKey, byRank *spill.Sorter
	surprises     [2]surprises // by side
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
	var found [2]surprises
	if err := gob.NewDecoder(bytes.NewReader(r.Data)).Decode(&found); err != nil {
		return err
	}
	for side, surprises := range found {
		for i, s := range surprises {
			g.surprises[side][i].keepLeast(s)
		}
	}
	return nil
}

// Report adds the summary to a run's output. Columns is the left header, if any.
func (g *Gathering) Report(ctx context.Context, columns []string, out *sdk.Output) error {
	all, err := g.tape(ctx, g.byKey, func(r spill.Record) []byte {
		_, stored, _ := bytes.Cut(r.Data, []byte{0, 1})
		return stored
	})
	if err != nil {
		return err
	}
	r := &report{Plan: g.Plan, groups: all, labels: g.Labels(columns)}
	err = g.inBlocks(ctx, all.Len(), func(from, to int) error { return r.survey(from, to, &shortlist{}) })
	if err == nil && g.Rank.Result > 0 {
		r.groups, r.ranked, err = g.rank(ctx, all)
	}
	if err != nil {
		return err
	}
	r.rows = r.groups.Len()
	summary, table := r.tables(columns, all)
	out.Summaries, out.Tables = append(out.Summaries, summary), append(out.Tables, table)
	for _, s := range slices.Concat(g.surprises[0][:], g.surprises[1][:]) {
		if s.Warning != "" {
			out.Warnings = append(out.Warnings, s.Warning)
		}
	}
	return nil
}

// rank returns the groups that the report shows, of which the first so many are ranked.
func (g *Gathering) rank(ctx context.Context, all *tapedGroups) (shown *tapedGroups, ranked int, err error) {
	// A record's numbers are its size's ten bytes, inverted, and then its place in key order.
	const unranked = math.MaxUint64
	var stored []byte
	for i := range all.Len() {
		group, err := all.At(i)
		if err != nil {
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
	shown, err = g.tape(ctx, g.byRank, func(r spill.Record) []byte {
		if r.Hi != unranked {
			if g.Rank.Limit > 0 && uint64(ranked) == g.Rank.Limit {
				return nil
			}
			ranked++
		}
		return r.Data
	})
	return shown, ranked, err
}

// tape empties a sorter into Groups. Pick returns a record's stored group, or nil to leave it out.
func (g *Gathering) tape(ctx context.Context, sorter *spill.Sorter, pick func(spill.Record) []byte) (*tapedGroups, error) {
	if err := spill.Seal(ctx, sorter); err != nil {
		return nil, err
	}
	defer sorter.Discard()
	groups := newTapedGroups(g.space, len(g.Results))
	var m spill.Merger
	for m.Start(sorter, 0); m.Next() && ctx.Err() == nil; {
		if stored := pick(m.Record); stored != nil {
			groups.add(stored)
		}
	}
	return groups, errors.Join(m.Close(), groups.flush(), ctx.Err())
}
