package spill

import (
	"bytes"
	"errors"
	"io"
	"math"
	"math/bits"
	"slices"
)

const (
	leastReadBytes = 8 << 10
	mostReadBytes  = 128 << 10
)

// A stretch is a sorted run of records on a tape.
type stretch struct {
	tape        *File
	offset, end int64
}

// A Merger reads one partition of a sealed sorter in order. Its zero value is ready for Start,
// and it keeps its buffers from one partition to the next.
type Merger struct {
	// Record is valid until the next call of Next.
	Record
	cursors []Cursor
	heads   []head  // each cursor's current key
	losers  []int32 // a tournament tree; losers[0] is the winner
	started bool
	spare   *File // holds the runs that were merged ahead
	err     error
}

type head struct{ hi, lo uint64 }

// Start begins a pass over a partition. Any failure shows in Close.
func (m *Merger) Start(s *Sorter, partition int) {
	var runs []stretch
	for _, bounds := range s.runs {
		if bounds[partition] < bounds[partition+1] {
			runs = append(runs, stretch{s.tape, bounds[partition], bounds[partition+1]})
		}
	}
	memory := s.space.WorkerMemory() / 2
	fanIn := max(memory/max(leastReadBytes, s.largest), 4)
	m.err = nil
	for len(runs) > fanIn && m.err == nil {
		if m.spare == nil {
			m.spare = s.space.NewFile()
		}
		n := min(fanIn, len(runs)-fanIn+1)
		runs = append(runs[n:], m.mergeAhead(runs[:n], memory))
	}
	m.open(runs, memory)
}

// mergeAhead joins runs into one, when there are too many to read at once.
func (m *Merger) mergeAhead(runs []stretch, memory int) stretch {
	size := int64(0)
	for _, run := range runs {
		size += run.end - run.offset
	}
	offset, err := m.spare.Reserve(size)
	if err != nil {
		m.err = err
		return stretch{}
	}
	out := tapeWriter{tape: m.spare, offset: offset, end: offset + size, stage: new([]byte)}
	for m.open(runs, memory); m.Next(); {
		out.write(m.cursors[m.losers[0]].stored)
	}
	m.err = errors.Join(m.err, out.finish())
	return stretch{m.spare, offset, offset + size}
}

func (m *Merger) open(runs []stretch, memory int) {
	n := len(runs)
	m.cursors = slices.Grow(m.cursors[:0], n)[:n]
	m.heads = slices.Grow(m.heads[:0], n)[:n]
	m.losers = slices.Grow(m.losers[:0], n)[:n]
	m.started = false
	if n == 0 || m.err != nil {
		return
	}
	for i, run := range runs {
		m.cursors[i] = Cursor{stretch: run, buffer: m.cursors[i].buffer, readBytes: min(max(memory/n, leastReadBytes), mostReadBytes)}
		m.advance(int32(i))
	}
	m.losers[0] = m.play(1)
}

// play fills the tree below a node and returns its winner.
func (m *Merger) play(node int) int32 {
	if node >= len(m.losers) {
		return int32(node - len(m.losers))
	}
	a, b := m.play(2*node), m.play(2*node+1)
	if m.before(b, a) == 1 {
		a, b = b, a
	}
	m.losers[node] = b
	return a
}

// before returns 1 if cursor a's record precedes b's, and 0 if not. The outcome is a coin toss to
// the CPU, so it is computed rather than branched on.
func (m *Merger) before(a, b int32) uint64 {
	x, y := m.heads[a], m.heads[b]
	if x.lo == y.lo && x.hi == y.hi {
		return m.breakTie(a, b)
	}
	_, borrow := bits.Sub64(x.lo, y.lo, 0)
	_, borrow = bits.Sub64(x.hi, y.hi, borrow)
	return borrow
}

func (m *Merger) breakTie(a, b int32) uint64 {
	x, y := m.cursors[a].stored, m.cursors[b].stored
	if x != nil && (y == nil || bytes.Compare(x[headerBytes:], y[headerBytes:]) < 0) {
		return 1
	}
	return 0
}

func (m *Merger) advance(i int32) {
	c := &m.cursors[i]
	if c.next() {
		r := load(c.stored)
		m.heads[i] = head{r.Hi, r.Lo}
		return
	}
	m.heads[i] = head{math.MaxUint64, math.MaxUint64}
	if c.err != nil {
		m.err = c.err
	}
}

// Next moves to the next record and reports whether there is one.
func (m *Merger) Next() bool {
	if len(m.losers) == 0 || m.err != nil {
		return false
	}
	losers, heads, winner := m.losers, m.heads, m.losers[0]
	if m.started {
		m.advance(winner)
		for node := (int(winner) + len(losers)) / 2; node > 0; node /= 2 {
			rival := losers[node]
			x, y := heads[rival], heads[winner]
			_, wins := bits.Sub64(x.lo, y.lo, 0)
			_, wins = bits.Sub64(x.hi, y.hi, wins)
			if x.lo == y.lo && x.hi == y.hi {
				wins = m.breakTie(rival, winner)
			}
			swap := (rival ^ winner) & -int32(wins)
			losers[node], winner = rival^swap, winner^swap
		}
		losers[0] = winner
	}
	m.started = true
	stored := m.cursors[winner].stored
	if stored == nil || m.err != nil {
		return false
	}
	m.Record = load(stored)
	return true
}

// Close ends the pass and returns what, if anything, cut it short.
func (m *Merger) Close() error {
	if m.spare != nil {
		m.spare.Discard()
	}
	m.losers = m.losers[:0]
	return m.err
}

// A Cursor reads stored records from a tape in the order in which they stand.
type Cursor struct {
	stretch          // what has not been read yet
	window    []byte // read but not yet passed
	stored    []byte // the current record; nil at the end
	buffer    []byte
	readBytes int
	err       error
}

// Records returns a cursor over a tape that holds nothing but the results of Record.Append.
func (t *File) Records() *Cursor {
	return &Cursor{stretch: stretch{t, 0, t.Size()}, readBytes: mostReadBytes}
}

// Next returns the next record, valid until the following call, or io.EOF.
func (c *Cursor) Next() (Record, error) {
	switch {
	case c.next():
		return load(c.stored), nil
	case c.err != nil:
		return Record{}, c.err
	}
	return Record{}, io.EOF
}

func (c *Cursor) next() bool {
	for len(c.window) < headerBytes || len(c.window) < storedSize(c.window) {
		if !c.refill() {
			c.stored = nil
			return false
		}
	}
	size := storedSize(c.window)
	c.stored, c.window = c.window[:size], c.window[size:]
	return true
}

// refill moves the window on so that it starts with the record of which it held only a part.
func (c *Cursor) refill() bool {
	need := headerBytes
	if len(c.window) >= headerBytes {
		need = storedSize(c.window)
	}
	c.offset -= int64(len(c.window))
	left := c.end - c.offset
	if c.window = nil; left == 0 || c.err != nil {
		return false
	}
	if left < int64(need) {
		c.err = diskError(io.ErrUnexpectedEOF)
		return false
	}
	if c.window = c.tape.Held(c.offset, left); len(c.window) < need {
		c.window, c.err = c.tape.View(c.offset, int(min(int64(max(need, c.readBytes)), left)), &c.buffer)
	}
	c.offset += int64(len(c.window))
	return c.err == nil
}
