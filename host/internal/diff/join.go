package diff

import (
	"context"
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/spill"
)

// settle joins the index and sends the rows that it cannot vouch for to the sorter.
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
	for first := int64(0); first < rows && err == nil; first += window {
		unsettled := [2]*marks{newMarks(first, min(window, rows-first)), newMarks(first, min(window, rows-first))}
		err = spill.Each(ctx, workers, indexPartitions, func(worker, partition int) error {
			j := &joiners[worker]
			j.index, j.unsettled, j.partition = x, unsettled, partition
			return j.join(0, tagBits)
		})
		if first+window >= rows {
			x.entries.Discard()
			clear(joiners)
		}
		if err == nil {
			err = x.fetch(ctx, unsettled)
		}
	}
	for _, side := range x.sides {
		side.starts.Discard()
	}
	return err
}

// marks is a set of the rows in one window.
type marks struct {
	first, rows int64
	words       []uint64
}

func newMarks(first, rows int64) *marks { return &marks{first, rows, make([]uint64, (rows+63)/64)} }

// add is safe for concurrent use. It ignores rows outside the window.
func (m *marks) add(place uint64) {
	if at := place&rowMask - uint64(m.first); at < uint64(m.rows) {
		atomic.OrUint64(&m.words[at/64], 1<<(at%64))
	}
}

// appendWithin appends the marked rows among the n that start at first, counting from first.
func (m *marks) appendWithin(rows []int, first int64, n int) []int {
	from, to := max(first-m.first, 0), min(first-m.first+int64(n), m.rows)
	for base := from &^ 63; base < to; base += 64 {
		for word := m.words[base/64]; word != 0; word &= word - 1 {
			if at := base + int64(bits.TrailingZeros64(word)); from <= at && at < to {
				rows = append(rows, int(at+m.first-first))
			}
		}
	}
	return rows
}

// The states of a slot, in the spare bits of its place. An empty slot is all zero.
const (
	waiting   = 1 << rowBits // one left row
	settled   = 2 << rowBits // and one equal right row, whose number has replaced rowHash
	contested = 3 << rowBits // anything else; its rows are all marked
	stateMask = 3 << rowBits
)

// A joiner works through one partition of the index. A tag is settled if it has exactly one row on
// each side and their hashes are equal. Keys that share a tag are merely left unsettled.
type joiner struct {
	*index
	unsettled [2]*marks
	partition int
	slots     []entry
	scratch   []byte
}

// join handles the tags that equal prefix in all but their last freeBits.
func (j *joiner) join(prefix uint64, freeBits int) error {
	left := 0
	for _, seg := range j.sides[job.Left].segments {
		left += int(seg.bounds[j.partition+1] - seg.bounds[j.partition])
	}
	affordable := bits.Len(uint(j.space.WorkerMemory()/2/entryBytes)) - 1
	t := table{joiner: j, prefix: prefix, freeBits: uint(freeBits)}
	size := 1 << max(min(bits.Len(uint(2*left)), affordable, freeBits+1), 3)
	j.slots = slices.Grow(j.slots[:0], size)[:size]
	clear(j.slots)
	t.room = len(j.slots) * 3 / 4

	if err := j.each(job.Left, t.insert); err != nil {
		return err
	}
	if t.room < 0 {
		// Marks made so far stand, since the halves will make them again.
		if err := j.join(prefix<<1, freeBits-1); err != nil {
			return err
		}
		return j.join(prefix<<1|1, freeBits-1)
	}
	if err := j.each(job.Right, t.probe); err != nil {
		return err
	}
	for i := range j.slots {
		if place := j.slots[i].place; place&stateMask == waiting {
			j.unsettled[job.Left].add(place)
		}
	}
	return nil
}

func (j *joiner) each(side int, visit func([]entry)) error {
	for _, seg := range j.sides[side].segments {
		from, to := int(seg.bounds[j.partition]), int(seg.bounds[j.partition+1])
		stored, err := j.entries.View(seg.offset+int64(from)*entryBytes, (to-from)*entryBytes, &j.scratch)
		if err != nil {
			return err
		}
		visit(asEntries(stored))
	}
	return nil
}

// A table is an open-addressed view of a joiner's slots.
type table struct {
	*joiner
	prefix   uint64
	freeBits uint
	room     int // negative once the table has overflowed
}

// find returns the slot of an entry's tag, or the empty one where it belongs.
func find(slots []entry, place uint64) *entry {
	mask := uint64(len(slots) - 1)
	for at := place >> tagShift; ; at++ {
		if slot := &slots[at&mask]; slot.place == 0 || (slot.place^place)>>tagShift == 0 {
			return slot
		}
	}
}

func (t *table) insert(entries []entry) {
	slots, shift, prefix, room := t.slots, tagShift+t.freeBits, t.prefix, t.room
	for _, e := range entries {
		if e.place>>shift != prefix || room < 0 {
			continue
		}
		if slot := find(slots, e.place); slot.place == 0 {
			*slot = entry{e.rowHash, e.place | waiting}
			room--
		} else {
			t.contest(slot, job.Left, e)
		}
	}
	t.room = room
}

func (t *table) probe(entries []entry) {
	slots, shift, prefix := t.slots, tagShift+t.freeBits, t.prefix
	for _, e := range entries {
		if e.place>>shift != prefix {
			continue
		}
		if slot := find(slots, e.place); slot.rowHash == e.rowHash && slot.place&stateMask == waiting {
			*slot = entry{e.place, slot.place ^ waiting ^ settled}
		} else {
			t.contest(slot, job.Right, e)
		}
	}
}

// contest marks an entry's row, and any rows that its slot still holds.
func (t *table) contest(slot *entry, side int, e entry) {
	t.unsettled[side].add(e.place)
	switch slot.place & stateMask {
	case settled:
		t.unsettled[job.Right].add(slot.rowHash)
		fallthrough
	case waiting:
		t.unsettled[job.Left].add(slot.place)
		slot.place |= contested
	}
}
