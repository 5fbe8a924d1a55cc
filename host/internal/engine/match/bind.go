package match

import (
	"cmp"

	"slices"

	"github.com/tieout/tieout/host/internal/hint"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/rule"
	"github.com/tieout/tieout/sdk"
)

// absent is the position of a column that a side lacks.
const absent = -1

// A side is one input with the positions of the columns that the match reads.
type side struct {
	in                            *table.Input
	binder                        *table.Binder
	index                         int
	amount, date, reference, text int
	amounts, dates                *rule.Reader
	by                            []int
	// passes has an entry for each declared pass.
	passes []passColumns
}

type passColumns struct {
	by, batch []int
	filter    Filter // nil if the pass takes every row
}

// A Filter makes a test of a row's cells, for one goroutine.
type Filter func() func(cells [][]byte) (bool, error)

// A Compiler makes a Filter of the expressions that one side's rows must all satisfy.
type Compiler func(side int, expressions []string) (Filter, error)

func newSide(in *table.Input, index int) (s side, err error) {
	s = side{in: in, index: index}
	s.binder, err = in.Binder(false)
	return s, err
}

func (e *Engine) bindColumns(compile Compiler) (err error) {
	left, right := &e.sides[job.Left], &e.sides[job.Right]
	for i := range e.sides {
		s := &e.sides[i]
		if s.amount, err = s.find(cmp.Or(e.spec.Amount[i], "amount")); err != nil {
			return s.advise(err, "amount")
		}
		if s.date, err = s.findOptional("date"); e.spec.Date[i] != "" {
			s.date, err = s.find(e.spec.Date[i])
		}
		if err != nil {
			return s.advise(err, "date")
		}
		if s.by, err = s.findAll(namesOf(e.spec.By, i)); err != nil {
			return err
		}
		s.amounts, s.dates = e.readerOf(s, s.amount), e.readerOf(s, s.date)
	}
	if left.reference, right.reference, err = e.findOnEither(e.spec.Reference, "reference"); err != nil {
		return err
	}
	if left.text, right.text, err = e.findOnEither(e.spec.Text, "text"); err != nil {
		return err
	}
	for _, p := range e.spec.Passes {
		if err := e.bindPass(p, compile); err != nil {
			return err
		}
	}
	return nil
}

// readerOf applies a side's notation to a column unless the column has a type.
func (e *Engine) readerOf(s *side, column int) *rule.Reader {
	var fields [2]sdk.Field
	if column != absent {
		fields[s.index] = s.in.Field(column)
	}
	return e.rule.Typed(fields[job.Left], fields[job.Right]).Side(s.index)
}

// findOnEither finds a column that only one side has to have. The other keeps the usual name.
func (e *Engine) findOnEither(names job.Pair, usual string) (left, right int, err error) {
	var found [2]int
	for i := range e.sides {
		s, other, name := &e.sides[i], &e.sides[1-i], cmp.Or(names[i], usual)
		switch {
		case s.has(name):
			found[i], err = s.find(name)
		case names[i] == "" || names[i] == names[1-i] && other.has(name):
			found[i], err = s.findOptional(usual)
		default:
			_, err = s.find(name)
		}
		if err != nil {
			return absent, absent, err
		}
	}
	return found[job.Left], found[job.Right], nil
}

func (e *Engine) bindPass(p job.Pass, compile Compiler) (err error) {
	for i := range e.sides {
		s, columns := &e.sides[i], passColumns{}
		if columns.by, err = s.findAll(namesOf(p.By, i)); err != nil {
			return err
		}
		onlyOtherHas := slices.Equal(p.Batch[i], p.Batch[1-i]) && e.sides[1-i].hasAll(p.Batch[i])
		if columns.batch, err = s.findAll(p.Batch[i]); err != nil && !onlyOtherHas {
			return err
		}
		if len(p.Where[i]) > 0 {
			if columns.filter, err = compile(i, p.Where[i]); err != nil {
				return err
			}
		}
		s.passes = append(s.passes, columns)
	}
	return nil
}

func namesOf(pairs []job.Pair, side int) (names []string) {
	for _, pair := range pairs {
		names = append(names, cmp.Or(pair[side], pair[job.Left]))
	}
	return names
}

func (s *side) has(name string) bool { return len(s.binder.Matches(name)) > 0 }

func (s *side) find(name string) (int, error) { return s.binder.Find(name) }

func (s *side) hasAll(names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return !s.has(name) })
}

func (s *side) findOptional(name string) (int, error) {
	if !s.has(name) {
		return absent, nil
	}
	return s.find(name)
}

func (s *side) findAll(names []string) (positions []int, err error) {
	for _, name := range names {
		position, err := s.find(name)
		if err != nil {
			return nil, err
		}
		positions = append(positions, position)
	}
	return positions, nil
}

func (s *side) advise(err error, role string) error {
	return hint.Advise(err, hint.Say("; name the column with ", sdk.Setting{Name: role, Value: "COLUMN", Side: [...]string{job.Right: "right"}[s.index]}))
}
