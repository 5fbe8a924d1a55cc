package rowdiff

import (
	"encoding/binary"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/storage/pack"
	"github.com/tieout/tieout/host/internal/storage/spill"
)

// A row in a sorter has the hash of its identity for Hi, and its side and number for Lo. Its data
// is the identity's length, the identity and the cells. The identity is the key's cells as the
// rules rewrite them; where they do not, it is simply the start of the cells. Where rows are
// summed, it goes on with the cells of a grouping and ends with that grouping's number.
const (
	sideShift      = 63
	identityPrefix = 4
	groupingBytes  = 4
)

func rowPlace(side int, row int64) uint64 { return uint64(side)<<sideShift | uint64(row) }

func splitPlace(place uint64) (side int, row int64) {
	return int(place >> sideShift), int64(place &^ (1 << sideShift))
}

// A storedRow is a row's number in its source, from 0, and its packed cells.
type storedRow struct {
	number int64
	cells  []byte
}

// An encoder packs the rows of one side's chunks, for one worker.
type encoder struct {
	*Engine
	side     int
	slots    []int // of the stored cells in a chunk's rows, as far as they were asked for
	rewrites bool
	identity []byte
	scratch  []byte
	_        [64]byte // keeps neighbouring encoders off one cache line
}

func (e *Engine) newEncoder(side, cells int, slotOf func(position int) int) *encoder {
	enc := &encoder{Engine: e, side: side, slots: make([]int, cells), rewrites: e.rewritesKeys()}
	for i, position := range e.stored[side][:cells] {
		enc.slots[i] = slotOf(position)
	}
	return enc
}

// scanEncoders makes each worker's encoder when it is first needed, once all slots are settled.
type scanEncoders struct {
	engine      *Engine
	side, cells int
	byWorker    []*encoder
}

func (e *Engine) newScanEncoders(side, cells int) scanEncoders {
	return scanEncoders{e, side, cells, make([]*encoder, e.space.Workers())}
}

func (s *scanEncoders) of(worker int) *encoder {
	if s.byWorker[worker] == nil {
		s.byWorker[worker] = s.engine.newEncoder(s.side, s.cells, s.engine.inputs[s.side].Slot)
	}
	return s.byWorker[worker]
}

// identify returns a row's identity, valid until the next call.
func (e *encoder) identify(c *table.Chunk, row, grouping int) ([]byte, error) {
	identity := e.identity[:0]
	for i, slot := range e.slots[:e.keys] {
		key := &e.columns[i]
		if e.nullsDiffer(key) && c.IsNull(row*c.Stride+slot) {
			identity = pack.AppendNullable(identity, nil)
			continue
		}
		form, err := e.matchForm(&e.scratch, key, e.side, c.Cell(row, slot))
		if err != nil {
			return nil, c.Fail(row, key.Position[e.side], err)
		}
		identity = pack.Append(identity, form)
	}
	if e.Sums() {
		for _, cell := range e.groupings[grouping] {
			identity = pack.Append(identity, e.columns[cell].KeyForm(&e.scratch, e.side, c.Cell(row, e.slots[cell])))
		}
		identity = binary.LittleEndian.AppendUint32(identity, uint32(grouping))
	}
	e.identity = identity
	return identity, nil
}

// groupingOf returns the grouping that an identity belongs to.
func (l *layout) groupingOf(identity []byte) int {
	if !l.Sums() {
		return 0
	}
	return int(binary.LittleEndian.Uint32(identity[len(identity)-groupingBytes:]))
}

// store adds one row of a chunk to a sorter under its number in the source.
func (e *encoder) store(w *spill.Writer, c *table.Chunk, row int, number int64, grouping int) error {
	identity, room, err := e.measure(c, row, grouping)
	if err != nil {
		return err
	}
	stored, err := w.Begin(identityPrefix + len(identity) + room)
	if err != nil {
		return err
	}
	at := identityPrefix + copy(stored[identityPrefix:], identity)
	identity, cells := e.put(stored[at:], identity, c, row)
	binary.LittleEndian.PutUint32(stored, uint32(len(identity)))
	w.Commit(e.hashIdentity(identity), rowPlace(e.side, number), at+len(cells))
	return nil
}

func (e *Engine) hashIdentity(identity []byte) uint64 {
	return xxh3.HashSeed(identity, e.seed) & e.hashMask
}

// pack returns a row's identity and its cells, which it stores in *buffer.
func (e *encoder) pack(buffer *[]byte, c *table.Chunk, row int) (identity, cells []byte, err error) {
	identity, room, err := e.measure(c, row, 0)
	if err != nil {
		return nil, nil, err
	}
	*buffer = slices.Grow((*buffer)[:0], room)
	identity, cells = e.put((*buffer)[:room], identity, c, row)
	return identity, cells, nil
}

// measure returns a row's identity if it is rewritten, and the room that its cells need.
func (e *encoder) measure(c *table.Chunk, row, grouping int) (rewritten []byte, room int, err error) {
	if e.rewrites {
		rewritten, err = e.identify(c, row, grouping)
	}
	return rewritten, pack.Room(c.Cells[row*c.Stride:], e.slots), err
}

func (e *encoder) put(dst, rewritten []byte, c *table.Chunk, row int) (identity, cells []byte) {
	if e.nullable {
		return rewritten, dst[:pack.PutNulls(dst, 0, &c.Batch, row*c.Stride, e.slots)]
	}
	spans, data := c.Cells[row*c.Stride:], c.Data[:cap(c.Data)]
	end := pack.Put(dst, 0, data, spans, e.slots[:e.keys])
	if identity = rewritten; !e.rewrites {
		identity = dst[:end]
	}
	return identity, dst[:pack.Put(dst, end, data, spans, e.slots[e.keys:])]
}

// sortEveryRow has the scan send all rows to the sorter, in place of an index.
func (e *Engine) sortEveryRow() {
	e.inspectScan()
	for side, in := range e.inputs {
		in.Subscribe(&collector{e.newScanEncoders(side, len(e.stored[side]))}, e.stored[side]...)
	}
}

type collector struct{ scanEncoders }

func (cl *collector) Consume(c *table.Chunk) error {
	e, w := cl.of(c.Worker), cl.engine.rows.Writer(c.Worker)
	for row := range c.Rows {
		for grouping := range max(len(e.groupings), 1) {
			if err := e.store(w, c, row, c.Number(row), grouping); err != nil {
				return err
			}
		}
	}
	return nil
}
