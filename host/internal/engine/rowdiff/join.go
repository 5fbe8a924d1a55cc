package rowdiff

import (
	"context"
	"errors"
	"math/bits"
	"slices"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/storage/spill"
)

// settle joins the index. Rows that it cannot vouch for are judged as couples, or sent to the sorter.
func (e *Engine) settle(ctx context.Context) error {
	x := e.index
	if x == nil {
		return nil
	}
	workers := e.space.Workers()
	err := spill.Each(ctx, workers, 2*workers, func(_, task int) error {
		side := x.sides[task%2]
		defer func() { side.builders[task/2] = indexBuilder{} }()
		return side.flush(&side.builders[task/2])
	})
	joiners := make([]joiner, workers)
	// At a bit a row, the marks of very long inputs are made one window of rows at a time.
	window := max(e.space.Memory()/4, 64)
	rows := max(e.inputs[job.Left].Rows(), e.inputs[job.Right].Rows())
	var couples [indexPartitions][]couple
	quota := 0
	if rows <= window {
		quota = x.coupleQuota()
	}
	for first := int64(0); first < rows && err == nil; first += window {
		unsettled := [2]*marks{newMarks(first, min(window, rows-first)), newMarks(first, min(window, rows-first))}
		err = spill.Each(ctx, workers, indexPartitions, func(worker, partition int) error {
			j := &joiners[worker]
			j.index, j.unsettled, j.partition, j.quota, j.couples = x, unsettled, partition, quota, j.couples[:0]
			err := j.join(0, tagBits)
			couples[partition] = slices.Clone(j.couples)
			return err
		})
		if first+window >= rows {
			x.entries.Discard()
			clear(joiners)
		}
		if err == nil && quota > 0 {
			err = x.meet(ctx, &couples, unsettled)
		} else if err == nil {
			err = x.fetch(ctx, unsettled)
		}
	}
	for _, side := range x.sides {
		side.starts.Discard()
	}
	return err
}

// The states of a left entry, in the spare bits of its place. Once it has met a right row, that
// row's place stands in its rowHash.
const (
	waiting   = iota << rowBits
	settled   // it met one right row, with an equal hash
	changed   // it met one right row, with another hash
	contested // its tag is not that of one row a side, and the rows met so far are marked
	stateMask = contested
)

// A joiner works through one partition of the index. A tag is settled if it has exactly one row on
// each side and their hashes are equal. Keys that share a tag are merely left unsettled.
//
// Left entries are chained by tag, since that takes no branch. Right entries meet only the newest
// of their tag, so any other is left over and gives the repeat away.
type joiner struct {
	*index
	unsettled [2]*marks
	partition int
	couples   []couple
	quota     int

	lefts         []entry // from 1 on, so that 0 ends a chain
	newest, older []uint32
	stored        []byte
	chosen        []entry
}

// join handles the tags that equal prefix in all but their last freeBits.
func (j *joiner) join(prefix uint64, freeBits uint) error {
	const bytesPerLeft = 48 // its entry, its links and their slices' spare room
	affordable := max(j.space.WorkerMemory()/2/bytesPerLeft, 8)
	j.lefts = append(j.lefts[:0], entry{place: contested})
	err := j.each(job.Left, prefix, freeBits, func(entries []entry) bool {
		j.lefts = append(j.lefts, entries...)
		return len(j.lefts) <= affordable
	})
	switch {
	case err != nil:
		return err
	case len(j.lefts) <= affordable:
		j.chain()
		err = j.each(job.Right, prefix, freeBits, j.probe)
		j.sweep()
		return err
	case freeBits == 0:
		return errors.Join(j.markAll(job.Left, prefix), j.markAll(job.Right, prefix))
	}
	if err := j.join(prefix<<1, freeBits-1); err != nil {
		return err
	}
	return j.join(prefix<<1|1, freeBits-1)
}

// each visits a side's entries under a prefix, some at a time, until visit returns false.
func (j *joiner) each(side int, prefix uint64, freeBits uint, visit func([]entry) bool) error {
	for _, seg := range j.sides[side].segments {
		from, to := int(seg.bounds[j.partition]), int(seg.bounds[j.partition+1])
		stored, err := j.entries.View(seg.offset+int64(from)*entryBytes, (to-from)*entryBytes, &j.stored)
		if err != nil {
			return err
		}
		entries := asEntries(stored)
		if freeBits < tagBits {
			j.chosen = slices.DeleteFunc(append(j.chosen[:0], entries...), func(e entry) bool { return e.place>>tagShift>>freeBits != prefix })
			entries = j.chosen
		}
		if !visit(entries) {
			break
		}
	}
	return nil
}

func (j *joiner) markAll(side int, tag uint64) error {
	return j.each(side, tag, 0, func(entries []entry) bool {
		for _, e := range entries {
			j.unsettled[side].add(e.place)
		}
		return true
	})
}

func (j *joiner) chain() {
	// Most chains should have one link, as long as the table still fits a core's cache.
	const cachedChains = 1 << 16
	n := len(j.lefts)
	size := 1 << min(bits.Len(uint(max(2*n, min(6*n, cachedChains-1)))), tagBits)
	j.newest, j.older = slices.Grow(j.newest[:0], size)[:size], slices.Grow(j.older[:0], n)[:n]
	lefts, newest, older, mask := j.lefts, j.newest, j.older, uint64(size-1)
	clear(newest)
	for i := 1; i < len(lefts); i++ {
		first := &newest[lefts[i].place>>tagShift&mask]
		older[i], *first = *first, uint32(i)
	}
}

// find returns the newest left entry with the tag of a place, or else entry 0.
func (j *joiner) find(place uint64) *entry {
	at := j.newest[place>>tagShift&uint64(len(j.newest)-1)]
	for at != 0 && (j.lefts[at].place^place)>>tagShift != 0 {
		at = j.older[at]
	}
	return &j.lefts[at]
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
	lefts, newest, mask := j.lefts, j.newest, uint64(len(j.newest)-1)
	for _, right := range rights {
		if !lefts[newest[right.place>>tagShift&mask]].settle(right) {
			j.probeChain(right)
		}
	}
	return true
}

func (j *joiner) probeChain(right entry) {
	switch left := j.find(right.place); {
	case left.settle(right):
	case left.place&stateMask == waiting:
		*left = entry{right.place, left.place | changed}
	default:
		j.unsettled[job.Right].add(right.place)
		j.contest(left)
	}
}

// sweep disposes of the left entries, oldest first, so that a repeat is noticed before its tag's
// newest entry is taken for half of a couple.
func (j *joiner) sweep() {
	done := uint64(settled)
	if !j.trustsHashes {
		done = contested
	}
	// A file's last record may lack its line ending, so no other can be put after it.
	last := uint64(j.inputs[job.Right].Rows() - 1)
	for i := range j.lefts {
		left := &j.lefts[i]
		switch state := left.place & stateMask; {
		case state == done || state == contested:
		case state == waiting:
			j.contest(left)
			j.contest(j.find(left.place))
		case len(j.couples) < j.quota && left.rowHash&rowMask != last:
			j.couples = append(j.couples, couple{uint32(left.place), uint32(left.rowHash)})
		default:
			j.contest(left)
		}
	}
}

// contest marks a left entry's row, and the right one that it has met.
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
