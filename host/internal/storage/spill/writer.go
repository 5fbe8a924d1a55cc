package spill

import (
	"bytes"
	"cmp"
	"math"
	"math/bits"
	"slices"
)

const (
	// firstBufferBytes spares a small job the cost of clearing a slab.
	firstBufferBytes = 32 << 10
	// cachedRunBytes can be sorted within the last-level cache.
	cachedRunBytes = 6 << 20
	// refCost is the memory that sorting takes for each record, growth of the slices included.
	refCost    = 56
	stageBytes = 128 << 10
)

// A Writer buffers one worker's records and writes them out in sorted runs.
type Writer struct {
	sorter *Sorter
	limit  int
	runs   int // of the whole sorter, when this writer last wrote one
	added  int // blocks

	buffers [][]byte // filled up to their lengths
	current int
	refs    []ref
	stored  int // bytes in the buffers
	largest int

	sorted []ref
	counts []uint32
	stage  []byte
	_      [64]byte // keeps neighbouring writers off one cache line
}

// A ref finds a buffered record.
type ref struct {
	hi             uint64
	buffer, offset uint32
}

// Add copies one record in.
func (w *Writer) Add(hi, lo uint64, data []byte) error {
	room, err := w.Begin(len(data))
	if err == nil {
		w.Commit(hi, lo, copy(room, data))
	}
	return err
}

// AddBlock copies in stored records that are already in order, which spares sorting and merging
// them. The sorter has one partition, and no other block of it enters their range of Hi.
func (w *Writer) AddBlock(stored []byte) error {
	const blockCost = 64
	s := w.sorter
	if len(stored) == 0 {
		return nil
	}
	if w.added++; w.added*blockCost > w.limit/4 || s.divert != nil {
		return w.addEach(stored)
	}
	offset, err := s.file.Reserve(int64(len(stored)))
	if err != nil {
		return err
	}
	count := int64(0)
	for at := 0; at < len(stored); at += storedSize(stored[at:]) {
		count++
	}
	s.mu.Lock()
	s.blocks, s.count = append(s.blocks, block{load(stored).Hi, offset, offset + int64(len(stored))}), s.count+count
	s.mu.Unlock()
	_, err = s.file.WriteAt(stored, offset)
	return err
}

func (w *Writer) addEach(stored []byte) (err error) {
	for ; len(stored) > 0 && err == nil; stored = stored[storedSize(stored):] {
		r := load(stored)
		err = w.Add(r.Hi, r.Lo, r.Data)
	}
	return err
}

// Begin returns room for a record's data, to fill and then Commit.
func (w *Writer) Begin(most int) ([]byte, error) {
	// Runs grow with their number, which keeps merging to one pass for longer.
	if w.stored+refCost*len(w.refs)+most > min(w.limit, cachedRunBytes*(1+w.runs/64)) {
		if err := w.flush(); err != nil {
			return nil, err
		}
	}
	for need := headerBytes + most; ; w.current++ {
		if w.current == len(w.buffers) {
			if err := w.addBuffer(need); err != nil {
				return nil, err
			}
		}
		if buffer := w.buffers[w.current]; cap(buffer)-len(buffer) >= need {
			return buffer[len(buffer)+headerBytes : len(buffer)+need], nil
		}
	}
}

// Commit completes the record that Begin made room for.
func (w *Writer) Commit(hi, lo uint64, length int) {
	buffer := &w.buffers[w.current]
	offset, size := len(*buffer), headerBytes+length
	*buffer = (*buffer)[:offset+size]
	putHeader((*buffer)[offset:], hi, lo, length)
	w.refs = append(w.refs, ref{hi, uint32(w.current), uint32(offset)})
	w.stored, w.largest = w.stored+size, max(w.largest, size)
}

func (w *Writer) addBuffer(need int) (err error) {
	var buffer []byte
	switch {
	case need >= slabBytes:
		buffer = make([]byte, need+1) // not the size of a slab, so never taken for one
	case len(w.buffers) == 0 || w.limit < slabBytes:
		buffer = make([]byte, max(need, firstBufferBytes))
	default:
		buffer, err = w.sorter.space.takeSlab(false)
	}
	if err == nil {
		w.buffers = append(w.buffers, buffer[:0])
	}
	return err
}

func (w *Writer) record(r ref) []byte {
	stored := w.buffers[r.buffer][r.offset:]
	return stored[:storedSize(stored)]
}

