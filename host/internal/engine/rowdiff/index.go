package rowdiff

import (
	"slices"
	"sync"
	"unsafe"

	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/storage/spill"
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
	// cachedSegmentEntries stay in a core's cache, and serve while the index is in memory.
	cachedSegmentEntries = 1<<14 - 1
)

// A segment is some entries in the spill file, grouped by partition.
type segment struct {
	offset int64
	bounds [indexPartitions + 1]uint16
}

// An index has an entry for every row, and knows where each row starts in its source.
type index struct {
	*Engine
	hasher   *hasher
	hashings []hashing // by column
	// rawRows hashes each record as it was written, which spares finding its fields.
	rawRows bool
	// vectors hashes typed columns, which spares printing them.
	vectors bool
	// trustsHashes takes rows with equal hashes to be equal.
	trustsHashes bool
	entries      *spill.File
	sides        [2]*indexSide
	alignment    *alignment // nil unless the sides start in the same order
}

type indexSide struct {
	*index
	side     int
	builders []indexBuilder // by worker

	inOrder table.Sequencer
	starts  *spill.File // a record for each chunk: its offset, first row and packed Starts

	mu       sync.Mutex
	segments []*segment
}

type indexBuilder struct {
	chunkHasher
	starts     []byte
	pending    []entry
	partitions []uint8 // of the pending entries
	limit      int     // of pending
	counts     [indexPartitions]uint16
	staged     []entry
	_          [64]byte // keeps neighbouring builders off one cache line
}

func (e *Engine) buildIndex() {
	x := &index{Engine: e, hasher: newHasher(), hashings: make([]hashing, len(e.columns)), trustsHashes: !e.spec.Verify, entries: e.space.NewFile()}
	e.index = x
	for i := e.keys; i < len(e.columns); i++ {
		if x.hashings[i] = hashingOf(&e.columns[i]); x.hashings[i] == asBytes && e.columns[i].rule.SidesDiffer() {
			x.trustsHashes = false
		}
	}
	if x.vectors = x.typedAlike(); !x.vectors {
		for _, in := range e.inputs {
			in.WillReread()
		}
		if x.rawRows = x.writtenAlike(); x.orderedAlike() {
			x.alignment = x.newAlignment()
		}
	}
	for side, in := range e.inputs {
		x.sides[side] = &indexSide{index: x, side: side, builders: make([]indexBuilder, e.space.Workers()), starts: e.space.NewFile()}
		var needed []int
		for cell, position := range e.stored[side] {
			// A derived cell that cannot be computed should fail while its line is known.
			if cell < x.hashed() || in.Spools() || in.Derived(position) {
				needed = append(needed, position)
			}
		}
		x.subscribe(side, x.sides[side], needed)
	}
}

// subscribe adds a consumer that takes vectors if the index does.
func (e *Engine) subscribe(side int, consumer table.Consumer, positions []int) {
	if e.index != nil && e.index.vectors {
		e.inputs[side].SubscribeTyped(consumer, positions...)
	} else {
		e.inputs[side].Subscribe(consumer, positions...)
	}
}

// hashed returns how many of the columns the index reads the cells of.
func (x *index) hashed() int {
	if x.rawRows {
		return x.keys
	}
	return len(x.columns)
}

func (s *indexSide) Consume(c *table.Chunk) error {
	b := &s.builders[c.Worker]
	if deferred, err := s.noteStarts(b, c); err != nil || deferred || c.Len() == 0 {
		return err
	}
	if b.slots == nil {
		b.chunkHasher = chunkHasher{index: s.index, side: s.side, slots: s.newEncoder(s.side, s.hashed(), s.inputs[s.side].Slot).slots}
	}
	if s.vectors {
		b.hashVectors(c)
	} else {
		if err := b.hashKeys(c); err != nil {
			return err
		}
		if s.side == job.Right && s.alignment.active() {
			if done, err := s.alignment.aligner(c.Worker).align(c, b.keyHashes); done || err != nil {
				return err
			}
		}
		b.hashRows(c)
	}
	return s.add(c.Worker, hashedRows{b.keyHashes, b.rowHashes, uint64(c.First), c.Numbers})
}

