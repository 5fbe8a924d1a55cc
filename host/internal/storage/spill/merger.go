package spill

import (
	"bytes"
	"context"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

const (
	leastReadBytes = 8 << 10
	mostReadBytes  = 128 << 10
)

// A Merger reads one partition of a sealed sorter in order. Its zero value is ready for Start,
// and it keeps its buffers from one partition to the next.
type Merger struct {
	// Record is valid until the next call of Next.
	Record
	cursors   []Cursor
	heads     []head  // each cursor's current key
	losers    []int32 // a tournament tree; losers[0] is the winner
	started   bool
	unchecked int // bytes since NextUntil last looked at its context
	err       error
}

type head struct{ hi, lo uint64 }

// Start begins a pass over a partition. Any failure shows in Close.
func (m *Merger) Start(s *Sorter, partition int) {
	m.cursors, m.started, m.err = m.cursors[:0], false, nil
	for _, bounds := range s.runs {
		if bounds[partition] < bounds[partition+1] {
			m.add(Cursor{file: s.file, offset: bounds[partition], end: bounds[partition+1]})
		}
	}
	if len(s.blocks) > 0 {
		m.add(Cursor{file: s.file, blocks: s.blocks})
	}
	n := len(m.cursors)
	m.heads = slices.Grow(m.heads[:0], n)[:n]
	m.losers = slices.Grow(m.losers[:0], n)[:n]
	for i := range m.cursors {
		m.cursors[i].readBytes = min(max(s.space.mergeMemory()/n, leastReadBytes), mostReadBytes)
		m.advance(int32(i))
	}
	if n > 0 {
		m.losers[0] = m.play(1)
	}
}

// add gives a cursor the buffer of the one that it replaces.
func (m *Merger) add(c Cursor) {
	if n := len(m.cursors); n < cap(m.cursors) {
		c.buffer = m.cursors[:n+1][n].buffer
	}
	m.cursors = append(m.cursors, c)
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

// NextUntil is Next for a pass that fails once its context ends.
func (m *Merger) NextUntil(ctx context.Context) bool {
	const checkBytes = 256 << 10
	if m.unchecked += headerBytes + len(m.Data); m.unchecked >= checkBytes && m.err == nil {
		m.unchecked, m.err = 0, ctx.Err()
	}
	return m.Next()
}

// AppendRun appends the stored form of the current record and of those that directly follow it in
// its run, up to about most bytes. The last of them becomes the current record. Copying first and
// finding the records afterwards spares a cache miss for each.
func (m *Merger) AppendRun(dst []byte, most int) []byte {
	winner := m.losers[0]
	c, rival := &m.cursors[winner], uint64(math.MaxUint64)
	for node := (int(winner) + len(m.losers)) / 2; node > 0; node /= 2 {
		rival = min(rival, m.heads[m.losers[node]].hi)
	}
	dst = append(dst, c.stored...)
	if len(c.window) < headerBytes || binary.LittleEndian.Uint64(c.window) >= rival {
		return dst
	}
	// Where Hi numbers rows, little more than this can come before the rival.
	size := min(most, len(c.window), int(min(rival-m.Hi, uint64(most)))*2*len(c.stored))
	start, end := len(dst), 0
	dst = append(dst, c.window[:size]...)
	for copied := dst[start:]; end+headerBytes <= size; {
		next := end + storedSize(copied[end:])
		if next > size || binary.LittleEndian.Uint64(copied[end:]) >= rival {
			break
		}
		c.stored, end = c.window[end:next], next
	}
	c.window, m.Record = c.window[end:], load(c.stored)
	return dst[:start+end]
}

func (m *Merger) stored() []byte { return m.cursors[m.losers[0]].stored }

// Err returns what, if anything, has cut the pass short so far.
func (m *Merger) Err() error { return m.err }

// Close ends the pass and returns what, if anything, cut it short.
func (m *Merger) Close() error {
	m.losers = m.losers[:0]
	return m.err
}