// flush writes the buffered records to the file as one run.
func (w *Writer) flush() error {
	if len(w.refs) == 0 {
		return nil
	}
	defer w.empty()
	s := w.sorter
	if s.divert != nil {
		for _, r := range w.refs {
			if err := s.divert(load(w.record(r))); err != nil {
				return err
			}
		}
		return nil
	}
	start, err := s.file.Reserve(int64(w.stored))
	if err != nil {
		return err
	}
	out := runWriter{file: s.file, offset: start, end: start + int64(w.stored), stage: &w.stage}
	bounds := make([]int64, 0, s.Partitions()+1)
	for _, r := range w.sort() {
		for uint64(len(bounds)) <= r.hi>>s.shift {
			bounds = append(bounds, out.position())
		}
		out.write(w.record(r))
	}
	for len(bounds) < cap(bounds) {
		bounds = append(bounds, out.end)
	}
	w.runs = s.addRun(bounds, len(w.refs), w.largest)
	return out.finish()
}

func (w *Writer) empty() {
	for _, buffer := range w.buffers {
		if cap(buffer) == slabBytes {
			w.sorter.space.returnSlab(buffer[:slabBytes], false)
		}
	}
	clear(w.buffers)
	w.buffers, w.current = w.buffers[:0], 0
	w.refs, w.stored, w.largest = w.refs[:0], 0, 0
}

func (w *Writer) release() {
	w.empty()
	*w = Writer{sorter: w.sorter, limit: w.limit}
}

// sort distributes the refs over about as many buckets by Hi, which leaves little to compare when Hi
// is a hash or a row number.
func (w *Writer) sort() []ref {
	low, high := uint64(math.MaxUint64), uint64(0)
	for _, r := range w.refs {
		low, high = min(low, r.hi), max(high, r.hi)
	}
	shift := max(bits.Len64(high-low)-bits.Len(uint(len(w.refs))), 0)
	buckets := int((high-low)>>shift) + 1
	w.counts = slices.Grow(w.counts[:0], buckets)[:buckets]
	w.sorted = slices.Grow(w.sorted[:0], len(w.refs))[:len(w.refs)]
	ends, sorted := w.counts, w.sorted
	clear(ends)
	for _, r := range w.refs {
		ends[(r.hi-low)>>shift]++
	}
	total, fullest := uint32(0), uint32(0)
	for i, count := range ends {
		ends[i], total, fullest = total, total+count, max(fullest, count)
	}
	for _, r := range w.refs {
		end := &ends[(r.hi-low)>>shift]
		sorted[*end] = r
		*end++
	}
	const shortBucket = 12
	if fullest > shortBucket {
		start := uint32(0)
		for _, end := range ends {
			if end-start > shortBucket {
				slices.SortFunc(sorted[start:end], w.compare)
			}
			start = end
		}
	}
	for i := 1; i < len(sorted); i++ {
		r, at := sorted[i], i
		for ; at > 0 && r.hi <= sorted[at-1].hi && (r.hi < sorted[at-1].hi || w.compare(r, sorted[at-1]) < 0); at-- {
			sorted[at] = sorted[at-1]
		}
		sorted[at] = r
	}
	return sorted
}

func (w *Writer) compare(a, b ref) int {
	if a.hi != b.hi {
		return cmp.Compare(a.hi, b.hi)
	}
	first, second := load(w.record(a)), load(w.record(b))
	if first.Lo != second.Lo {
		return cmp.Compare(first.Lo, second.Lo)
	}
	return bytes.Compare(first.Data, second.Data)
}

// A runWriter fills a reserved range of a file in order: in place where that is memory, and
// through a buffer where it is disk.
type runWriter struct {
	file        *File
	offset, end int64 // of window and of the range
	window      []byte
	filled      int
	staged      bool
	stage       *[]byte
	err         error
}

func (w *runWriter) position() int64 { return w.offset + int64(w.filled) }

func (w *runWriter) write(p []byte) {
	for {
		n := copy(w.window[w.filled:], p)
		if w.filled, p = w.filled+n, p[n:]; len(p) == 0 {
			return
		}
		_ = w.finish() // the error is kept
		w.window = w.file.Held(w.offset, w.end-w.offset)
		if w.staged = len(w.window) == 0; w.staged {
			size := int(min(stageBytes, w.end-w.offset))
			*w.stage = slices.Grow((*w.stage)[:0], size)
			w.window = (*w.stage)[:size]
		}
	}
}

func (w *runWriter) finish() error {
	if w.staged && w.err == nil {
		_, w.err = w.file.WriteAt(w.window[:w.filled], w.offset)
	}
	w.offset, w.filled = w.position(), 0
	return w.err
}
