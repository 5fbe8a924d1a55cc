package rowdiff

import (
	"slices"

	"github.com/tieout/tieout/host/internal/job"
)

// A Column is one column as it stands on both sides.
type Column struct {
	Position [2]int
	Name     [2]string
	columnRules
	// typed is set if the sides are likely to spell equal values differently.
	typed bool
	// carriedAs says what a bridge uses the column for.
	carriedAs Use
}

// A Use is what a carried column is needed for.
type Use uint8

// The uses of a column, which may have both.
const (
	AsAmount Use = 1 << iota
	AsGroup
)

// A layout says which cells a stored row has, and in what order. It refers to no input.
type layout struct {
	spec *job.Rows
	// columns has the key first, then up to compared the compared columns, then those only carried.
	// A row starts with their cells.
	columns        []Column
	keys, compared int
	// wholeRows is set where the key is every compared column, and repeats are no duplicates.
	wholeRows bool
	// nullable is set where both sources tell a null from empty text. A null is then a nil cell.
	nullable bool
	sums     []summedColumn

	// shown and source are columns that are only reported: beside each key, and for one-sided rows.
	shown, source [2][]reportedColumn
	// stored has the position in its source of each of a row's cells.
	stored   [2][]int
	firstRow [2]int64
}

type reportedColumn struct {
	name string
	// position and cell are -1 for a column that this side lacks.
	position, cell int
}

// Carry makes a column part of every Match and returns its index there. Rows that differ in it
// are observed even if they compare equal.
func (l *layout) Carry(c Column, use Use) int {
	// The index hashes a key as the rules rewrite it, so a key's own cell will not do.
	at := l.keys + slices.IndexFunc(l.columns[l.keys:], func(other Column) bool { return other.Position == c.Position })
	if at < l.keys {
		at, l.columns = len(l.columns), append(l.columns, c)
		l.placeCells()
	}
	l.columns[at].carriedAs |= use
	return at
}

func (l *layout) placeCells() {
	for side := range l.stored {
		l.stored[side] = l.positions(side, len(l.columns))
		cells := map[int]int{-1: -1}
		for cell, position := range l.stored[side] {
			cells[position] = cell
		}
		for _, columns := range [][]reportedColumn{l.shown[side], l.source[side]} {
			for i, c := range columns {
				if _, placed := cells[c.position]; !placed {
					cells[c.position], l.stored[side] = len(l.stored[side]), append(l.stored[side], c.position)
				}
				columns[i].cell = cells[c.position]
			}
		}
	}
}

// positions returns where the first n columns stand on one side.
func (l *layout) positions(side, n int) []int {
	positions := make([]int, n)
	for i, c := range l.columns[:n] {
		positions[i] = c.Position[side]
	}
	return positions
}

// storedPositions returns the columns of a side's first n stored cells in ascending order.
func (l *layout) storedPositions(side, n int) []int {
	return slices.Compact(slices.Sorted(slices.Values(l.stored[side][:n])))
}

// newCells returns room for the cells of a row of each side.
func (l *layout) newCells() (cells [2][][]byte) {
	for side := range cells {
		cells[side] = make([][]byte, len(l.stored[side])+len(l.sums))
	}
	return cells
}

// Sums reports whether the rows that share a key are combined, on either side.
func (l *layout) Sums() bool { return len(l.sums) > 0 }

// sidesDiffer reports whether equal bytes can be unequal values.
func (l *layout) sidesDiffer() bool {
	return slices.ContainsFunc(l.columns, func(c Column) bool { return c.rule.SidesDiffer() })
}

// rewritesKeys reports whether keys are matched in another form than they are stored.
func (l *layout) rewritesKeys() bool {
	return l.nullable || l.Sums() || slices.ContainsFunc(l.columns[:l.keys], func(c Column) bool { return !l.matchesBytes(&c) })
}

func (l *layout) matchesBytes(key *Column) bool {
	if l.wholeRows {
		return key.rule.Exact()
	}
	return key.keyRule.Exact()
}

// matchForm returns the form in which a cell of the key is matched. It may overwrite *scratch.
func (l *layout) matchForm(scratch *[]byte, key *Column, side int, cell []byte) (_ []byte, err error) {
	switch {
	case l.matchesBytes(key):
		return cell, nil
	case l.wholeRows:
		*scratch, err = key.rule.AppendCanonical((*scratch)[:0], side, cell)
		return *scratch, err
	}
	return key.keyRule.KeyForm(scratch, side, cell), nil
}

// KeyForm returns a cell as it is shown in a key or a group. It may overwrite *scratch.
func (c *Column) KeyForm(scratch *[]byte, side int, cell []byte) []byte {
	if c.keyRule.Exact() {
		return cell
	}
	return c.keyRule.KeyForm(scratch, side, cell)
}

// seesNulls reports whether a null against empty text matters in a column, if only to be counted.
func (l *layout) seesNulls(c *Column) bool { return l.nullable && !c.rule.NullsEqual() }

func (l *layout) nullsDiffer(c *Column) bool { return l.spec.StrictNulls && l.seesNulls(c) }

// firstValue returns the first of the columns that a report lists as compared.
func (l *layout) firstValue() int {
	if l.wholeRows {
		return 0
	}
	return l.keys
}

// Compared returns the names of the compared columns.
func (l *layout) Compared() (names []job.Pair) {
	for _, c := range l.columns[l.keys:l.compared] {
		names = append(names, c.Name)
	}
	return names
}

// KeyNames returns the left names of the key's columns.
func (l *layout) KeyNames() []string {
	names := make([]string, l.keys)
	for i := range names {
		names[i] = l.columns[i].Name[job.Left]
	}
	return names
}

// ShownNames returns the left names of the columns to put beside each key.
func (l *layout) ShownNames() []string { return namesOf(l.shown[job.Left]) }

func namesOf(columns []reportedColumn) (names []string) {
	for _, c := range columns {
		names = append(names, c.name)
	}
	return names
}

// RowNumber converts a count of data records from 0 into the number that results show, in which a
// header is row 1.
func (l *layout) RowNumber(side int, row int64) int64 { return l.firstRow[side] + row }
