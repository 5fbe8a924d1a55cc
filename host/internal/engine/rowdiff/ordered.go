package rowdiff

import (
	"bytes"
	"context"
	"slices"
	"sort"
	"sync"
	"sync/atomic"

	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/storage/spill"
)

// An alignment indexes two files that are in the same order. The left side's scan only notes where
// its rows start. Each right chunk is then held against the left bytes that should correspond, and a
// pair of identical records takes one entry, settled from the start, in place of two hashed ones.
//
// Every other row is indexed as usual, so a pair that is missed costs only time.
type alignment struct {
	*index
	aligners []*aligner // by worker
	// drift is how far a left record was past its right one when last seen, in bytes.
	drift atomic.Int64
	// misses counts the latest right chunks that found too few pairs. Enough of them end the attempt.
	misses  atomic.Int32
	stopped atomic.Bool
	// unpaired has the rows that were passed over, which are those that must be read again.
	unpaired *spill.File

	mu       sync.Mutex
	deferred []deferredChunk // from the first row on
	// stretches has each side's rows that aligners have indexed, in order.
	stretches [2][]stretch
}

// A deferredChunk is a left chunk that the scan did not index.
type deferredChunk struct {
	offset, end, first, rows int64
	starts                   spill.Extent
}

// A stretch is the rows from one number up to another.
type stretch struct {
	from, to int64
	unpaired spill.Extent
}

// orderedAlike reports whether an alignment is possible and, by the first records, worth trying.
func (x *index) orderedAlike() bool {
	left, right := x.inputs[job.Left], x.inputs[job.Right]
	if !x.rawRows || !x.trustsHashes || left.Spools() || !left.Splittable() ||
		slices.ContainsFunc(x.columns[:x.keys], func(c Column) bool { return x.nullsDiffer(&c) }) {
		return false
	}
	head, lines, shared := left.Head(), 0, 0
	for line := range bytes.Lines(right.Head()) {
		if lines++; bytes.Contains(head, line) {
			shared++
		}
	}
	return 2*shared > lines
}

func (x *index) newAlignment() *alignment {
	return &alignment{index: x, aligners: make([]*aligner, x.space.Workers()), unpaired: x.space.NewFile()}
}

func (a *alignment) active() bool { return a != nil && !a.stopped.Load() }

func (a *alignment) aligner(worker int) *aligner {
	if a.aligners[worker] == nil {
		a.aligners[worker] = a.newAligner(worker)
	}
	return a.aligners[worker]
}

func (a *alignment) noteMiss() {
	const patience = 10
	if int(a.misses.Add(1)) > patience+a.space.Workers() {
		a.stopped.Store(true)
	}
}

// deferChunk takes the left chunks in order, each once its starts are stored.
func (a *alignment) deferChunk(c *table.Chunk, starts spill.Extent) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.deferred = append(a.deferred, deferredChunk{c.Offset, c.Offset + int64(c.Starts[c.Len()]), c.First, int64(c.Len()), starts})
}

// deferredWithin returns the chunks, so far, that have some of a range of bytes.
func (a *alignment) deferredWithin(from, to int64) []deferredChunk {
	a.mu.Lock()
	chunks := a.deferred
	a.mu.Unlock()
	chunks = chunks[sort.Search(len(chunks), func(i int) bool { return chunks[i].end > from }):]
	return chunks[:sort.Search(len(chunks), func(i int) bool { return chunks[i].offset >= to })]
}

// stretchesAfter returns the place of the first of a side's stretches that ends after a row.
func (a *alignment) stretchesAfter(side int, row int64) int {
	return sort.Search(len(a.stretches[side]), func(i int) bool { return a.stretches[side][i].to > row })
}

// claim records a stretch of each side, unless some of the left one has been taken.
func (a *alignment) claim(claimed [2]stretch) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	for side, s := range claimed {
		at := a.stretchesAfter(side, s.from)
		if at < len(a.stretches[side]) && a.stretches[side][at].from < s.to {
			return false // right stretches are chunks, and never overlap
		}
		a.stretches[side] = slices.Insert(a.stretches[side], at, s)
	}
	return true
}

// finish indexes the deferred rows that no aligner has claimed.
func (a *alignment) finish(ctx context.Context) error {
	if a == nil || len(a.deferred) == 0 {
		return nil
	}
	defer clear(a.aligners)
	last := a.deferred[len(a.deferred)-1]
	rows, window := last.first+last.rows, a.windowRows()
	for first := int64(0); first < rows; first += window {
		err := a.reread(ctx, job.Left, []*rowSet{a.unclaimed(first, min(window, rows-first))}, func(worker int) []visitor {
			return []visitor{func(s *selection) error { return a.aligner(worker).indexRows(job.Left, s) }}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *alignment) unclaimed(first, rows int64) *rowSet {
	set, row, end := newRowSet(first, rows), first, first+rows
	for claimed := a.stretches[job.Left][a.stretchesAfter(job.Left, first):]; row < end; row++ {
		if len(claimed) > 0 && row >= claimed[0].from {
			row, claimed = claimed[0].to-1, claimed[1:]
		} else {
			set.add(uint64(row))
		}
	}
	return set
}

// restore fills in the rows of a chunk that were kept, and returns the wanted ones that were not.
func (a *alignment) restore(side int, c *rereadChunk, wanted []*rowSet) (*rowSet, error) {
	missing := union(wanted, c.first, len(c.starts)-1)
	end := c.first + missing.rows
	for _, s := range a.stretches[side][a.stretchesAfter(side, c.first):] {
		if s.from >= end {
			break
		}
		stored, err := a.unpaired.View(s.unpaired.Offset, int(s.unpaired.Length), &c.scratch)
		for len(stored) > 0 && err == nil {
			var r spill.Record
			if r, stored, err = spill.CutRecord(stored); c.first <= int64(r.Hi) && int64(r.Hi) < end {
				at := int64(r.Hi) - c.first
				copy(c.written[c.starts[at]:c.starts[at+1]], r.Data)
				missing.remove(int64(r.Hi))
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return missing, nil
}
