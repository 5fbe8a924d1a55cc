package summary

import (
	"cmp"
	"context"
	"encoding/binary"
	"math"
	"slices"
	"sync/atomic"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/storage/memory"
	"github.com/tieout/tieout/sdk/float80"
)

// While two folds are joined, an entry's item has a key's shard, its right group and its left group.
const (
	groupBits = 30
	noGroup   = 1<<groupBits - 1
)

func itemOf(shard int, left, right uint32) uint64 {
	return uint64(shard)<<(2*groupBits) | uint64(right)<<groupBits | uint64(left)
}

func (e entry) shard() int { return int(e.item >> (2 * groupBits)) }

func (e entry) group(side int) uint32 { return uint32(e.item>>(side*groupBits&63)) & noGroup }

// sideLists has each shard's keys or spellings on both sides.
type sideLists [maxShards][2]keyList

// locate returns a key of the left side or, failing that, of the right.
func (l *sideLists) locate(e entry) (list *keyList, group uint32) {
	if group = e.group(job.Left); group != noGroup {
		return &l[e.shard()][job.Left], group
	}
	return &l[e.shard()][job.Right], e.group(job.Right)
}

// Join takes the results of two complete folds. Most keys are on both sides, so they are paired
// through the left side's table and then sorted just once.
func (p *Plan) Join(ctx context.Context, folds [2]*Fold) (Groups, error) {
	var keys, spellings sideLists
	for side, f := range folds {
		for i, s := range f.shards {
			keys[i][side], spellings[i][side] = s.keys, *f.spellingsOf(s)
		}
	}
	entries, err := p.pairKeys(ctx, folds)
	if err != nil {
		return nil, err
	}
	folds[job.Left].recycle()
	if err := p.sortEntries(ctx, entries, keys.loadDigits); err != nil {
		return nil, err
	}
	folds[job.Left].recycle()
	j := &joined{make([]page, (len(entries)+pageGroups-1)/pageGroups), len(entries), len(p.Results)}
	err = p.inBlocks(ctx, len(j.pages), func(from, to int) (err error) {
		for i := from; i < to && err == nil; i++ {
			some := entries[i*pageGroups : min((i+1)*pageGroups, len(entries))]
			err = cmp.Or(ctx.Err(), p.gatherKeys(&j.pages[i], some, &spellings), p.gatherValues(&j.pages[i], some, folds))
		}
		return err
	})
	folds[job.Left].shards, folds[job.Right].shards = nil, nil
	return j, err
}

// pairKeys returns an entry for each key of either side.
func (p *Plan) pairKeys(ctx context.Context, folds [2]*Fold) ([]entry, error) {
	lefts, rights := folds[job.Left].keyCount(), folds[job.Right].keyCount()
	entries, err := memory.Make[entry](p.guard, lefts+rights)
	if err != nil {
		return nil, err
	}
	var count atomic.Int64
	count.Store(int64(lefts))
	rest := entries
	for i, left := range folds[job.Left].shards {
		right, own := folds[job.Right].shards[i], rest[:left.keys.len()]
		for group := range own {
			own[group].item = itemOf(i, uint32(group), noGroup)
		}
		err := p.inBlocks(ctx, right.keys.len(), func(from, to int) error {
			var found [maxBlock]uint32
			var unpaired []entry
			left.findAll(p.seed, &right.keys, from, found[:to-from])
			for at, group := range found[:to-from] {
				if group == unresolved {
					unpaired = append(unpaired, entry{item: itemOf(i, noGroup, uint32(from+at))})
				} else {
					own[group].item = itemOf(i, group, uint32(from+at))
				}
			}
			copy(entries[int(count.Add(int64(len(unpaired))))-len(unpaired):], unpaired)
			return nil
		})
		if err != nil {
			return nil, err
		}
		rest, left.slots = rest[len(own):], nil
	}
	return entries[:count.Load()], nil
}

// fetchStep is how many keys are fetched in one tight loop, in which the cache misses overlap.
const fetchStep = 256

func (l *sideLists) loadDigits(entries []entry, offset int) {
	for step := range slices.Chunk(entries, fetchStep) {
		for i, e := range step {
			list, group := l.locate(e)
			step[i].digits = list.probes[group].lo()
		}
		for i, e := range step {
			list, group := l.locate(e)
			rest := list.at(int(group))[offset:]
			if cap(rest) < 8 { // the end of a probe
				step[i].digits = uint64(rest[0])<<56 | 1
				continue
			}
			kept := ^(uint64(math.MaxUint64) >> (8 * min(uint(len(rest)), digitBytes)))
			step[i].digits = binary.BigEndian.Uint64(rest[:8])&kept | uint64(min(len(rest), continues))
		}
	}
}

// gatherKeys finds the keys first and copies them in a loop of its own, so that the cache misses overlap.
func (p *Plan) gatherKeys(to *page, entries []entry, lists *sideLists) error {
	var sources [pageGroups]*probe
	for i, e := range entries {
		list, group := lists.locate(e)
		sources[i] = &list.probes[group]
	}
	probes, size := make([]probe, len(entries)), 0
	for i, source := range sources[:len(probes)] {
		probes[i] = *source
	}
	for i := range probes {
		if probes[i].isLong() {
			size += probes[i].longLength()
		}
	}
	if err := p.guard.Reserve(int64(len(probes)*len(probe{}) + size)); err != nil {
		return err
	}
	long := make([]byte, 0, size)
	for i := 0; len(long) < size; i++ {
		if key := &probes[i]; key.isLong() {
			list, group := lists.locate(entries[i])
			key.set(uint64(len(long)), key.hi())
			long = append(long, list.at(int(group))...)
		}
	}
	to.spellings = keyList{probes, long}
	return nil
}

func (p *Plan) gatherValues(to *page, entries []entry, folds [2]*Fold) error {
	var sources [2 * pageGroups][]float80.Float
	places, count, results := make([][2]int16, len(entries)), 0, len(p.Results)
	for side, f := range folds {
		for i, e := range entries {
			if places[i][side] = -1; e.group(side) != noGroup {
				places[i][side], sources[count] = int16(count), f.shards[e.shard()].values[int(e.group(side))*results:]
				count++
			}
		}
	}
	values, err := memory.Make[float80.Float](p.guard, count*results)
	for r := 0; r < results && err == nil; r++ { // the first pass fetches for the others
		for i, source := range sources[:count] {
			values[i*results+r] = source[r]
		}
	}
	to.places, to.values = places, values
	return err
}
