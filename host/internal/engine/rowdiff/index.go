package rowdiff

import (
	"bytes"
	"slices"
	"sync"
	"unsafe"

	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/storage/spill"
	"github.com/tieout/tieout/sdk"
)

// An entry stands for one row. The top byte of the key's hash chooses its partition.
type entry struct {
	rowHash uint64
	// place has the next tagBits of the key's hash, two bits for the join and the row's number.
	place uint64
}

const (
	indexPartitions = 256
	entryBytes      = 16
	tagBits         = 24
	tagShift        = 64 - tagBits
	rowBits         = tagShift - 2
	rowMask         = 1<<rowBits - 1
	// segmentEntries gives each partition a few kilobytes at a time, which is worth a disk read.
	segmentEntries = 1<<16 - 1
)

// A segment is some entries on the tape, grouped by partition.
type segment struct {
	offset int64
	bounds [indexPartitions + 1]uint16
}

// An index has an entry for every row, and knows where each row starts in its source.
type index struct {
	*Engine
	hasher *hasher
	// rawRows hashes each record as it was written, which spares finding its fields.
	rawRows bool
	// trustsHashes takes rows with equal hashes to be equal.
	trustsHashes bool
	entries      *spill.File
	sides        [2]*indexSide
}

type indexSide struct {
	*index
	side     int
	readers  readers
	builders []indexBuilder // by worker

	inOrder table.Sequencer
	starts  *spill.File // a record for each chunk: its offset, first row and packed Starts

	mu       sync.Mutex
	segments []*segment
}

type indexBuilder struct {
	keyHashes, rowHashes []uint64
	extents              []sdk.Span
	identities, starts   []byte
	pending              []entry
	partitions           []uint8 // of the pending entries
	counts               [indexPartitions]uint16
	staged               []entry
	_                    [64]byte // keeps neighbouring builders off one cache line
}

func newIndex(e *Engine) *index {
	x := &index{Engine: e, hasher: newHasher(), rawRows: e.writtenAlike(), entries: e.space.NewFile()}
	x.trustsHashes = !e.spec.Verify && !e.sidesDiffer()
	hashed := len(e.columns)
	if x.rawRows {
		hashed = e.keys
	}
	for side, in := range e.inputs {
		x.sides[side] = &indexSide{
			index: x, side: side, readers: e.newReaders(side, hashed),
			builders: make([]indexBuilder, e.space.Workers()), starts: e.space.NewFile(),
		}
		needed := hashed
		if in.Spools() {
			needed = len(e.columns)
		}
		in.Subscribe(x.sides[side], e.positions(side, needed)...)
	}
	return x
}

// writtenAlike reports whether equal records are equal rows, and equal rows likely to be equal
// records. Only the first half bears on the result.
func (e *Engine) writtenAlike() bool {
	left, right := e.inputs[job.Left], e.inputs[job.Right]
	positions := e.positions(job.Left, len(e.columns))
	if e.wholeRows || left.Dialect() == "" || left.Dialect() != right.Dialect() ||
		!slices.Equal(positions, e.positions(job.Right, len(e.columns))) {
		return false
	}
	slices.Sort(positions)
	if used := len(slices.Compact(positions)); used != len(left.Columns) || used != len(right.Columns) {
		return false
	}
	if left.Spools() {
		return true
	}
	var quoting [2]float64
	for side, in := range e.inputs {
		head := in.Head()
		quoting[side] = float64(bytes.Count(head, []byte(`"`))) / float64(len(head)+1)
	}
	const stray = 0.005
	return max(quoting[0], quoting[1]) <= 1.5*min(quoting[0], quoting[1])+stray
}

