package summary

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/storage/spill"
	"github.com/tieout/tieout/sdk"
)

// An overflow keeps a fold within a share of memory, by hybrid aggregation. Once the share is
// used, the rows of further keys are sorted by key on disk, and folded afterwards a few keys at a
// time. Each key's rows still come in input order.
type overflow struct {
	rows *spill.Sorter // by key hash and row
	// share is the bytes that each shard may hold, and reserved what the accumulators have taken.
	share    int64
	reserved atomic.Int64
	used     atomic.Bool
	// all sends every row to disk, for results that keep each value of a large input.
	all bool
}

// Limit has the fold hold about so many bytes, and overflow into a space.
func (f *Fold) Limit(space *spill.Space, bytes int64) {
	if len(f.By) == 0 {
		return
	}
	holistic := slices.ContainsFunc(f.operations, func(op sdk.Operation) bool { return op.Holistic })
	f.overflow = &overflow{
		rows: space.NewSorter(0, 8), share: bytes / int64(len(f.shards)),
		all: holistic && (f.in.Size() == 0 || f.in.Size() > 2*bytes),
	}
}

// bytesHeld estimates a shard's memory, counting slices at the size that doubling can leave them.
func (f *Fold) bytesHeld(s *shard) int64 {
	const perKey, perResult = 32, 48
	keys := s.keys.len() * (perKey + perResult*len(f.Results) + int(unsafe.Sizeof(exactTotals{}))*len(f.lanes))
	return 2 * int64(keys+len(s.keys.long)+len(s.spellings.long))
}

// admitsKeys reports whether a shard has room for keys that it has not seen.
func (f *Fold) admitsKeys(s *shard) bool {
	o := f.overflow
	return o == nil || !o.all && f.bytesHeld(s)+o.reserved.Load()/int64(len(f.shards)) < o.share
}

// divert sends the rows that got no group to disk, and returns the others.
func (f *Fold) divert(c *table.Chunk, w *scratch, rows []uint32) ([]uint32, error) {
	if !slices.Contains(w.groups, unresolved) {
		return rows, nil
	}
	f.overflow.used.Store(true)
	out, slots := f.overflow.rows.Writer(c.Worker), f.slotsIn(f.in)
	kept, groups := w.kept[:0], w.groups[:0]
	for i, group := range w.groups {
		if group != unresolved {
			kept, groups = append(kept, rows[i]), append(groups, group)
			continue
		}
		w.spelling = c.AppendShuffled(w.spelling[:0], int(rows[i]), slots, f.runOn)
		if err := out.Add(xxh3.Hash(w.keys.key(rows[i])), uint64(c.Number(int(rows[i]))), w.spelling); err != nil {
			return nil, err
		}
	}
	w.kept, w.groups = kept, groups
	return kept, nil
}

// Drain completes a side that has been read, overflow and all, and sends its groups.
func (f *Fold) Drain(ctx context.Context, send func(channel int, r spill.Record) error) error {
	err := f.completeAndSend(ctx, send)
	if f.overflow == nil || !f.overflow.used.Load() || err != nil && !isKeyError(err) {
		return err
	}
	rows := f.overflow.rows
	defer rows.Discard()
	if err := spill.Seal(ctx, rows); err != nil {
		return err
	}
	var m spill.Merger
	m.Start(rows, 0)
	for more := m.Next(); more && (err == nil || isKeyError(err)); {
		var failed error
		more, failed = f.foldSorted(ctx, &m, send)
		err = firstKeyError(err, failed)
	}
	return cmp.Or(err, m.Close())
}

// foldSorted folds the next keys of the sorted overflow, as many as fit.
func (f *Fold) foldSorted(ctx context.Context, m *spill.Merger, send func(int, spill.Record) error) (more bool, err error) {
	in := f.in.Description().Input(f.in.Spec)
	plan := *f.Plan
	plan.workers = 1
	next, err := plan.Fold(f.side, in)
	if err != nil {
		return false, err
	}
	replay, share := in.Replay(), f.overflow.share*int64(len(f.shards))
	hash, bytes := m.Hi, int64(0)
	for more = true; more && (m.Hi == hash || next.bytesHeld(next.shards[0])+bytes < share) && ctx.Err() == nil; more = m.Next() {
		replay.Add(int64(m.Lo), m.Data)
		hash, bytes = m.Hi, bytes+int64(len(m.Data))
	}
	if err := cmp.Or(ctx.Err(), replay.Flush()); err != nil {
		return false, err
	}
	return more, next.completeAndSend(ctx, send)
}

func isKeyError(err error) bool { return errors.As(err, new(*KeyError)) }

// firstKeyError returns the error that a fold of all keys at once would have reported.
func firstKeyError(a, b error) error {
	var first, second *KeyError
	if a == nil || b != nil && (!errors.As(b, &second) || errors.As(a, &first) && second.First < first.First) {
		return b
	}
	return a
}
