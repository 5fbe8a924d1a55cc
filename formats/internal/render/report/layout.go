package report

import (
	"slices"
	"strconv"

	"github.com/mattn/go-runewidth"

	"github.com/tieout/tieout/formats/internal/render/phrase"
	"github.com/tieout/tieout/sdk"
)

// A rowLayout turns reported rows into lines of a grid.
type rowLayout struct {
	Grid
	lines func(*sdk.RowChange) [][]Cell
	// shownColumns of the row's allColumns are on a line.
	shownColumns, allColumns int
}

// keyed starts a layout with the key's columns and those that the user asked to see beside them.
func (b *builder) keyed(d *sdk.RowDiff) (layout rowLayout, start func(*sdk.RowChange) []Cell) {
	keys, beside := first(d.Key, b.Columns), first(d.Shown, b.Names)
	for _, name := range slices.Concat(keys, beside) {
		layout.Headings = append(layout.Headings, Heading{Name: b.value(name)})
	}
	layout.Labels = len(keys)
	layout.shownColumns, layout.allColumns = len(layout.Headings), len(d.Key)+len(d.Shown)
	return layout, func(row *sdk.RowChange) (line []Cell) {
		for _, field := range slices.Concat(row.Key[:len(keys)], row.Shown[:len(beside)]) {
			line = append(line, b.key(field))
		}
		return line
	}
}

// changedLayout puts left beside right, with as many unchanged columns for context as fit. If the
// changed ones alone do not fit, each cell gets a line.
func (b *builder) changedLayout(d *sdk.RowDiff) rowLayout {
	order, mismatched := byMismatches(d)
	most := min(len(order), b.Columns-mismatched)
	if b.Width == 0 || most < mismatched {
		return b.cellLayout(d)
	}
	sample := firstChanged(d)
	for columns := most; columns >= mismatched; columns-- {
		if layout := b.sideBySideLayout(d, slices.Sorted(slices.Values(order[:columns]))); widthOf(layout, sample) <= b.Width {
			return layout
		}
	}
	return b.cellLayout(d)
}

func firstChanged(d *sdk.RowDiff) (sample []*sdk.RowChange) {
	for row, err := range d.Changed {
		if err != nil || len(sample) == glanceLines { // an error recurs when the rows are listed
			break
		}
		sample = append(sample, &sdk.RowChange{
			Key: slices.Clone(row.Key), Shown: slices.Clone(row.Shown), Left: slices.Clone(row.Left), Right: slices.Clone(row.Right),
			LeftRow: row.LeftRow, RightRow: row.RightRow,
		})
	}
	return sample
}

// widthOf estimates how many characters a line needs, once long text has wrapped.
func widthOf(layout rowLayout, sample []*sdk.RowChange) (width int) {
	const wrapped, gap = 24, 2
	widths := make([]int, len(layout.Headings))
	for _, row := range sample {
		for i, c := range layout.lines(row)[0] {
			widths[i] = max(widths[i], runewidth.StringWidth(c.Text.String()))
		}
	}
	for i, h := range layout.Headings {
		width += min(max(widths[i], runewidth.StringWidth(h.Name.String())), wrapped) + gap
	}
	return width
}

func (b *builder) sideBySideLayout(d *sdk.RowDiff, shown []int) rowLayout {
	layout, start := b.keyed(d)
	layout.shownColumns += len(shown)
	layout.allColumns += len(d.Columns)
	shown = slices.DeleteFunc(shown, func(i int) bool { return d.Columns[i].Mismatches == 0 && slices.Contains(d.Shown, d.Columns[i].Left) })
	for _, i := range shown {
		if column := d.Columns[i]; column.Mismatches > 0 {
			layout.Headings = append(layout.Headings, Heading{b.value(column.Left), "left"}, Heading{b.value(column.Right), "right"})
		} else {
			layout.Headings = append(layout.Headings, Heading{Name: b.value(column.Left)})
		}
	}
	layout.Headings = append(layout.Headings, Heading{phrase.Of("Row"), "left"}, Heading{phrase.Of("Row"), "right"})
	layout.lines = func(row *sdk.RowChange) [][]Cell {
		line := start(row)
		for _, i := range shown {
			switch {
			case slices.Contains(row.Mismatches, i):
				line = append(line, b.mismatch(row, i)...)
			case d.Columns[i].Mismatches > 0:
				line = append(line, cells(b.value(row.Left[i]), b.value(row.Right[i]))...)
			default:
				line = append(line, Cell{Text: b.value(row.Left[i])})
			}
		}
		return [][]Cell{append(line, rowNumber(row.LeftRow), rowNumber(row.RightRow))}
	}
	return layout
}

