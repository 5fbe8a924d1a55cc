package summary

import (
	"cmp"
	"context"
	"encoding/binary"
	"math"
	"slices"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/storage/memory"
	"github.com/tieout/tieout/sdk/float80"
)

// A Group is one key with what each side has for it.
type Group struct {
	// Spelling is the key as the left side first wrote it or, failing that, the right.
	Spelling []byte
	// Values has each side's results; nil for a side that lacks the key.
	Values [2][]float80.Float
	// accuracies stand beside Values if the plan is Exact.
	accuracies [2][]accuracy
}

// Groups is the union of both sides' keys, in key order. It is safe for concurrent use.
type Groups interface {
	Len() int
	// At returns a group, which the caller leaves unchanged.
	At(i int) (Group, error)
}

// A Side is one side's completed results, in key order.
type Side struct {
	keys, spellings keyList
	values          []float80.Float // every result of each key in turn
}

// Sort hands over a complete fold's results.
func (f *Fold) Sort(ctx context.Context) (side *Side, err error) {
	f.recycle()
	entries, err := memory.Make[entry](f.guard, f.keyCount())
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
	f.recycle()
	side = &Side{}
	if side.keys, err = f.gatherKeys(ctx, entries, func(s *shard) *keyList { return &s.keys }); err != nil {
		return nil, err
	}
	if side.spellings = side.keys; f.keepsSpellings() {
		if side.spellings, err = f.gatherKeys(ctx, entries, f.spellingsOf); err != nil {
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

// fetchStep is how many keys are fetched in one tight loop, in which the cache misses overlap.
const fetchStep = 256

func (f *Fold) loadDigits(entries []entry, offset int) {
	for step := range slices.Chunk(entries, fetchStep) {
		for i, e := range step {
			s, group := f.locate(e)
			step[i].digits = s.keys.probes[group].lo()
		}
		for i, e := range step {
			s, group := f.locate(e)
			rest := s.keys.at(group)[offset:]
			if cap(rest) < 8 { // the end of a probe
				step[i].digits = uint64(rest[0])<<56 | 1
				continue
			}
			kept := ^(uint64(math.MaxUint64) >> (8 * min(uint(len(rest)), digitBytes)))
			step[i].digits = binary.BigEndian.Uint64(rest[:8])&kept | uint64(min(len(rest), continues))
		}
	}
}

func (f *Fold) gatherKeys(ctx context.Context, entries []entry, of func(*shard) *keyList) (sorted keyList, err error) {
	var sources []keyList
	size := 0
	for _, s := range f.shards {
		sources, size = append(sources, *of(s)), size+len(of(s).long)
	}
	if sorted.probes, err = memory.Make[probe](f.guard, len(entries)); err != nil {
		return sorted, err
	}
	err = f.inBlocks(ctx, len(entries), func(from, to int) error {
		probes := sorted.probes[from:to]
		for i, e := range entries[from:to] {
			probes[i] = sources[e.item>>32].probes[uint32(e.item)]
		}
		return nil
	})
	if err != nil || size == 0 {
		return sorted, err
	}
	// The long keys' bytes follow, so that all later reading is in order.
	if sorted.long, err = memory.Make[byte](f.guard, size); err != nil {
		return sorted, err
	}
	end := 0
	for i := range sorted.probes {
		if p := &sorted.probes[i]; p.isLong() {
			entries[i].digits = p.lo()
			p.set(uint64(end), p.hi())
			end += p.longLength()
		}
	}
	return sorted, f.inBlocks(ctx, len(entries), func(from, to int) error {
		for i := from; i < to; i++ {
			if sorted.probes[i].isLong() {
				copy(sorted.at(i), sources[entries[i].item>>32].long[entries[i].digits:])
			}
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
	var sources [][]float80.Float
	for _, s := range f.shards {
		sources = append(sources, s.values)
	}
	return sorted, f.inBlocks(ctx, len(entries), func(from, to int) error {
		for r := range results { // the first pass fetches for the others
			values, at := sorted[from*results:to*results], r
			for _, e := range entries[from:to] {
				values[at] = sources[e.item>>32][int(uint32(e.item))*results+r]
				at += results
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
	places [][2]int32
}

// Join aligns the keys of two sides.
func (p *Plan) Join(left, right *Side) (Groups, error) {
	lefts, rights := left.keys.len(), right.keys.len()
	places, err := memory.Make[[2]int32](p.guard, lefts+rights)
	if err != nil {
		return nil, err
	}
	places = places[:0]
	for l, r := 0, 0; l < lefts || r < rights; {
		order := cmp.Compare(rights-r, lefts-l)
		if l < lefts && r < rights {
			order = left.keys.compare(l, &right.keys, r)
		}
		place := [2]int32{-1, -1}
		if order <= 0 {
			place[job.Left], l = int32(l), l+1
		}
		if order >= 0 {
			place[job.Right], r = int32(r), r+1
		}
		places = append(places, place)
	}
	return &joined{[2]*Side{left, right}, len(p.Results), places}, nil
}

func (j *joined) Len() int { return len(j.places) }

func (j *joined) At(i int) (Group, error) {
	var spelling []byte
	var before, after []float80.Float
	if side, at := j.sides[job.Right], int(j.places[i][job.Right]); at >= 0 {
		spelling, after = side.spellings.at(at), side.values[at*j.results:][:j.results]
	}
	if side, at := j.sides[job.Left], int(j.places[i][job.Left]); at >= 0 {
		spelling, before = side.spellings.at(at), side.values[at*j.results:][:j.results]
	}
	return Group{Spelling: spelling, Values: [2][]float80.Float{before, after}}, nil
}
