package diff

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/tieout/tieout/host/internal/intake"
	"github.com/tieout/tieout/host/internal/source"
	"github.com/tieout/tieout/host/internal/spill"
)

// readGap is about how many bytes can be copied in the time of one more system call.
const readGap = 4 << 10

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

// A rereading hands out the marked rows of one side, one chunk's at a time, to any workers.
type rereading struct {
	in     *intake.Input
	wanted *marks

	mu     sync.Mutex
	chunks *spill.Cursor
}

func (x *index) reread(side int, wanted *marks) *rereading {
	return &rereading{in: x.inputs[side], wanted: wanted, chunks: x.sides[side].starts.Records()}
}

// each passes selections to visit, which may change them, until no chunk is left.
func (r *rereading) each(ctx context.Context, visit func(*selection) error) error {
	var s selection
	var chunk spill.Record
	for ctx.Err() == nil {
		err := r.claim(&chunk)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = r.read(&s, chunk)
		}
		if err == nil && len(s.rows) > 0 {
			err = visit(&s)
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (r *rereading) claim(chunk *spill.Record) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	next, err := r.chunks.Next()
	*chunk = spill.Record{Hi: next.Hi, Lo: next.Lo, Data: append(chunk.Data[:0], next.Data...)}
	return err
}

// read selects a chunk's wanted rows, with one read for those that are neighbours.
func (r *rereading) read(s *selection, chunk spill.Record) error {
	offset, first, starts := int64(chunk.Hi), int64(chunk.Lo), fromBytes[uint32](chunk.Data)
	s.rows, s.lengths, s.records = r.wanted.appendWithin(s.rows[:0], first, len(starts)-1), s.lengths[:0], s.records[:0]
	for rest := s.rows; len(rest) > 0; {
		n := 1
		for n < len(rest) && starts[rest[n]-first]-starts[rest[n-1]-first+1] <= readGap {
			n++
		}
		from, had := starts[rest[0]-first], len(s.records)
		size := int(starts[rest[n-1]-first+1] - from)
		records := slices.Grow(s.records, 2*size+intake.Padding)[:had+size]
		if got, err := r.in.Bytes().ReadAt(records[had:], offset+int64(from)); got < size {
			return r.in.Blame(err)
		}
		end := had
		for i := 0; i < n; {
			start := had + int(starts[rest[i]-first]-from)
			for adjacent := true; adjacent; adjacent = i < n && rest[i] == rest[i-1]+1 {
				s.lengths = append(s.lengths, starts[rest[i]-first+1]-starts[rest[i]-first])
				i++
			}
			end += copy(records[end:], records[start:had+int(starts[rest[i-1]-first+1]-from)])
		}
		s.records, rest = records[:end], rest[n:]
	}
	return nil
}

// A parser finds the plan's cells in one side's selections, for one worker.
type parser struct {
	*rowReader
	decode func([]byte) (*intake.Chunk, error)
}

func (x *index) newParser(side int) parser {
	positions := x.positions(side, len(x.columns))
	slices.Sort(positions)
	positions = slices.Compact(positions)
	slotOf := func(position int) int {
		slot, _ := slices.BinarySearch(positions, position)
		return slot
	}
	return parser{x.newRowReader(side, len(x.columns), slotOf), x.inputs[side].NewRereader(positions)}
}

func (p parser) parse(s *selection) (*intake.Chunk, error) {
	c, err := p.decode(s.records)
	if err != nil || len(c.Rows) != len(s.rows) {
		return nil, p.inputs[p.side].Blame(source.ErrChanged) // these same bytes were read without fault before
	}
	return c, nil
}