func (s *indexSide) Consume(c *table.Chunk) error {
	b, r := &s.builders[c.Worker], s.readers.of(c.Worker)
	if err := s.noteStarts(b, c); err != nil || len(c.Rows) == 0 {
		return err
	}
	if err := s.hashKeys(b, r, c); err != nil {
		return err
	}
	s.hashRows(b, r, c)
	for done := 0; done < len(c.Rows); {
		done += b.take(done, c.First, s.hashMask)
		if len(b.pending) == segmentEntries {
			if err := s.flush(b); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *indexSide) hashKeys(b *indexBuilder, r *rowReader, c *table.Chunk) error {
	b.keyHashes = s.hasher.reset(b.keyHashes, len(c.Rows))
	if !r.rewrites {
		for _, slot := range r.slots[:s.keys] {
			s.hasher.add(b.keyHashes, c.Data[:cap(c.Data)], c.Cells[slot:], c.Stride)
		}
		return nil
	}
	b.extents, b.identities = b.extents[:0], b.identities[:0]
	for row := range c.Rows {
		identity, err := r.identify(c, row)
		if err != nil {
			return err
		}
		b.extents = append(b.extents, sdk.Span{Off: uint32(len(b.identities)), Len: uint32(len(identity))})
		b.identities = append(b.identities, identity...)
	}
	b.identities = slices.Grow(b.identities, table.Padding)
	s.hasher.add(b.keyHashes, b.identities[:cap(b.identities)], b.extents, 1)
	return nil
}

func (s *indexSide) hashRows(b *indexBuilder, r *rowReader, c *table.Chunk) {
	// Cells carry on from the keys' hashes, so that equal row hashes mean equal keys as well.
	b.rowHashes = append(b.rowHashes[:0], b.keyHashes...)
	if s.rawRows {
		s.hasher.records(b.rowHashes, c.Written[:cap(c.Written)], c.Starts)
		return
	}
	for _, slot := range r.slots[s.keys:] {
		s.hasher.add(b.rowHashes, c.Data[:cap(c.Data)], c.Cells[slot:], c.Stride)
	}
}

// take makes entries of the chunk's rows from the given one on, until the segment is full.
func (b *indexBuilder) take(from int, firstRow int64, hashMask uint64) int {
	had := len(b.pending)
	n := min(len(b.keyHashes)-from, segmentEntries-had)
	if min(cap(b.pending), cap(b.partitions)) < had+n {
		room := n
		if had > 0 {
			room = segmentEntries - had
		}
		b.pending, b.partitions = slices.Grow(b.pending, room), slices.Grow(b.partitions, room)
	}
	b.pending, b.partitions = b.pending[:had+n], b.partitions[:had+n]
	entries, partitions, rowHashes := b.pending[had:][:n], b.partitions[had:][:n], b.rowHashes[from:][:n]
	row := uint64(firstRow) + uint64(from)
	for i, hash := range b.keyHashes[from:][:n] {
		// Keys that count up leave a pattern in a single product; one more spreads them.
		hash = fold(hash, 0x9E3779B97F4A7C15) & hashMask
		entries[i], partitions[i] = entry{rowHashes[i], hash<<8&^(1<<tagShift-1) | (row + uint64(i))}, uint8(hash>>56)
		b.counts[hash>>56]++
	}
	return n
}

// flush writes the pending entries as one segment.
func (s *indexSide) flush(b *indexBuilder) (err error) {
	if len(b.pending) == 0 {
		return nil
	}
	seg, size := &segment{}, int64(len(b.pending))*entryBytes
	reserved := size
	if len(b.pending) == segmentEntries {
		reserved += entryBytes // keeps full segments from straddling the tape's slabs
	}
	if seg.offset, err = s.entries.Reserve(reserved); err != nil {
		return err
	}
	var next [indexPartitions]uint32
	for partition, count := range b.counts {
		next[partition], seg.bounds[partition+1] = uint32(seg.bounds[partition]), seg.bounds[partition]+count
	}
	grouped := asEntries(s.entries.Held(seg.offset, size))
	inPlace := len(grouped) == len(b.pending)
	if !inPlace {
		b.staged = slices.Grow(b.staged[:0], len(b.pending))[:len(b.pending)]
		grouped = b.staged
	}
	scatter(grouped, b.pending, b.partitions, &next)
	if !inPlace {
		_, err = s.entries.WriteAt(asBytes(grouped), seg.offset)
	}
	b.pending, b.partitions, b.counts = b.pending[:0], b.partitions[:0], [indexPartitions]uint16{}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.segments = append(s.segments, seg)
	return err
}

// scatterPortable copies each entry to where the next of its partition belongs.
func scatterPortable(grouped, entries []entry, partitions []uint8, next *[indexPartitions]uint32) {
	for i, partition := range partitions[:len(entries)] {
		grouped[next[partition]] = entries[i]
		next[partition]++
	}
}

// The tape holds entries as they lie in memory: no other process reads it.

func asBytes(entries []entry) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(entries))), len(entries)*entryBytes)
}

func asEntries(stored []byte) []entry {
	return unsafe.Slice((*entry)(unsafe.Pointer(unsafe.SliceData(stored))), len(stored)/entryBytes)
}
