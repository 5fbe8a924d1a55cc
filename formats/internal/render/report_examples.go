package render

import (
	"iter"
	"slices"
	"strconv"

	"github.com/tieout/tieout/sdk"
)

func (b *builder) addExamples(d *sdk.RowDiff) error {
	c := d.Counts
	for _, kind := range []struct {
		title, statement string
		total            int64
		rows             iter.Seq2[*sdk.RowChange, error]
		show             func(*sdk.RowDiff) exampleLayout
	}{
		{"Changed rows", "no row changed", c.DifferentRows, d.Changed, b.changedLayout},
		{"Only in left", "no row is only in left", c.OnlyInLeft, d.OnlyLeft, b.oneSidedLayout},
		{"Only in right", "no row is only in right", c.OnlyInRight, d.OnlyRight, b.oneSidedLayout},
		{"Duplicate keys", "no key is repeated", c.DuplicateKeysLeft + c.DuplicateKeysRight, d.Duplicates, b.duplicateLayout},
	} {
		if kind.total > 0 {
			b.section(kind.title)
			if err := b.addRows(kind.rows, kind.total, kind.show(d)); err != nil {
				return err
			}
		}
		b.find("rows", say(kind.statement), kind.total > 0, count(kind.total, "row"))
	}
	return nil
}

// An exampleLayout turns reported rows into lines of a grid.
type exampleLayout struct {
	grid
	lines func(*sdk.RowChange) [][]cell
	// shownColumns of the allColumns key and compared columns are on a line.
	shownColumns, allColumns int
}

func (b *builder) addRows(rows iter.Seq2[*sdk.RowChange, error], total int64, layout exampleLayout) error {
	var lines [][]cell
	shown := 0
	for row, err := range rows {
		if err != nil {
			return err
		}
		lines = append(lines, layout.lines(row)...)
		if shown++; shown == b.examples || len(lines) >= 3*b.examples {
			break
		}
	}
	if len(lines) > glanceLines {
		layout.style = examplesGrid
	}
	b.grid(layout.grid, lines)
	if int64(shown) < total {
		b.omit("Showing the first ", shown, " of ", total, " rows.")
	}
	omitBeyond(b, layout.shownColumns, layout.allColumns, "columns")
	return nil
}

// keyed starts a layout with the key's columns.
func (b *builder) keyed(d *sdk.RowDiff) (layout exampleLayout, key func(*sdk.RowChange) []cell) {
	for _, name := range first(d.Key, b.columns) {
		layout.headings = append(layout.headings, heading{name: b.value(name)})
	}
	keys := len(layout.headings)
	layout.labels, layout.shownColumns, layout.allColumns = keys, keys, len(d.Key)
	return layout, func(row *sdk.RowChange) (line []cell) {
		for _, field := range row.Key[:keys] {
			line = append(line, cell{text: b.value(field)})
		}
		return line
	}
}

func (b *builder) changedLayout(d *sdk.RowDiff) exampleLayout {
	order, mismatched := byMismatches(d)
	if !b.sideBySide || 2*mismatched > b.columns {
		return b.cellLayout(d)
	}
	// The columns that never differ fill the room that is left, once each, as context.
	shown := slices.Sorted(slices.Values(first(order, b.columns-mismatched)))
	layout, key := b.keyed(d)
	for _, i := range shown {
		if column := d.Columns[i]; column.Mismatches > 0 {
			layout.headings = append(layout.headings, heading{b.columnName(column), "left"}, heading{b.columnName(column), "right"})
		} else {
			layout.headings = append(layout.headings, heading{name: b.value(column.Left)})
		}
	}
	layout.style = examplesGrid
	layout.headings = append(layout.headings, heading{say("Row"), "left"}, heading{say("Row"), "right"})
	layout.shownColumns += len(shown)
	layout.allColumns += len(d.Columns)
	layout.lines = func(row *sdk.RowChange) [][]cell {
		line := key(row)
		for _, i := range shown {
			switch {
			case slices.Contains(row.Mismatches, i):
				line = append(line, b.mismatch(row, i)...)
			case d.Columns[i].Mismatches > 0:
				line = append(line, cells(b.value(row.Left[i]), b.value(row.Right[i]))...)
			default:
				line = append(line, cell{text: b.value(row.Left[i])})
			}
		}
		return [][]cell{append(line, rowNumber(row.LeftRow), rowNumber(row.RightRow))}
	}
	return layout
}

// cellLayout gives each changed cell a line.
func (b *builder) cellLayout(d *sdk.RowDiff) exampleLayout {
	layout, key := b.keyed(d)
	layout.headings = append(layout.headings, headings("Column", "Left", "Right")...)
	layout.labels, layout.style = layout.labels+1, examplesGrid
	layout.lines = func(row *sdk.RowChange) (lines [][]cell) {
		for _, i := range first(row.Mismatches, b.names) {
			lines = append(lines, slices.Concat(key(row), cells(b.columnName(d.Columns[i])), b.mismatch(row, i)))
		}
		if more := len(row.Mismatches) - len(lines); more > 0 {
			lines = append(lines, append(key(row), cell{say("and ", more, " more"), asideMark}, cell{}, cell{}))
		}
		return lines
	}
	return layout
}

func (b *builder) mismatch(row *sdk.RowChange, column int) []cell {
	left, right := visiblePair(row.Left[column], row.Right[column], b.cell)
	return []cell{{literal(left), leftMark}, {literal(right), rightMark}}
}

func (b *builder) oneSidedLayout(d *sdk.RowDiff) exampleLayout {
	layout, key := b.keyed(d)
	shown := first(d.Columns, b.columns)
	for _, column := range shown {
		layout.headings = append(layout.headings, heading{name: b.columnName(column)})
	}
	layout.headings = append(layout.headings, headings("Row")...)
	layout.shownColumns += len(shown)
	layout.allColumns += len(d.Columns)
	layout.lines = func(row *sdk.RowChange) [][]cell {
		line, values := key(row), row.Left
		if row.LeftRow == 0 {
			values = row.Right
		}
		for _, value := range values[:len(shown)] {
			line = append(line, cell{text: b.value(value)})
		}
		return [][]cell{append(line, rowNumber(max(row.LeftRow, row.RightRow)))}
	}
	return layout
}

func (b *builder) duplicateLayout(d *sdk.RowDiff) exampleLayout {
	layout := b.oneSidedLayout(d)
	layout.headings = append(layout.headings, headings("Side")...)
	oneSided := layout.lines
	layout.lines = func(row *sdk.RowChange) [][]cell {
		side := "left"
		if row.LeftRow == 0 {
			side = "right"
		}
		return [][]cell{append(oneSided(row)[0], cell{text: say(side)})}
	}
	return layout
}

// rowNumber has no commas, so that it can be pasted into an editor's "go to".
func rowNumber(n int64) cell {
	if n == 0 {
		return cell{}
	}
	return cell{say(strconv.FormatInt(n, 10)), asideMark}
}
