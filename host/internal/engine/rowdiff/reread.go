package rowdiff

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/tieout/tieout/host/internal/input/location"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/storage/spill"
)

// readGap is about how many bytes can be copied in the time of one more system call.
const readGap = 12 << 10

// A selection is some rows of one side, as they were written.
type selection struct {
	rows    []int64
	lengths []uint32
	records []byte
}

func (s *selection) reset() { s.rows, s.lengths, s.records = s.rows[:0], s.lengths[:0], s.records[:0] }

func (s *selection) add(row int64, record []byte) {
	s.rows, s.lengths, s.records = append(s.rows, row), append(s.lengths, uint32(len(record))), append(s.records, record...)
}

// take returns the selection itself if it has n rows, and otherwise moves that many to a new one.
func (s *selection) take(n int) *selection {
	if n == len(s.rows) {
		return s
	}
	size := 0
	for _, length := range s.lengths[:n] {
		size += int(length)
	}
	// The records are copied because decoding writes past their end.
	taken := &selection{s.rows[:n], s.lengths[:n], slices.Clone(s.records[:size])}
	s.rows, s.lengths, s.records = s.rows[n:], s.lengths[n:], s.records[size:]
	return taken
}

// A visitor may change the selection that it is given.
type visitor func(*selection) error

// A rereader hands out some rows of one side, one chunk's at a time, to all workers. It serves
// several sets of rows at once, since reading even one row in a hundred costs about as much as
// reading them all.
type rereader struct {
	*index
	side        int
	in          *table.Input
	wanted      []*rowSet // all of one window
	newVisitors func(worker int) []visitor
	workers     []rereadWorker

	mu     sync.Mutex
	chunks *spill.Cursor
}

type rereadWorker struct {
	visitors  []visitor
	selection selection
	_         [64]byte // keeps neighbouring workers off one cache line
}

// reread passes the rows of each set to the visitor in its place. Each worker has its own.
func (x *index) reread(ctx context.Context, side int, wanted []*rowSet, newVisitors func(worker int) []visitor) error {
	r := &rereader{
		index: x, side: side, in: x.inputs[side], wanted: wanted, newVisitors: newVisitors,
		workers: make([]rereadWorker, x.space.Workers()), chunks: x.sides[side].starts.Records(),
	}
	if x.vectors {
		return r.refetch(ctx)
	}
	return spill.Each(ctx, len(r.workers), len(r.workers), func(worker, _ int) error { return r.work(ctx, worker) })
}

func (r *rereader) work(ctx context.Context, worker int) error {
	var stored spill.Record
	var c rereadChunk
	for ctx.Err() == nil {
		err := r.claim(&stored)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if !anyWithin(r.wanted, int64(stored.Lo), rowsIn(stored.Data)) {
			continue
		}
		c.offset, c.first, c.starts = int64(stored.Hi), int64(stored.Lo), unpackStarts(c.starts, stored.Data)
		if err := r.read(&c); err != nil {
			return err
		}
		if err := r.visit(ctx, worker, c.pick); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// visit hands out one chunk's rows, in parts, since short rows under a wide header grow when parsed.
func (r *rereader) visit(ctx context.Context, worker int, pick func(*selection, *rowSet)) (err error) {
	const partCells = 128 << 10
	w := &r.workers[worker]
	if w.visitors == nil {
		w.visitors = r.newVisitors(worker)
	}
	for i := 0; i < len(r.wanted) && err == nil; i++ {
		pick(&w.selection, r.wanted[i])
		for left := len(w.selection.rows); left > 0 && err == nil; {
			n := min(left, max(partCells/len(r.stored[r.side]), 1))
			left, err = left-n, cmp.Or(ctx.Err(), w.visitors[i](w.selection.take(n)))
		}
	}
	return err
}

func (r *rereader) claim(chunk *spill.Record) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	next, err := r.chunks.Next()
	*chunk = spill.Record{Hi: next.Hi, Lo: next.Lo, Data: append(chunk.Data[:0], next.Data...)}
	return err
}

// A rereadChunk has a chunk's bytes, as far as they belong to wanted rows.
type rereadChunk struct {
	offset, first int64
	starts        []uint32
	written       []byte
	scratch       []byte
}

// read loads a chunk's wanted rows, with one read for those that are neighbours.
func (r *rereader) read(c *rereadChunk) error {
	rows, wanted := len(c.starts)-1, r.wanted
	c.written = slices.Grow(c.written[:0], int(c.starts[rows]))[:c.starts[rows]]
	if r.alignment != nil {
		missing, err := r.alignment.restore(r.side, c, wanted)
		if err != nil {
			return err
		}
		wanted = []*rowSet{missing}
	}
	var from, to uint32
	load := func() error {
		if from == to {
			return nil
		}
		if got, err := r.in.Bytes().ReadAt(c.written[from:to], c.offset+int64(from)); got < int(to-from) {
			return r.in.Wrap(err)
		}
		return nil
	}
	for low, high := range coveringRanges(wanted, c.first, rows) {
		if from == to || c.starts[low]-to > readGap {
			if err := load(); err != nil {
				return err
			}
			from = c.starts[low]
		}
		to = c.starts[high]
	}
	return load()
}

// pick copies the chunk's rows of one set.
func (c *rereadChunk) pick(s *selection, wanted *rowSet) {
	rows := wanted.appendWithin(s.rows[:0], c.first, len(c.starts)-1)
	lengths, records := slices.Grow(s.lengths[:0], len(rows))[:len(rows)], s.records[:0]
	for i := 0; i < len(rows); {
		start := c.starts[rows[i]-c.first]
		for adjacent := true; adjacent; adjacent = i < len(rows) && rows[i] == rows[i-1]+1 {
			lengths[i] = c.starts[rows[i]-c.first+1] - c.starts[rows[i]-c.first]
			i++
		}
		records = append(records, c.written[start:c.starts[rows[i-1]-c.first+1]]...)
	}
	// The spare half takes unescaped cells.
	*s = selection{rows, lengths, slices.Grow(records, len(records)+table.Padding)}
}

// A parser finds the stored cells in one side's selections, for one worker.
type parser struct {
	*encoder
	decode func([]byte) (*table.Chunk, error)
}

func (x *index) newParser(side int) parser { return x.newParserOf(side, len(x.stored[side])) }

// newParserOf returns a parser of only the first cells.
func (x *index) newParserOf(side, cells int) parser {
	positions := x.storedPositions(side, cells)
	slotOf := func(position int) int {
		slot, _ := slices.BinarySearch(positions, position)
		return slot
	}
	return parser{x.newEncoder(side, cells, slotOf), x.inputs[side].NewRereader(positions)}
}

func (p parser) parse(s *selection) (*table.Chunk, error) {
	c, err := p.decode(s.records)
	if err != nil || len(c.Rows) != len(s.rows) {
		return nil, p.inputs[p.side].Wrap(location.ErrChanged) // these same bytes were read without fault before
	}
	return c, nil
}
