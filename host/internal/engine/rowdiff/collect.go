package rowdiff

import (
	"encoding/binary"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/storage/pack"
	"github.com/tieout/tieout/host/internal/storage/spill"
)

// A row in the sorter has the hash of its identity for Hi, and its side and number for Lo. Its data
// is the identity's length, the identity and the cells. The identity is the key's cells as the
// rules rewrite them; where they do not, it is simply the start of the cells.
const (
	sideShift      = 63
	identityPrefix = 4
)

func rowPlace(side int, row int64) uint64 { return uint64(side)<<sideShift | uint64(row) }

func splitPlace(place uint64) (side int, row int64) {
	return int(place >> sideShift), int64(place &^ (1 << sideShift))
}

// A rowReader picks the plan's columns out of one side's chunks, for one worker.
type rowReader struct {
	*Engine
	side     int
	slots    []int // of each of the plan's columns in a chunk's rows, as far as they were asked for
	rewrites bool
	identity []byte
	scratch  []byte
	_        [64]byte // keeps neighbouring readers off one cache line
}

func (e *Engine) newRowReader(side, columns int, slotOf func(position int) int) *rowReader {
	r := &rowReader{Engine: e, side: side, slots: e.positions(side, columns), rewrites: e.rewritesKeys()}
	for i, position := range r.slots {
		r.slots[i] = slotOf(position)
	}
	return r
}

// readers makes each worker's rowReader when it is first needed, once all slots are settled.
type readers struct {
	engine        *Engine
	side, columns int
	byWorker      []*rowReader
}

func (e *Engine) newReaders(side, columns int) readers {
	return readers{e, side, columns, make([]*rowReader, e.space.Workers())}
}

func (rs *readers) of(worker int) *rowReader {
	if rs.byWorker[worker] == nil {
		rs.byWorker[worker] = rs.engine.newRowReader(rs.side, rs.columns, rs.engine.inputs[rs.side].Slot)
	}
	return rs.byWorker[worker]
}

// identify returns a row's identity, valid until the next call and padded like a chunk.
func (r *rowReader) identify(c *table.Chunk, row int) (_ []byte, err error) {
	identity := r.identity[:0]
	for i, slot := range r.slots[:r.keys] {
		cell, column := c.Cell(row, slot), &r.columns[i]
		if !r.wholeRows {
			cell = column.rule.Key(&r.scratch, cell)
		} else if !column.rule.exact {
			if r.scratch, err = column.rule.AppendCanonical(r.scratch[:0], r.side, cell); err != nil {
				return nil, c.Fail(row, column.Position[r.side], err)
			}
			cell = r.scratch
		}
		identity = pack.Append(identity, cell)
	}
	r.identity = slices.Grow(identity, table.Padding)
	return r.identity, nil
}

// store adds one row of a chunk to the sorter under its number in the source.
func (r *rowReader) store(w *spill.Writer, c *table.Chunk, row int, number int64) error {
	identity, room, err := r.measure(c, row)
	if err != nil {
		return err
	}
	stored, err := w.Begin(identityPrefix + len(identity) + room)
	if err != nil {
		return err
	}
	at := identityPrefix + copy(stored[identityPrefix:], identity)
	identity, cells := r.put(stored[at:], identity, c, row)
	binary.LittleEndian.PutUint32(stored, uint32(len(identity)))
	w.Commit(xxh3.HashSeed(identity, r.seed)&r.hashMask, rowPlace(r.side, number), at+len(cells))
	return nil
}

// pack returns a row's identity and its cells, which it stores in *buffer.
func (r *rowReader) pack(buffer *[]byte, c *table.Chunk, row int) (identity, cells []byte, err error) {
	identity, room, err := r.measure(c, row)
	if err != nil {
		return nil, nil, err
	}
	*buffer = slices.Grow((*buffer)[:0], room)
	identity, cells = r.put((*buffer)[:room], identity, c, row)
	return identity, cells, nil
}

// measure returns a row's identity if the rules rewrite it, and the room that its cells need.
func (r *rowReader) measure(c *table.Chunk, row int) (rewritten []byte, room int, err error) {
	if r.rewrites {
		rewritten, err = r.identify(c, row)
	}
	return rewritten, pack.Room(c.Cells[row*c.Stride:], r.slots), err
}

func (r *rowReader) put(dst, rewritten []byte, c *table.Chunk, row int) (identity, cells []byte) {
	spans, data := c.Cells[row*c.Stride:], c.Data[:cap(c.Data)]
	end := pack.Put(dst, 0, data, spans, r.slots[:r.keys])
	if identity = rewritten; !r.rewrites {
		identity = dst[:end]
	}
	return identity, dst[:pack.Put(dst, end, data, spans, r.slots[r.keys:])]
}
