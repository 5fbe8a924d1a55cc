package rowdiff

import (
	"context"
	"errors"
	"slices"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/storage/spill"
)

// joinIndex settles the rows that the index can vouch for, and fetches the others.
func (e *Engine) joinIndex(ctx context.Context) error {
	x := e.index
	if x == nil {
		return nil
	}
	if err := x.alignment.finish(ctx); err != nil {
		return err
	}
	workers := e.space.Workers()
	err := spill.Each(ctx, workers, 2*workers, func(_, task int) error {
		side := x.sides[task%2]
		defer func() { side.builders[task/2] = indexBuilder{} }()
		return side.flush(&side.builders[task/2])
	})
	joiners := make([]joiner, workers)
	window := x.windowRows()
	rows := max(e.inputs[job.Left].Rows(), e.inputs[job.Right].Rows())
	quota := 0
	if rows <= window {
		quota = x.candidateQuota()
	}
	for first := int64(0); first < rows && err == nil; first += window {
		o := newOutcome(first, min(window, rows-first))
		err = spill.Each(ctx, workers, indexPartitions, func(worker, partition int) error {
			j := &joiners[worker]
			j.index, j.outcome, j.partition, j.quota, j.pairs = x, o, partition, quota, j.pairs[:0]
			err := j.join(ctx, 0, tagBits)
			o.candidates[partition] = slices.Clone(j.pairs)
			return err
		})
		if first+window >= rows {
			x.entries.Discard()
			clear(joiners)
		}
		if err == nil {
			err = x.fetch(ctx, o)
		}
	}
	return err
}

// windowRows is how many rows of a very long input have their outcome made at a time, at some bits each.
func (x *index) windowRows() int64 { return max(x.space.Memory()/6&^63, 64) }

// The states of a left entry, in the spare bits of its place. Once it has met a right row, that
// row's place stands in its rowHash.
const (
	waiting   = iota << rowBits
	settled   // it met one right row, with an equal hash
	changed   // it met one right row, with another hash
	contested // its tag repeats on some side, and the rows met so far are unsettled
	stateMask = contested
)

// A joiner works through one partition of the index. A tag is settled if it has exactly one row on
// each side and their hashes are equal, and one-sided if it has one row in all. Keys that share a
// tag are merely left unsettled.
type joiner struct {
	*index
	*outcome
	partition int
	pairs     []candidatePair
	quota     int

	// unmatched has the right entries whose tag the left lacks, unless there were too many.
	lefts, unmatched tagTable
	affordable       int
	buffer           []byte
	chosen           []entry
}

// join handles the tags that equal prefix in all but their last freeBits.
func (j *joiner) join(ctx context.Context, prefix uint64, freeBits uint) error {
	const bytesPerEntry = 48 // with its links and their slices' spare room
	j.affordable = max(j.space.WorkerMemory()/3/bytesPerEntry, 8)
	j.lefts.reset()
	j.unmatched.reset()
	err := j.each(ctx, job.Left, prefix, freeBits, func(entries []entry) bool {
		j.lefts.entries = append(j.lefts.entries, entries...)
		return len(j.lefts.entries) <= j.affordable
	})
	switch {
	case err != nil:
		return err
	case len(j.lefts.entries) <= j.affordable:
		j.lefts.build()
		err = j.each(ctx, job.Right, prefix, freeBits, j.probe)
		if j.alignment != nil {
			j.contestRepeats()
		}
		j.sweepLefts()
		j.sweepUnmatched()
		return err
	case freeBits == 0:
		return errors.Join(j.unsettleAll(ctx, job.Left, prefix), j.unsettleAll(ctx, job.Right, prefix))
	}
	if err := j.join(ctx, prefix<<1, freeBits-1); err != nil {
		return err
	}
	return j.join(ctx, prefix<<1|1, freeBits-1)
}

