package match

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/tieout/tieout/host/internal/engine/match/pass"
	"github.com/tieout/tieout/host/internal/hint"
	"github.com/tieout/tieout/host/internal/storage/spill"
	"github.com/tieout/tieout/sdk"
)

// maxGroupBytes keeps places within a group to 32 bits.
const maxGroupBytes = 4 << 30

// workingBytes estimates the memory that matching takes for a row, besides its stored bytes.
func workingBytes(reference, text []byte) uint32 {
	const perRow, perReference, perText = 170, 70, 100
	return uint32(perRow + perReference*min(len(reference), 1) + perText*min(len(text), 1) + len(reference) + len(text))
}

// matchGroups matches the rows that were scanned, a partition to a worker.
func (e *Engine) matchGroups(ctx context.Context) error {
	if err := spill.Seal(ctx, e.rows); err != nil {
		return err
	}
	workers := make([]groupWorker, e.space.Workers())
	err := spill.Each(ctx, len(workers), e.rows.Partitions(), func(worker, partition int) error {
		w := &workers[worker]
		if w.Engine == nil {
			*w = groupWorker{Engine: e, worker: worker, group: e.newGroup(worker)}
		}
		return w.matchPartition(ctx, partition)
	})
	if e.rows.Discard(); err != nil {
		return err
	}
	for i := range workers {
		e.tally.merge(&workers[i].tally)
	}
	return spill.Seal(ctx, e.results[:]...)
}

// A groupWorker loads one group after another.
type groupWorker struct {
	*Engine
	worker int
	merger spill.Merger
	group  *group
	tally  tally
	// holdsLarge says that the group has outgrown the worker's share, and that Engine.large is locked.
	holdsLarge bool
}

// groupMemory is the most that one group may take. It does not depend on the workers.
func (e *Engine) groupMemory() int64 {
	const others = 14 << 20 // for the runtime, and the small groups that are matched meanwhile
	return min(max(e.space.Memory()/2-others, others), maxGroupBytes)
}

func (w *groupWorker) matchPartition(ctx context.Context, partition int) error {
	defer w.release()
	// Keys with one hash are all but unknown. Each after the first is loaded on a further pass.
	for done, again := []sdk.Key(nil), true; again; {
		w.merger.Start(w.rows, partition)
		var skipped []sdk.Key
		var err error
		for more := w.merger.NextUntil(ctx); more && err == nil; {
			more, err = w.matchNext(ctx, done, &skipped)
		}
		if err = errors.Join(err, w.merger.Close()); err != nil {
			return err
		}
		done, again = skipped, len(skipped) > 0
	}
	return nil
}

// matchNext loads and matches the group that the merger is at, and reports whether more follow.
// If wanted is set, it passes over the groups that are not in it.
func (w *groupWorker) matchNext(ctx context.Context, wanted []sdk.Key, skipped *[]sdk.Key) (more bool, err error) {
	g, hash, started, need := w.group, w.merger.Hi, false, int64(0)
	listed := func(keys []sdk.Key, key sdk.Key) bool {
		return slices.ContainsFunc(keys, func(k sdk.Key) bool { return bytes.Equal(k, key) })
	}
	for more = true; more && w.merger.Hi == hash; more = w.merger.NextUntil(ctx) {
		b := cutBlock(w.merger.Record)
		key := b.key
		switch {
		case wanted != nil && !listed(wanted, key):
			continue
		case !started:
			g.start(key)
			started = true
		case !bytes.Equal(key, g.key):
			if !listed(*skipped, key) {
				*skipped = append(*skipped, slices.Clone(key))
			}
			continue
		}
		need += int64(b.working) + int64(len(b.rows))*5/4
		if need > int64(w.space.WorkerMemory())/4 && !w.holdsLarge {
			w.large.Lock()
			w.holdsLarge = true
		}
		if g.counts[b.side] += int(b.count); need <= w.groupMemory() {
			g.data = append(g.data, b.rows...)
		}
	}
	defer w.release()
	switch {
	case !started || ctx.Err() != nil:
	case need > w.groupMemory():
		w.tally.fail(g.key, w.tooLarge(g, need))
	default:
		err = g.match(ctx, &w.tally)
	}
	return more, err
}

// release gives up the memory of a large group, before another worker takes as much.
func (w *groupWorker) release() {
	if w.holdsLarge {
		w.group, w.holdsLarge = w.newGroup(w.worker), false
		debug.FreeOSMemory()
		w.large.Unlock()
	}
}

func (e *Engine) tooLarge(g *group, need int64) error {
	const step = 64 << 20
	enough := (2*need + 32<<20 + step - 1) / step * step
	rows := fmt.Sprintf("%d rows", g.counts[0]+g.counts[1])
	if len(e.spec.By) > 0 {
		rows += " of " + e.describeGroup(g.key)
	}
	advice := hint.Say("; divide them by an account or a currency with ", sdk.Setting{Name: "by", Value: "COLUMNS"})
	if need <= maxGroupBytes {
		advice = advice.Say(", or allow ", sdk.Setting{Name: "memory", Value: fmt.Sprintf("%dMB", enough>>20)})
	}
	return hint.Advise(fmt.Errorf("%w: the %s must be in memory together to be matched, and do not fit", sdk.ErrRefused, rows), advice)
}

func (e *Engine) describeGroup(key sdk.Key) string {
	return fmt.Sprintf("the group %q", fieldsOf(key))
}

func fieldsOf(key sdk.Key) (fields []string) {
	for field := range key.Fields() {
		fields = append(fields, string(field))
	}
	return fields
}

func (e *Engine) newGroup(worker int) *group {
	g := &group{Engine: e, matcher: pass.New(&e.plan), decisionPass: len(e.passNames()) - 1}
	for i, sorter := range e.results {
		g.out[i] = sorter.Writer(worker)
	}
	return g
}
