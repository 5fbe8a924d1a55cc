package rowdiff

import (
	"bytes"
	"slices"
	"sort"

	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/storage/spill"
)

// consecutive is some records as they were written, and where each starts and the last one ends.
type consecutive struct {
	first   int64
	written []byte
	starts  []uint32
}

func (c *consecutive) len() int        { return max(len(c.starts)-1, 0) }
func (c *consecutive) at(i int) []byte { return c.written[c.starts[i]:c.starts[i+1]] }

// A run is so many identical records, from a place on each side.
type run struct {
	from [2]int
	rows int
}

// An aligner is one worker's part of an alignment.
type aligner struct {
	*alignment
	worker  int
	sides   [2]consecutive
	runs    []run
	parsers [2]parser // of keys only
	hashers [2]chunkHasher

	passed         [2]selection
	stored, packed []byte
	starts         []uint32
	rightRows      []uint64
}

func (a *alignment) newAligner(worker int) *aligner {
	al := &aligner{alignment: a, worker: worker}
	for side := range al.parsers {
		al.parsers[side] = a.newParserOf(side, a.keys)
		al.hashers[side] = chunkHasher{index: a.index, side: side, slots: al.parsers[side].slots}
	}
	return al
}

// align indexes a right chunk and the left rows that it spans, unless too few of them are identical.
func (a *aligner) align(c *table.Chunk, keyHashes []uint64) (done bool, err error) {
	const largest = 1 << 20 // a giant record is not worth its copies
	size := int64(c.Starts[c.Len()])
	if size > largest {
		return false, nil
	}
	a.sides[job.Right] = consecutive{c.First, c.Written, c.Starts[:c.Len()+1]}
	leftOffset, err := a.loadLeft(c.Offset+a.drift.Load(), size)
	if err != nil {
		return false, err
	}
	pairs := a.findRuns()
	if pairs > 0 {
		last := a.runs[len(a.runs)-1].from
		a.drift.Store(leftOffset + int64(a.sides[job.Left].starts[last[job.Left]]) - c.Offset - int64(c.Starts[last[job.Right]]))
	}
	if 4*pairs < 3*c.Len() {
		a.noteMiss()
		return false, nil
	}
	a.misses.Store(0)
	if claimed, err := a.keepUnpaired(); err != nil || !a.claim(claimed) {
		return false, err
	}
	for side := range a.passed {
		if err := a.indexRows(side, &a.passed[side]); err != nil {
			return false, err
		}
	}
	return true, a.indexRuns(keyHashes)
}

// loadLeft reads the deferred records around a range of bytes, and returns the offset that their
// starts count from. It looks further afield after each miss.
func (a *aligner) loadLeft(offset, size int64) (from int64, err error) {
	const leastMargin, doublings = 4 << 10, 8
	margin := int64(leastMargin) << min(int(a.misses.Load())+a.space.Workers()/4, doublings)
	from, to, left := max(offset-margin, 0), offset+size+margin, &a.sides[job.Left]
	left.starts = left.starts[:0]
	for _, chunk := range a.deferredWithin(from, to) {
		packed, err := a.index.sides[job.Left].starts.View(chunk.starts.Offset, int(chunk.starts.Length), &a.packed)
		if err != nil {
			return 0, err
		}
		a.starts = unpackStarts(a.starts, packed)
		low := sort.Search(len(a.starts), func(i int) bool { return chunk.offset+int64(a.starts[i]) >= from })
		high := sort.Search(len(a.starts), func(i int) bool { return chunk.offset+int64(a.starts[i]) > to })
		if low >= high {
			continue
		}
		if len(left.starts) == 0 {
			left.first = chunk.first + int64(low)
		} else {
			left.starts = left.starts[:len(left.starts)-1] // the last chunk's end gives way to this one's start
		}
		had, shift := len(left.starts), uint32(chunk.offset-from)
		left.starts = append(left.starts, a.starts[low:high]...)
		for i := had; i < len(left.starts); i++ {
			left.starts[i] += shift
		}
	}
	if rows := left.len(); rows > 0 {
		left.written = slices.Grow(left.written[:0], int(left.starts[rows]))[:left.starts[rows]]
		if n, _ := a.inputs[job.Left].Bytes().ReadAt(left.written, from); n < len(left.written) {
			left.starts = left.starts[:0] // the fault comes up again, on its own side, when these rows are indexed
		}
	}
	return from, nil
}

// findRuns walks both sides in step, and returns how many pairs it found.
func (a *aligner) findRuns() (pairs int) {
	const near, farSearches = 8, 4
	left, right := &a.sides[job.Left], &a.sides[job.Right]
	a.runs = a.runs[:0]
	for l, r, searches := 0, 0, 0; ; {
		from, found := a.nextPair(l, r, near)
		if !found && searches < farSearches {
			from, found = a.nextPair(l, r, max(left.len(), right.len()))
			searches++
		}
		if !found {
			return pairs
		}
		l, r = from[job.Left], from[job.Right]
		rows := identicalRecords(left.written, right.written, left.starts[l:], right.starts[r:])
		a.runs, pairs, l, r = append(a.runs, run{from, rows}), pairs+rows, l+rows, r+rows
	}
}

