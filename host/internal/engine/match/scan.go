package match

import (
	"bytes"
	"slices"

	"github.com/tieout/tieout/host/internal/engine/match/pass"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/value/rule"
	"github.com/tieout/tieout/sdk"
)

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
		w = &scanWorker{blockWriter: blockWriter{out: s.rows.Writer(c.Worker), block: block{side: s.index}}, filters: s.newFilters(), lastDay: pass.NoDay}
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
		working := workingBytes(cellOf(c, i, s.reference), cellOf(c, i, s.text))
		if err := w.add(w.nextKey, s.position(s.index, &r), &r, working); err != nil {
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

func cellOf(c *table.Chunk, row, column int) []byte {
	if column == absent {
		return nil
	}
	return c.Cell(row, column)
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
