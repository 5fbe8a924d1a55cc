package match

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/tieout/tieout/host/internal/engine/match/pass"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/storage/pack"
	"github.com/tieout/tieout/host/internal/value/datetime"
	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/host/internal/value/notation"
	"github.com/tieout/tieout/host/internal/value/rule"
	"github.com/tieout/tieout/sdk"
)

// prior is what a match takes from other tables than its two sides. It survives encoding/gob.
type prior struct {
	// Sources names the two sides, and then wherever carried rows were first read.
	Sources []string
	Layouts [2]layout
	// Carried counts the rows that were read to be carried, repeats included.
	Carried [2]int64
	// Accepted is the sum of the differences that earlier results accepted.
	Accepted  decimal.Decimal
	Decisions decisions
}

// A layout is the columns of a side's rows: the source's own, and then any that only carried rows have.
type layout struct {
	Names []string
	// Reference and Text are positions, or absent.
	Reference, Text int
}

func (s *side) layout() layout { return layout{slices.Clone(s.binder.Names()), s.reference, s.text} }

// A carrier adds the rows of another table to one side.
type carrier struct {
	*Engine
	*side
	// from is the other table's columns, less any that come before the source's own.
	from layout
	// roles pairs a position in from with the one that its cells take here, whatever their names.
	roles [][2]int
	// places has, for each of from's columns, its position here. It is set at the first row.
	places []int

	plain   *rule.Reader
	sources map[string]int
	writer  blockWriter
	filters filters
	cells   [][]byte
	key     sdk.Key
	packed  []byte
}

func (e *Engine) newCarrier(side int, from layout) (*carrier, error) {
	plain, err := rule.New(job.Rules{})
	if err != nil {
		return nil, err
	}
	s := &e.sides[side]
	return &carrier{
		Engine: e, side: s, from: from, plain: plain.Side(side).WithLayout(datetime.Layout{}).WithNotation(notation.Notation{}), sources: map[string]int{},
		writer: blockWriter{out: e.rows.Writer(0), block: block{side: side}}, filters: s.newFilters(),
	}, nil
}

// placeColumns lays the other table's columns over the side's: by name, or else by what they are
// for. Those that the side lacks are added to it.
func (c *carrier) placeColumns() error {
	own := &c.prior.Layouts[c.index]
	c.places = slices.Repeat([]int{absent}, len(c.from.Names))
	place := func(from, to int) {
		if from != absent && to != absent && c.places[from] == absent && !slices.Contains(c.places, to) {
			c.places[from] = to
		}
	}
	for _, role := range c.roles {
		place(role[0], role[1])
	}
	unplaced := map[string][]int{}
	for to, name := range own.Names {
		unplaced[name] = append(unplaced[name], to)
	}
	for from, name := range c.from.Names {
		if same := unplaced[name]; len(same) > 0 {
			place(from, same[0])
			unplaced[name] = same[1:]
		}
	}
	binder := table.NewBinder(own.Names)
	for from, name := range c.from.Names {
		if to, err := binder.Find(name); err == nil {
			place(from, to)
		}
	}
	place(c.from.Reference, own.Reference)
	place(c.from.Text, own.Text)
	for from, name := range c.from.Names {
		if c.places[from] == absent {
			c.places[from], own.Names = len(own.Names), append(own.Names, name)
		}
	}
	for _, role := range [][2]*int{{&c.from.Reference, &own.Reference}, {&c.from.Text, &own.Text}} {
		if *role[0] != absent && *role[1] == absent {
			*role[1] = c.places[*role[0]]
		}
	}
	for _, by := range c.by {
		if !slices.Contains(c.places, by) {
			return errors.New("it lacks the column " + strconv.Quote(own.Names[by]) + ", by which rows are grouped")
		}
	}
	return nil
}

// add carries in one row, whose cells are those of from's columns.
func (c *carrier) add(r row, source string, cells [][]byte) (err error) {
	if c.places == nil {
		if err := c.placeColumns(); err != nil {
			return err
		}
	}
	c.cells = append(c.cells[:0], make([][]byte, len(c.prior.Layouts[c.index].Names))...)
	for from, to := range c.places {
		c.cells[to] = cells[from]
	}
	if r.excluded, err = c.filters.exclusions(c.cells[:len(c.in.Columns)]); err != nil {
		return err
	}
	if c.sources[source] == 0 {
		c.sources[source], c.prior.Sources = len(c.prior.Sources), append(c.prior.Sources, source)
	}
	r.origin.source, r.origin.order = c.sources[source], c.prior.Carried[c.index]
	c.prior.Carried[c.index]++
	c.key = c.key[:0]
	for _, by := range c.by {
		c.key = c.key.Append(c.cells[by])
	}
	packed, layout := c.pack(c.cells), &c.prior.Layouts[c.index]
	err = c.writer.add(c.key, c.position(c.index, &r), &r, workingBytes(cellAt(packed, layout.Reference), cellAt(packed, layout.Text)))
	c.writer.putPacked(packed)
	return err
}

func (c *carrier) pack(cells [][]byte) []byte {
	c.packed = c.packed[:0]
	for _, cell := range cells {
		c.packed = pack.Append(c.packed, cell)
	}
	return c.packed
}

// read reads a row's amount and date, in plain notation.
func (c *carrier) read(chunk *table.Chunk, i, amountColumn, dateColumn int) (r row, err error) {
	amount, err := c.plain.Amount(chunk.Cell(i, amountColumn))
	if err != nil {
		return r, chunk.Fail(i, amountColumn, err)
	}
	r = row{amount: amount.Value, blank: amount.Blank, day: pass.NoDay}
	if dateColumn != absent {
		if r.day, err = readDay(c.plain, chunk.Cell(i, dateColumn)); err != nil {
			return r, chunk.Fail(i, dateColumn, err)
		}
	}
	return r, nil
}

// CarryTable adds the rows of a table of open items to a side, for a first period.
func (e *Engine) CarryTable(ctx context.Context, index int, in *table.Input) error {
	s, err := newSide(in, index)
	if err != nil {
		return err
	}
	var errs [4]error
	s.amount, errs[0] = s.find("amount")
	s.date, errs[1] = s.findOptional("date")
	s.reference, errs[2] = s.findOptional("reference")
	s.text, errs[3] = s.findOptional("text")
	c, err := e.newCarrier(index, s.layout())
	if err = cmp.Or(cmp.Or(errs[:]...), err); err != nil {
		return err
	}
	own := &e.prior.Layouts[index]
	c.roles = [][2]int{{s.amount, c.amount}, {s.date, c.date}, {s.reference, own.Reference}, {s.text, own.Text}}
	identical, cells := map[uint64]int32{}, [][]byte(nil)
	return cmp.Or(eachRow(ctx, in, func(chunk *table.Chunk, i int) error {
		r, err := c.read(chunk, i, s.amount, s.date)
		if err != nil {
			return err
		}
		cells = appendCells(cells[:0], chunk, i)
		hash := hashCells(c.pack(cells))
		r.number, r.origin.item = rowNumber(in, chunk, i), newItem(index, hash, identical[hash])
		identical[hash]++
		return c.add(r, in.Shown, cells)
	}), c.writer.flush())
}
