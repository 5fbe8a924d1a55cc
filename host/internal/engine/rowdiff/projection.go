package rowdiff

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/sdk"
)

// layout chooses the columns that the job matches by, compares and reports.
func (p *pairing) layout(shapes [2]job.Shape) (l *layout, err error) {
	left, right := p.inputs[job.Left], p.inputs[job.Right]
	l = &layout{spec: p.spec, wholeRows: len(p.spec.Key) == 0, nullable: left.HasNulls() && right.HasNulls()}
	if l.columns, err = p.pairAll(p.spec.Key); err != nil {
		return nil, err
	}
	l.keys = len(l.columns)
	if err := p.ignore(p.spec.Ignore); err != nil {
		return nil, err
	}
	values, err := p.pairAll(p.spec.Columns)
	if err != nil {
		return nil, err
	}
	summed, err := p.locateSums(l, shapes)
	switch {
	case err != nil:
	case p.spec.MatchOnly && !l.wholeRows:
		values = nil
	case l.Sums():
		values, err = onlySummed(values, summed)
	case len(values) == 0:
		values, err = p.remaining(l.positions(job.Left, l.keys))
	}
	if err != nil {
		return nil, err
	}
	l.columns = append(l.columns, slices.DeleteFunc(values, p.ignores)...)
	if l.compared = len(l.columns); l.wholeRows {
		l.keys, err = l.compared, checkWholeRows(l.columns)
	}
	for i, c := range summed {
		l.sums[i].cell = l.Carry(c, AsAmount)
	}
	if err == nil {
		err = p.locateReported(l)
	}
	l.placeCells()
	return l, err
}

// remaining returns all the columns outside the key that pair up.
func (p *pairing) remaining(key []int) (columns []Column, err error) {
	if err := p.pairByName(); err != nil {
		return nil, err
	}
	for left, right := range p.partner[job.Left] {
		if right >= 0 && !slices.Contains(key, left) {
			columns = append(columns, p.column(left, right))
		}
	}
	return columns, nil
}

// locateSums lists in the layout the columns that either side sums, and returns them as they are
// once summed.
func (p *pairing) locateSums(l *layout, shapes [2]job.Shape) (columns []Column, err error) {
	for side, shape := range shapes {
		for _, name := range shape.SumDuplicates {
			c, err := p.locateFrom(side, name)
			if err != nil {
				return nil, err
			}
			same := func(other Column) bool { return other.Position == c.Position }
			if slices.ContainsFunc(l.columns[:l.keys], same) {
				return nil, fmt.Errorf("column %q is in the key, so it cannot be summed", name)
			}
			at := slices.IndexFunc(columns, same)
			if at < 0 {
				at, l.sums = len(columns), append(l.sums, summedColumn{source: c})
				number := sdk.Field{Kind: sdk.KindDecimal}
				c.columnRules = c.withTypes(number, number)
				columns = append(columns, c)
			}
			l.sums[at].sides[side] = true
		}
	}
	return columns, nil
}

// locateFrom finds and pairs a column by one side's name.
func (p *pairing) locateFrom(side int, name string) (Column, error) {
	var at [2]int
	var err error
	if at[side], err = p.binders[side].Find(name); err != nil {
		return Column{}, err
	}
	if at[1-side] = p.partner[side][at[side]]; at[1-side] < 0 {
		if at[1-side], err = p.findPartner(1-side, p.binders[side].Names()[at[side]]); err != nil {
			return Column{}, err
		}
	}
	p.pair(at[job.Left], at[job.Right])
	return p.column(at[job.Left], at[job.Right]), nil
}

// onlySummed returns the summed columns, or those of them that the job asks to compare.
func onlySummed(asked, summed []Column) ([]Column, error) {
	columns := slices.DeleteFunc(slices.Clone(summed), func(c Column) bool {
		return len(asked) > 0 && !slices.ContainsFunc(asked, func(other Column) bool { return other.Position == c.Position })
	})
	if len(columns) == 0 {
		return nil, errors.New("where duplicates are summed only the summed columns are compared, and none of those is among the columns to compare")
	}
	return columns, nil
}

// locateReported finds the columns that are only reported.
func (p *pairing) locateReported(l *layout) error {
	for _, name := range p.spec.Show {
		left, err := p.binders[job.Left].Find(name)
		if err != nil {
			return err
		}
		name, right := p.binders[job.Left].Names()[left], p.partner[job.Left][left]
		if namesakes := p.binders[job.Right].Matches(name); right < 0 && len(namesakes) == 1 {
			right = namesakes[0]
		}
		for side, position := range [2]int{left, right} {
			l.shown[side] = append(l.shown[side], reportedColumn{name: name, position: position})
		}
	}
	for side, in := range p.inputs {
		l.firstRow[side] = in.HeaderRecords() + 1
		used := l.positions(side, len(l.columns))
		for position, name := range p.binders[side].Names() {
			// A report's format must not decide whether a derived cell is computed, and so fails.
			kept := p.spec.Layout.KeepCells && (!in.Derived(position) || slices.Contains(used, position))
			if (p.spec.Layout.SourceColumns || kept) && !p.spec.MatchOnly {
				l.source[side] = append(l.source[side], reportedColumn{name: name, position: position})
			}
		}
	}
	return nil
}

// uncompared returns, by side, the positions of the columns that found no partner, and the names
// of those that the job leaves out.
func (p *pairing) uncompared(l *layout) (unpaired [2][]int, ignored []string) {
	narrowed := len(p.spec.Columns) > 0 || l.Sums() || p.spec.MatchOnly && !l.wholeRows
	listed := map[string]bool{}
	for side, h := range p.binders {
		used := make([]bool, len(h.Names()))
		for _, position := range l.positions(side, l.compared) {
			used[position] = true
		}
		for position, name := range h.Names() {
			switch partner := p.partner[side][position]; {
			case used[position]:
			case !narrowed && p.isFree(side, position):
				unpaired[side] = append(unpaired[side], position)
			case side == job.Left || partner < 0 && !listed[table.LooseName(name)]:
				ignored, listed[table.LooseName(name)] = append(ignored, name), true
			}
		}
	}
	return unpaired, ignored
}