// each visits a side's entries under a prefix, some at a time, until visit returns false.
func (j *joiner) each(ctx context.Context, side int, prefix uint64, freeBits uint, visit func([]entry) bool) error {
	for _, seg := range j.sides[side].segments {
		from, to := int(seg.bounds[j.partition]), int(seg.bounds[j.partition+1])
		stored, err := j.entries.View(seg.offset+int64(from)*entryBytes, (to-from)*entryBytes, &j.buffer)
		if err != nil {
			return err
		}
		entries := entriesIn(stored)
		if freeBits < tagBits {
			j.chosen = slices.DeleteFunc(append(j.chosen[:0], entries...), func(e entry) bool { return e.place>>tagShift>>freeBits != prefix })
			entries = j.chosen
		}
		if !visit(entries) || ctx.Err() != nil {
			break
		}
	}
	return ctx.Err()
}

func (j *joiner) unsettleAll(ctx context.Context, side int, tag uint64) error {
	return j.each(ctx, side, tag, 0, func(entries []entry) bool {
		for _, e := range entries {
			if side == job.Left {
				j.contest(&e)
			} else {
				j.unsettled[side].add(e.place)
			}
		}
		return true
	})
}

// settle pairs a left entry with a right one if they are equal and it has met no other.
func (left *entry) settle(right entry) bool {
	if (left.place^right.place)>>rowBits|(left.rowHash^right.rowHash) != 0 {
		return false
	}
	*left = entry{right.place, left.place | settled}
	return true
}

func (j *joiner) probe(rights []entry) bool {
	lefts, newest, mask := j.lefts.entries, j.lefts.newest, uint64(len(j.lefts.newest)-1)
	for _, right := range rights {
		if !lefts[newest[right.place>>tagShift&mask]].settle(right) {
			j.probeChain(right)
		}
	}
	return true
}

func (j *joiner) probeChain(right entry) {
	switch left := j.lefts.find(right.place); {
	case left.settle(right):
	case left.place&stateMask == waiting:
		*left = entry{right.place, left.place | changed}
	case left == &j.lefts.entries[0] && len(j.unmatched.entries) < j.affordable:
		j.unmatched.entries = append(j.unmatched.entries, right)
	default:
		j.unsettled[job.Right].add(right.place)
		j.contest(left)
	}
}

// contestRepeats finds the repeated tags that no probe gives away, as their entries came settled.
func (j *joiner) contestRepeats() {
	entries, older := j.lefts.entries, j.lefts.older
	for i := 1; i < len(older); i++ {
		for at := older[i]; at != 0; at = older[at] {
			if (entries[at].place^entries[i].place)>>tagShift == 0 {
				j.contest(&entries[at])
				j.contest(&entries[i])
				break
			}
		}
	}
}

// sweepLefts disposes of the left entries, oldest first, so that a repeat is noticed before its
// tag's newest entry is taken for unique.
func (j *joiner) sweepLefts() {
	done := uint64(settled)
	if !j.trustsHashes {
		done = contested
	}
	// A file's last record may lack its line ending, so no other can be put after it.
	last := uint64(j.inputs[job.Right].Rows() - 1)
	for i := range j.lefts.entries {
		left := &j.lefts.entries[i]
		switch state := left.place & stateMask; {
		case state == done || state == contested:
		case state == waiting:
			if newest := j.lefts.find(left.place); newest != left {
				j.contest(left)
				j.contest(newest)
			} else {
				j.oneSided[job.Left].add(left.place)
			}
		case len(j.pairs) < j.quota && left.rowHash&rowMask != last:
			j.pairs = append(j.pairs, candidatePair{uint32(left.place), uint32(left.rowHash)})
		default:
			j.contest(left)
		}
	}
}

func (j *joiner) sweepUnmatched() {
	t := &j.unmatched
	complete := len(t.entries) < j.affordable
	t.build()
	for i := 1; i < len(t.entries); i++ {
		right := &t.entries[i]
		if newest := t.find(right.place); newest == right && right.place&stateMask == waiting && complete {
			j.oneSided[job.Right].add(right.place)
		} else {
			j.unsettled[job.Right].add(right.place)
			newest.place |= contested
		}
	}
}

// contest unsettles a left entry's row, and the right one that it has met.
func (j *joiner) contest(left *entry) {
	switch left.place & stateMask {
	case contested:
		return
	case settled, changed:
		j.unsettled[job.Right].add(left.rowHash)
	}
	j.unsettled[job.Left].add(left.place)
	left.place |= contested
}
