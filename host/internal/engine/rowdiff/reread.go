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

// A rereader hands out some rows of one side, one chunk's at a time, to any workers. It
// serves several sets of rows at once, since reading even one row in a hundred costs about as
// much as reading them all.
type rereader struct {
	in     *table.Input
	width  int       // of a stored row
	wanted []*rowSet // all of one window

	mu     sync.Mutex
	chunks *spill.Cursor
}

func (x *index) reread(side int, wanted ...*rowSet) *rereader {
	return &rereader{in: x.inputs[side], width: len(x.stored[side]), wanted: wanted, chunks: x.sides[side].starts.Records()}
}

// A visitor may change the selection that it is given.
type visitor func(*selection) error

// each passes the rows of each set to its visitor, until no chunk is left.
func (r *rereader) each(ctx context.Context, visitors ...visitor) error {
	var s selection
	var stored spill.Record
	var c rereadChunk
	for ctx.Err() == nil {
		err := r.claim(&stored)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		c.offset, c.first, c.starts = int64(stored.Hi), int64(stored.Lo), unpackStarts(c.starts, stored.Data)
		if err := r.read(&c); err != nil {
			return err
		}
		for i, visit := range visitors {
			c.pick(&s, r.wanted[i])
			if err := r.visitInParts(ctx, &s, visit); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

// visitInParts bounds the cells that short rows under a wide header are padded to.
func (r *rereader) visitInParts(ctx context.Context, s *selection, visit visitor) (err error) {
	const partCells = 128 << 10
	for left := len(s.rows); left > 0 && err == nil; {
		n := min(left, max(partCells/r.width, 1))
		left, err = left-n, cmp.Or(ctx.Err(), visit(s.take(n)))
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
}

// read loads a chunk's wanted rows, with one read for those that are neighbours.
func (r *rereader) read(c *rereadChunk) error {
	rows := len(c.starts) - 1
	var from, to uint32
	load := func() error {
		if from == to {
			return nil
		}
		c.written = slices.Grow(c.written[:0], int(c.starts[rows]))[:c.starts[rows]]
		if got, err := r.in.Bytes().ReadAt(c.written[from:to], c.offset+int64(from)); got < int(to-from) {
			return r.in.Wrap(err)
		}
		return nil
	}
	for low, high := range coveringRanges(r.wanted, c.first, rows) {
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

func (x *index) newParser(side int) parser {
	positions := slices.Compact(slices.Sorted(slices.Values(x.stored[side])))
	slotOf := func(position int) int {
		slot, _ := slices.BinarySearch(positions, position)
		return slot
	}
	return parser{x.newEncoder(side, len(x.stored[side]), slotOf), x.inputs[side].NewRereader(positions)}
}

func (p parser) parse(s *selection) (*table.Chunk, error) {
	c, err := p.decode(s.records)
	if err != nil || len(c.Rows) != len(s.rows) {
		return nil, p.inputs[p.side].Wrap(location.ErrChanged) // these same bytes were read without fault before
	}
	return c, nil
}
