package summary

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/suggest"
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/float80"
)

// A layout is a plan bound to one side's columns, which count from 0.
type layout struct {
	key      []int
	operands []operand
	// uses has, for each result, the index in operands of each of its fields.
	uses [][]int
	// lanes groups the results that read the same operands. They fold together and may share state.
	lanes [][]int
	// columns are all that a record must have.
	columns []int
}

// An operand is a column in the form that some results need. Each is prepared once for a chunk.
type operand struct {
	column int
	text   bool
	// reader is set for the numbers of a profile.
	reader *cellReader
	// transform, if set, is applied to the operand at index source.
	transform func(float80.Float) float80.Float
	source    int
}

// An UnknownNameError is a name that the header lacks.
type UnknownNameError struct {
	Name   string
	Header []string
	others []string // that it also lacks
}

func (e *UnknownNameError) Error() string {
	lacks := fmt.Sprintf("the header has no field %q", e.Name)
	for _, other := range e.others {
		lacks += fmt.Sprintf(" or %q", other)
	}
	if meant := suggest.Closest(e.Name, e.Header); meant != "" && e.others == nil {
		return fmt.Sprintf("%s; the nearest is %q", lacks, meant)
	}
	return fmt.Sprintf("%s; it has %q", lacks, clip([]byte(strings.Join(e.Header, ", "))))
}

// resolveAll returns the column of every field. Its error has all the names that the header lacks.
func (p *Plan) resolveAll(side int, in *table.Input) (columns []int, first error) {
	var unknown *UnknownNameError
	for _, field := range p.Fields() {
		column, err := p.resolve(field, side, in)
		if first == nil {
			first = err
			errors.As(err, &unknown)
		} else if next := (*UnknownNameError)(nil); unknown != nil && errors.As(err, &next) &&
			next.Name != unknown.Name && !slices.Contains(unknown.others, next.Name) {
			unknown.others = append(unknown.others, next.Name)
		}
		columns = append(columns, column)
	}
	return columns, first
}

func (p *Plan) bind(side int, in *table.Input) (*layout, error) {
	if in.Header && in.Columns == nil {
		return nil, errors.New("the header is missing: the input has no records")
	}
	columns, err := p.resolveAll(side, in)
	if err != nil {
		return nil, err
	}
	l := &layout{columns: columns}
	l.key = l.columns[:len(p.By)]
	rest := l.columns[len(p.By):]
	plain := map[[2]int]int{}
	lanes := map[[2]int]int{}
	for r, op := range p.operations {
		var uses []int
		for _, field := range p.Results[r].Fields {
			reader, err := p.readerFor(field, side, in, rest[0])
			if err != nil {
				return nil, err
			}
			uses, rest = append(uses, l.operandFor(rest[0], op, reader, plain)), rest[1:]
		}
		l.uses = append(l.uses, uses)
		// The second index is negative for a single field, so that x and x:x differ.
		lane := indexOf(lanes, [2]int{uses[0], append(slices.Clip(uses), -1)[1]}, len(l.lanes))
		if lane == len(l.lanes) {
			l.lanes = append(l.lanes, nil)
		}
		l.lanes[lane] = append(l.lanes[lane], r)
	}
	return l, nil
}

// operandFor returns the index of the operand that op needs of a column, adding it if it is new.
func (l *layout) operandFor(column int, op sdk.Operation, reader *cellReader, plain map[[2]int]int) int {
	form := 0
	if op.Text {
		form = 1
	}
	at := indexOf(plain, [2]int{column, form}, len(l.operands))
	if at == len(l.operands) {
		l.operands = append(l.operands, operand{column: column, text: op.Text, reader: reader})
	}
	if op.Transform == nil || op.Text {
		return at
	}
	l.operands = append(l.operands, operand{column: column, reader: reader, transform: op.Transform, source: at})
	return len(l.operands) - 1
}

// indexOf returns the index recorded for an item, which is next if the item is new.
func indexOf(indexes map[[2]int]int, item [2]int, next int) int {
	if _, seen := indexes[item]; !seen {
		indexes[item] = next
	}
	return indexes[item]
}

func (p *Plan) resolve(field job.Field, side int, in *table.Input) (column int, err error) {
	if field.Name != "" {
		return p.findName(p.NameOn(side, field.Name), in)
	}
	if in.Columns != nil && field.Position > int64(len(in.Columns)) && (in.Pad || p.Labelled && side == job.Left) {
		return 0, &sdk.InputError{Record: 1, Err: &ShortRecordError{header: true, width: len(in.Columns), wanted: field.Position}}
	}
	return int(min(field.Position, math.MaxInt) - 1), nil
}

// findName binds as every other part of a job does, but in compare as its specification says.
func (p *Plan) findName(name string, in *table.Input) (column int, err error) {
	names := table.NewBinder(in.Columns)
	found := names.MatchesFirst(name, in.Pad)
	if p.Exact {
		found = names.Matches(name)
	}
	switch len(found) {
	case 0:
		return 0, &UnknownNameError{Name: name, Header: in.Columns}
	case 1:
		return found[0], nil
	}
	return 0, names.Ambiguous(name, found)
}
