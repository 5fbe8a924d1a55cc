package compare

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"math"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/memory"
	"github.com/tieout/tieout/sdk/float80"
)

// A Group is one key with what each side has for it.
type Group struct {
	// Spelling is the key as the left side first wrote it or, failing that, the right.
	Spelling []byte
	// Values has each side's results; nil for a side that lacks the key.
	Values [2][]float80.Float
}

// Groups is the union of both sides' keys, in key order. It is safe for concurrent use.
type Groups interface {
	Len() int
	// At returns a group, which the caller leaves unchanged.
	At(i int) (Group, error)
}

// A Side is one side's completed results, in key order.
type Side struct {
	keys, spellings texts
	values          []float80.Float // every result of each key in turn
}

// Sort hands over a complete fold's results.
func (f *Fold) Sort(ctx context.Context) (side *Side, err error) {
	count := 0
	for _, s := range f.shards {
		count += s.keys.len()
	}
	entries, err := memory.Make[entry](f.guard, count)
	if err != nil {
		return nil, err
	}
	entries = entries[:0]
	for i, s := range f.shards {
		for group := range s.keys.len() {
			entries = append(entries, entry{item: uint64(i)<<32 | uint64(group)})
		}
	}
	if err := f.sortEntries(entries, f.loadDigits); err != nil {
		return nil, err
	}
	side = &Side{}
	if side.keys, err = f.gatherTexts(ctx, entries, func(s *shard) *texts { return &s.keys }); err != nil {
		return nil, err
	}
	if side.spellings = side.keys; f.keepsSpellings() {
		if side.spellings, err = f.gatherTexts(ctx, entries, f.spellingsOf); err != nil {
			return nil, err
		}
	}
	side.values, err = f.gatherValues(ctx, entries)
	f.shards = nil
	return side, err
}

func (f *Fold) locate(e entry) (s *shard, group int) {
	return f.shards[e.item>>32], int(uint32(e.item))
}

func (f *Fold) loadDigits(entries []entry, offset int) {
	for i := range entries {
		s, group := f.locate(entries[i])
		rest := s.keys.at(group)[offset:]
		kept := ^(uint64(math.MaxUint64) >> (8 * min(uint(len(rest)), digitBytes)))
		entries[i].digits = binary.BigEndian.Uint64(rest[:8])&kept | uint64(min(len(rest), continues))
	}
}

// gatherTexts finds every text before it copies any, so that the cache misses overlap. It keeps
// each one's start in its entry's digits.
func (f *Fold) gatherTexts(ctx context.Context, entries []entry, of func(*shard) *texts) (sorted texts, err error) {
	var sources []*texts
	for _, s := range f.shards {
		sources = append(sources, of(s))
	}
	if sorted.ends, err = memory.Make[int](f.guard, len(entries)); err != nil {
		return sorted, err
	}
	size := 0
	for i, e := range entries {
		start, end := sources[e.item>>32].bounds(int(uint32(e.item)))
		size += end - start
		entries[i].digits, sorted.ends[i] = uint64(start), size
	}
	if sorted.data, err = memory.Make[byte](f.guard, size); err != nil {
		return sorted, err
	}
	return sorted, f.inBlocks(ctx, len(entries), func(from, to int) error {
		for i := from; i < to; i++ {
			copy(sorted.at(i), sources[entries[i].item>>32].data[entries[i].digits:])
		}
		return nil
	})
}

func (f *Fold) gatherValues(ctx context.Context, entries []entry) ([]float80.Float, error) {
	results := len(f.Results)
	sorted, err := memory.Make[float80.Float](f.guard, len(entries)*results)
	if err != nil {
		return nil, err
	}
	return sorted, f.inBlocks(ctx, len(entries), func(from, to int) error {
		for i := from; i < to; i++ {
			s, group := f.locate(entries[i])
			for r := range results {
				sorted[i*results+r] = s.values[group*results+r]
			}
		}
		return nil
	})
}

// joined is the Groups of two sides in memory.
type joined struct {
	sides   [2]*Side
	results int
	// places has each group's index on each side, or -1.
	places [][2]int
}

// Join aligns the keys of two sides.
func (p *Plan) Join(left, right *Side) (Groups, error) {
	lefts, rights := left.keys.len(), right.keys.len()
	places, err := memory.Make[[2]int](p.guard, lefts+rights)
	if err != nil {
		return nil, err
	}
	places = places[:0]
	for l, r := 0, 0; l < lefts || r < rights; {
		order := cmp.Compare(rights-r, lefts-l)
		if l < lefts && r < rights {
			order = bytes.Compare(left.keys.at(l), right.keys.at(r))
		}
		place := [2]int{-1, -1}
		if order <= 0 {
			place[job.Left], l = l, l+1
		}
		if order >= 0 {
			place[job.Right], r = r, r+1
		}
		places = append(places, place)
	}
	return &joined{[2]*Side{left, right}, len(p.Results), places}, nil
}

func (j *joined) Len() int { return len(j.places) }

func (j *joined) At(i int) (g Group, err error) {
	for side := job.Right; side >= job.Left; side-- {
		if at := j.places[i][side]; at >= 0 {
			g.Spelling = j.sides[side].spellings.at(at)
			g.Values[side] = j.sides[side].values[at*j.results:][:j.results]
		}
	}
	return g, nil
}