// cellLayout gives each changed cell a line.
func (b *builder) cellLayout(d *sdk.RowDiff) rowLayout {
	layout, start := b.keyed(d)
	layout.Headings = append(layout.Headings, headings("Column", "Left", "Right")...)
	layout.Labels = len(layout.Headings) - 2
	layout.lines = func(row *sdk.RowChange) (lines [][]Cell) {
		key := start(row)
		for _, i := range first(row.Mismatches, b.Names) {
			lines = append(lines, slices.Concat(key, cells(b.columnName(d.Columns[i])), b.mismatch(row, i)))
			for n := range key {
				key[n].Style = Continued
			}
		}
		if more := len(row.Mismatches) - len(lines); more > 0 {
			lines = append(lines, slices.Concat(key, styled(Aside, phrase.Of("and ", more, " more")), cells("", "")))
		}
		return lines
	}
	return layout
}

func (b *builder) mismatch(row *sdk.RowChange, column int) []Cell {
	left, right := phrase.Pair(row.Left[column], row.Right[column], b.Cell)
	return []Cell{{Text: left, Style: Was}, {Text: right, Style: Now}}
}

// oneSidedLayout shows all that a side has of a row, whether or not it was compared.
func (b *builder) oneSidedLayout(d *sdk.RowDiff, side int) rowLayout {
	names := d.Headers[side]
	if len(names) == 0 {
		return b.comparedLayout(d)
	}
	return b.contentLayout(d, names, func(i int) phrase.Phrase { return b.value(names[i]) }, func(row *sdk.RowChange) []string { return row.Cells })
}

// comparedLayout shows a row of either side by the columns that both have.
func (b *builder) comparedLayout(d *sdk.RowDiff) rowLayout {
	var names []string
	for _, column := range d.Columns {
		names = append(names, column.Left)
	}
	return b.contentLayout(d, names, func(i int) phrase.Phrase { return b.columnName(d.Columns[i]) }, func(row *sdk.RowChange) []string {
		if row.LeftRow == 0 {
			return row.Right
		}
		return row.Left
	})
}

// contentLayout follows the key with those of the named columns that it does not show already.
func (b *builder) contentLayout(d *sdk.RowDiff, names []string, heading func(int) phrase.Phrase, content func(*sdk.RowChange) []string) rowLayout {
	layout, start := b.keyed(d)
	var shown []int
	for i, name := range names {
		if slices.Contains(d.Key, name) || slices.Contains(d.Shown, name) {
			continue
		}
		if layout.allColumns++; len(shown) < b.Columns {
			shown, layout.Headings = append(shown, i), append(layout.Headings, Heading{Name: heading(i)})
		}
	}
	layout.Headings = append(layout.Headings, headings("Row")...)
	layout.shownColumns += len(shown)
	layout.lines = func(row *sdk.RowChange) [][]Cell {
		line, values := start(row), content(row)
		for _, i := range shown {
			line = append(line, Cell{Text: b.value(values[i])})
		}
		return [][]Cell{append(line, rowNumber(max(row.LeftRow, row.RightRow)))}
	}
	return layout
}

func (b *builder) duplicateLayout(d *sdk.RowDiff) rowLayout {
	layout := b.comparedLayout(d)
	layout.Headings = append(layout.Headings, headings("Side")...)
	content := layout.lines
	layout.lines = func(row *sdk.RowChange) [][]Cell {
		side := "left"
		if row.LeftRow == 0 {
			side = "right"
		}
		return [][]Cell{append(content(row)[0], cells(side)...)}
	}
	return layout
}

// rowNumber has no commas, so that it can be pasted into an editor's "go to".
func rowNumber(n int64) Cell {
	if n == 0 {
		return Cell{}
	}
	return Cell{Text: phrase.Of(strconv.FormatInt(n, 10)), Style: Aside}
}
