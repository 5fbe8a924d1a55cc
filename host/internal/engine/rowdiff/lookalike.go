package rowdiff

import (
	"cmp"
	"context"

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
// Only the keys whose loose hash both sides seem to have are sorted.
func (e *Engine) diagnoseKeys(ctx context.Context) error {
	shared, err := sharedHashes(ctx, e.space, e.looseHashes)
	if err != nil || shared == nil {
		return err
	}
	workers, sorted := e.space.Workers(), e.space.NewSorter(partitionBits, 4)
	defer sorted.Discard()
	err = spill.Each(ctx, workers, len(e.inputs), func(worker, side int) (err error) {
		var m spill.Merger
		for m.Start(e.findings[OnlyLeft+Kind(side)], 0); err == nil && m.NextUntil(ctx); {
			if shared.mayHave(m.Lo) {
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
