package rowdiff

import (
	"cmp"
	"context"
	"math/bits"

	"github.com/zeebo/xxh3"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/storage/pack"
	"github.com/tieout/tieout/host/internal/storage/spill"
	"github.com/tieout/tieout/host/internal/value/rule"
)

// looseHash hashes the loaded one-sided key in a form that its other spellings share.
func (c *comparer) looseHash(side int) uint64 {
	loose := c.scratch[:0]
	for _, cell := range c.match.Cells[side][:c.keys] {
		loose = append(rule.AppendLooseKey(loose, cell), 0)
	}
	c.scratch = loose
	return xxh3.Hash(loose)
}

// diagnoseKeys pairs one-sided keys that look alike, in input order, and says how they differ.
// Only the keys whose loose hash the other side seems to have are sorted.
func (e *Engine) diagnoseKeys(ctx context.Context) error {
	oneSided := [2]*spill.Sorter{e.findings[OnlyLeft], e.findings[OnlyRight]}
	if oneSided[job.Left].Count() == 0 || oneSided[job.Right].Count() == 0 {
		return nil
	}
	var filters [2]bloomFilter
	workers, sorted := e.space.Workers(), e.space.NewSorter(partitionBits, 4)
	defer sorted.Discard()
	err := spill.Each(ctx, workers, len(filters), func(_, side int) error {
		filters[side] = newBloomFilter(oneSided[side].Count(), e.space.WorkerMemory()/4)
		var m spill.Merger
		for m.Start(oneSided[side], 0); m.NextUntil(ctx); {
			filters[side].add(m.Lo)
		}
		return m.Close()
	})
	if err != nil {
		return err
	}
	err = spill.Each(ctx, workers, len(filters), func(worker, side int) (err error) {
		var m spill.Merger
		for m.Start(oneSided[side], 0); err == nil && m.NextUntil(ctx); {
			if filters[1-side].mayHave(m.Lo) {
				err = sorted.Writer(worker).Add(m.Lo, rowPlace(side, int64(m.Hi)), pack.Prefix(m.Data, e.keys))
			}
		}
		return cmp.Or(err, m.Close())
	})
	if err = cmp.Or(err, spill.Seal(ctx, sorted)); err != nil {
		return err
	}
	mergers := make([]spill.Merger, workers)
	defer e.mergeTallies()
	return spill.Each(ctx, workers, sorted.Partitions(), func(worker, partition int) error {
		mergers[worker].Start(sorted, partition)
		return e.worker(worker).pairLookalikes(ctx, &mergers[worker])
	})
}

func (c *comparer) pairLookalikes(ctx context.Context, m *spill.Merger) error {
	// Only rows that repeat very often can pass this; the diagnosis then undercounts.
	const heldBytes = 64 << 10
	rules := make([]*rule.Rule, c.keys)
	for i := range rules {
		if rules[i] = c.columns[i].keyRule; c.wholeRows {
			rules[i] = c.columns[i].rule
		}
	}
	left, right := c.match.Cells[job.Left][:c.keys], c.match.Cells[job.Right][:c.keys]
	var held, waiting []byte
	var hash uint64
	for m.NextUntil(ctx) {
		if m.Hi != hash {
			hash, held, waiting = m.Hi, held[:0], nil
		}
		if side, _ := splitPlace(m.Lo); side == job.Left && len(held) < heldBytes {
			held = pack.Append(held, m.Data)
			waiting = held
		} else if side == job.Right && len(waiting) > 0 {
			var key []byte
			key, waiting = pack.Cut(waiting)
			pack.Split(left, key)
			pack.Split(right, m.Data)
			c.tally.Keys.Add(rules, left, right)
		}
	}
	return m.Close()
}

// A bloomFilter keeps all the bits of a hash in one word.
type bloomFilter []uint64

func newBloomFilter(hashes int64, mostBytes int) bloomFilter {
	const hashesPerWord = 6
	return make(bloomFilter, min(hashes/hashesPerWord, int64(mostBytes/8))+1)
}

func (f bloomFilter) place(hash uint64) (word *uint64, mask uint64) {
	at, _ := bits.Mul64(hash, uint64(len(f)))
	return &f[at], 1<<(hash&63) | 1<<(hash>>6&63) | 1<<(hash>>12&63) | 1<<(hash>>18&63)
}

func (f bloomFilter) add(hash uint64) {
	word, mask := f.place(hash)
	*word |= mask
}

func (f bloomFilter) mayHave(hash uint64) bool {
	word, mask := f.place(hash)
	return *word&mask == mask
}