// hashedRows have the given numbers, or else places that count up from first.
type hashedRows struct {
	keys, rows []uint64
	first      uint64
	numbers    []int64
}

func (s *indexSide) add(worker int, h hashedRows) error {
	b := &s.builders[worker]
	for done := 0; done < len(h.keys); {
		if len(b.pending) == 0 {
			b.limit = s.segmentLimit()
		}
		if done += b.take(&h, done, s.hashMask); len(b.pending) == b.limit {
			if err := s.flush(b); err != nil {
				return err
			}
		}
	}
	return nil
}

func (x *index) segmentLimit() int {
	if x.space.FreeFileMemory() > x.space.FileMemory()/2 {
		return cachedSegmentEntries
	}
	return segmentEntries
}

// take makes entries of the rows from the given one on, until the segment is full.
func (b *indexBuilder) take(h *hashedRows, from int, hashMask uint64) int {
	had := len(b.pending)
	n := min(len(h.keys)-from, b.limit-had)
	if min(cap(b.pending), cap(b.partitions)) < had+n {
		room := n
		if had > 0 {
			room = b.limit - had
		}
		b.pending, b.partitions = slices.Grow(b.pending, room), slices.Grow(b.partitions, room)
	}
	b.pending, b.partitions = b.pending[:had+n], b.partitions[:had+n]
	entries := b.pending[had:]
	makeEntries(entries, b.partitions[had:], h.keys[from:][:n], h.rows[from:][:n], h.first+uint64(from), hashMask, &b.counts)
	if h.numbers != nil {
		for i, number := range h.numbers[from:][:n] {
			entries[i].place = entries[i].place&^rowMask | uint64(number)
		}
	}
	return n
}

// Keys that count up leave a pattern in a single product; one more by this scatters them.
const golden = 0x9E3779B97F4A7C15

// makeEntriesPortable gives consecutive rows their entries and partitions, and counts the latter.
func makeEntriesPortable(entries []entry, partitions []uint8, keyHashes, rowHashes []uint64, row, hashMask uint64, counts *[indexPartitions]uint16) {
	for i, hash := range keyHashes {
		hash = fold(hash, golden) & hashMask
		entries[i], partitions[i] = entry{rowHashes[i], hash<<8&^(1<<tagShift-1) | (row + uint64(i))}, uint8(hash>>56)
		counts[hash>>56]++
	}
}

// flush writes the pending entries as one segment.
func (s *indexSide) flush(b *indexBuilder) (err error) {
	if len(b.pending) == 0 {
		return nil
	}
	seg, size := &segment{}, int64(len(b.pending))*entryBytes
	reserved := size
	if len(b.pending) == b.limit {
		reserved += entryBytes // keeps full segments from straddling the file's slabs
	}
	if seg.offset, err = s.entries.Reserve(reserved); err != nil {
		return err
	}
	var next [indexPartitions]uint32
	for partition, count := range b.counts {
		next[partition], seg.bounds[partition+1] = uint32(seg.bounds[partition]), seg.bounds[partition]+count
	}
	grouped := entriesIn(s.entries.Held(seg.offset, size))
	inPlace := len(grouped) == len(b.pending)
	if !inPlace {
		b.staged = slices.Grow(b.staged[:0], len(b.pending))[:len(b.pending)]
		grouped = b.staged
	}
	scatter(grouped, b.pending, b.partitions, &next)
	if !inPlace {
		_, err = s.entries.WriteAt(bytesOf(grouped), seg.offset)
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

// The file holds entries as they lie in memory: no other process reads it.

func bytesOf(entries []entry) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(entries))), len(entries)*entryBytes)
}

func entriesIn(stored []byte) []entry {
	return unsafe.Slice((*entry)(unsafe.Pointer(unsafe.SliceData(stored))), len(stored)/entryBytes)
}
