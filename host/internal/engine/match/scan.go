package match

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/tieout/tieout/host/internal/engine/match/pass"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/storage/pack"
	"github.com/tieout/tieout/host/internal/storage/spill"
	"github.com/tieout/tieout/host/internal/value/rule"
	"github.com/tieout/tieout/sdk"
)

// blockBytes keeps a block small enough for many sorted runs to be merged at once.
const blockBytes = 8 << 10

// Subscribe has the scan of one side pass its rows to the engine.
func (e *Engine) Subscribe(side int) {
	s := &scanner{Engine: e, side: &e.sides[side], workers: make([]*scanWorker, e.space.Workers())}
	s.slots = everyColumn(s.in)
	s.in.Subscribe(s, s.slots...)
}

func everyColumn(in *table.Input) []int {
	columns := make([]int, len(in.Columns))
	for i := range columns {
		columns[i] = i
	}
	return columns
}

// A scanner stores the rows of one side. It takes every column, so slots are positions.
type scanner struct {
	*Engine
	*side
	slots   []int
	workers []*scanWorker
}

type scanWorker struct {
	blockWriter
	filters filters
	cells   [][]byte
	nextKey sdk.Key
	// lastDate is the cell that gave lastDay. Exports mostly come in order of date.
	lastDate []byte
	lastDay  int32
}

func (s *scanner) Consume(c *table.Chunk) error {
	w := s.workers[c.Worker]
	if w == nil {
		w = &scanWorker{blockWriter: blockWriter{out: s.rows.Writer(c.Worker), side: s.index}, filters: s.newFilters(), lastDay: pass.NoDay}
		s.workers[c.Worker] = w
	}
	if c.First == 0 {
		s.suspect(c)
	}
	for i := range c.Rows {
		r := row{number: rowNumber(s.in, c, i), day: w.lastDay}
		amount, err := s.amounts.Amount(c.Cell(i, s.amount))
		if err != nil {
			return c.Fail(i, s.amount, err)
		}
		r.amount, r.blank, r.currency = amount.Value, amount.Blank, amount.Currency
		if s.date != absent && !bytes.Equal(c.Cell(i, s.date), w.lastDate) {
			if r.day, err = readDay(s.dates, c.Cell(i, s.date)); err != nil {
				return c.Fail(i, s.date, err)
			}
			w.lastDate, w.lastDay = append(w.lastDate[:0], c.Cell(i, s.date)...), r.day
		}
		if w.filters.tests != nil {
			w.cells = appendCells(w.cells[:0], c, i)
			if r.excluded, err = w.filters.exclusions(w.cells); err != nil {
				return c.Fail(i, absent, err)
			}
		}
		w.nextKey = w.nextKey[:0]
		for _, by := range s.by {
			w.nextKey = w.nextKey.Append(c.Cell(i, by))
		}
		if err := w.add(w.nextKey, s.position(s.index, &r), &r); err != nil {
			return err
		}
		w.putCells(c, i, s.slots)
	}
	return w.flush()
}

// rowNumber counts a chunk's row as a user does, from the header.
func rowNumber(in *table.Input, c *table.Chunk, row int) int64 {
	return in.HeaderRecords() + c.Number(row) + 1
}

func appendCells(cells [][]byte, c *table.Chunk, row int) [][]byte {
	for slot := range c.Stride {
		cells = append(cells, c.Cell(row, slot))
	}
	return cells
}

func readDay(dates *rule.Reader, cell []byte) (int32, error) {
	day, blank, err := dates.Day(cell)
	if blank {
		return pass.NoDay, nil
	}
	return int32(day), err
}

// position orders the rows of one side: the carried ones, and then the source's own.
func (e *Engine) position(side int, r *row) uint64 {
	if r.origin.source != 0 {
		return uint64(r.origin.order)
	}
	return uint64(e.prior.Carried[side] + r.number)
}

// suspect looks at a side's first rows for amounts that are read otherwise than they were meant.
func (s *scanner) suspect(c *table.Chunk) {
	const firstRows = 100
	if s.in.Typed(s.amount) {
		return
	}
	var amounts, others [][]byte
	for i := 0; i < len(c.Rows) && c.Number(i) < firstRows; i++ {
		amounts = append(amounts, c.Cell(i, s.amount))
		others = append(others, slices.Delete(appendCells(nil, c, i), s.amount, s.amount+1)...)
	}
	if suspicion, found := s.amounts.SuspectGrouping(s.in.Columns[s.amount], amounts, others); found {
		s.in.Suspect(suspicion)
	}
}

// filters are one goroutine's tests of the declared passes' conditions.
type filters struct {
	tests    []func(cells [][]byte) (bool, error) // nil if no pass has any
	excluded []byte
}

func (s *side) newFilters() (f filters) {
	for i, p := range s.passes {
		if p.filter != nil {
			f.tests = append(f.tests, make([]func([][]byte) (bool, error), i-len(f.tests))...)
			f.tests = append(f.tests, p.filter())
		}
	}
	f.excluded = make([]byte, (len(f.tests)+7)/8)
	return f
}

// exclusions returns row.excluded for a row's cells. It lasts until the next call.
func (f *filters) exclusions(cells [][]byte) ([]byte, error) {
	clear(f.excluded)
	for i, test := range f.tests {
		if test == nil {
			continue
		}
		holds, err := test(cells)
		if err != nil {
			return nil, err
		}
		if !holds {
			f.excluded[i/8] |= 1 << (i % 8)
		}
	}
	return f.excluded, nil
}

// A blockWriter sorts consecutive rows of one group as one record: Hi is the hash of the group's
// key, Lo the side and the first row's position, and the data the key, a count and the rows.
type blockWriter struct {
	out   *spill.Writer
	side  int
	key   sdk.Key
	first uint64
	count uint32
	block []byte
}

const sideShift = 63

// add starts a row, whose cells must follow.
func (w *blockWriter) add(key sdk.Key, position uint64, r *row) error {
	if len(w.block) > blockBytes || !bytes.Equal(key, w.key) {
		if err := w.flush(); err != nil {
			return err
		}
	}
	if w.count++; w.count == 1 {
		w.key, w.first, w.block = append(w.key[:0], key...), position, append(pack.Append(w.block[:0], key), 0, 0, 0, 0)
	}
	w.block = r.appendHead(w.block)
	return nil
}

func (w *blockWriter) putCells(c *table.Chunk, row int, slots []int) {
	cells, at := c.Cells[row*c.Stride:], len(w.block)+4
	block := slices.Grow(w.block, 4+pack.Room(cells, slots))
	w.block = block[:pack.Put(block[:cap(block)], at, c.Data[:cap(c.Data)], cells, slots)]
	binary.LittleEndian.PutUint32(w.block[at-4:], uint32(len(w.block)-at))
}

func (w *blockWriter) putPacked(cells []byte) {
	w.block = append(binary.LittleEndian.AppendUint32(w.block, uint32(len(cells))), cells...)
}

func (w *blockWriter) flush() error {
	if w.count == 0 {
		return nil
	}
	_, counted := pack.Cut(w.block)
	binary.LittleEndian.PutUint32(counted, w.count)
	block := w.block
	w.count, w.block = 0, block[:0]
	return w.out.Add(xxh3.Hash(w.key), uint64(w.side)<<sideShift|w.first, block)
}

func cutBlock(r spill.Record) (key sdk.Key, side, count int, rows []byte) {
	key, rest := pack.Cut(r.Data)
	return key, int(r.Lo >> sideShift), int(binary.LittleEndian.Uint32(rest)), rest[4:]
}