// nextPair looks for identical records within reach of a place on each side. It tries right
// records at ever longer strides.
func (a *aligner) nextPair(l, r, reach int) (places [2]int, found bool) {
	left, right := &a.sides[job.Left], &a.sides[job.Right]
	for skip := 0; skip < min(reach, right.len()-r); skip += 1 + skip/2 {
		record := right.at(r + skip)
		for at := l; at < min(l+reach, left.len()); at++ {
			if bytes.Equal(left.at(at), record) {
				return [2]int{at, r + skip}, true
			}
		}
	}
	return places, false
}

// identicalRecords counts the records from the first on that are the same on both sides.
func identicalRecords(left, right []byte, leftStarts, rightStarts []uint32) (rows int) {
	same := func(from, to int) bool {
		return bytes.Equal(left[leftStarts[from]:leftStarts[to]], right[rightStarts[from]:rightStarts[to]])
	}
	for most := min(len(leftStarts), len(rightStarts)) - 1; rows+several <= most; rows += several {
		if !sameLengths((*[several + 1]uint32)(leftStarts[rows:]), (*[several + 1]uint32)(rightStarts[rows:])) || !same(rows, rows+several) {
			break
		}
	}
	for rows+1 < min(len(leftStarts), len(rightStarts)) && same(rows, rows+1) {
		rows++
	}
	return rows
}

// several records are compared at a time, with one look at all their bytes.
const several = 8

func sameLengths(a, b *[several + 1]uint32) bool {
	gap := a[0] - b[0]
	return a[1]-b[1] == gap && a[2]-b[2] == gap && a[3]-b[3] == gap && a[4]-b[4] == gap &&
		a[5]-b[5] == gap && a[6]-b[6] == gap && a[7]-b[7] == gap && a[8]-b[8] == gap
}

// keepUnpaired selects and stores the rows outside the runs: on the right all of them, and on the
// left those between two runs.
func (a *aligner) keepUnpaired() (claimed [2]stretch, err error) {
	first, last := a.runs[0], a.runs[len(a.runs)-1]
	bounds := [2][2]int{{first.from[job.Left], last.from[job.Left] + last.rows}, {0, a.sides[job.Right].len()}}
	for side := range claimed {
		records, s, next := &a.sides[side], &a.passed[side], bounds[side][0]
		s.reset()
		a.stored = a.stored[:0]
		passUpTo := func(end int) {
			for ; next < end; next++ {
				row, record := records.first+int64(next), records.at(next)
				s.add(row, record)
				a.stored = spill.Record{Hi: uint64(row), Data: record}.Append(a.stored)
			}
		}
		for _, r := range a.runs {
			passUpTo(r.from[side])
			next += r.rows
		}
		passUpTo(bounds[side][1])
		kept := spill.Extent{Length: int64(len(a.stored))}
		if kept.Offset, err = a.unpaired.Reserve(kept.Length); err == nil {
			_, err = a.unpaired.WriteAt(a.stored, kept.Offset)
		}
		if err != nil {
			return claimed, err
		}
		claimed[side] = stretch{records.first + int64(bounds[side][0]), records.first + int64(next), kept}
	}
	return claimed, nil
}

// indexRows gives each selected row an entry of its own.
func (a *aligner) indexRows(side int, s *selection) error {
	if len(s.rows) == 0 {
		return nil
	}
	c, err := a.parsers[side].parse(s)
	if err != nil {
		return err
	}
	a.starts = append(a.starts[:0], 0)
	for i, length := range s.lengths {
		a.starts = append(a.starts, a.starts[i]+length)
	}
	c.Starts = a.starts
	h := &a.hashers[side]
	if err := h.hashKeys(c); err != nil {
		return err
	}
	h.hashRows(c)
	return a.index.sides[side].add(a.worker, hashedRows{keys: h.keyHashes, rows: h.rowHashes, numbers: s.rows})
}

// indexRuns gives each pair a left entry in the state that the join would have brought it to.
func (a *aligner) indexRuns(keyHashes []uint64) error {
	left, right := &a.sides[job.Left], &a.sides[job.Right]
	a.rightRows = slices.Grow(a.rightRows[:0], right.len())[:right.len()]
	for i, rows := 0, a.rightRows; i < len(rows); i++ {
		rows[i] = uint64(right.first) + uint64(i)
	}
	for _, r := range a.runs {
		from, to := r.from[job.Right], r.from[job.Right]+r.rows
		place := settled | uint64(left.first+int64(r.from[job.Left]))
		if err := a.index.sides[job.Left].add(a.worker, hashedRows{keys: keyHashes[from:to], rows: a.rightRows[from:to], first: place}); err != nil {
			return err
		}
	}
	return nil
}
