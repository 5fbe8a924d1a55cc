package html

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tieout/tieout/formats/internal/render/phrase"
	"github.com/tieout/tieout/formats/internal/render/report"
)

// scrollLines is the longest table that a screen shows whole.
const scrollLines = 20

// A table is a grid with the classes that lay it out.
type table struct {
	*report.Grid
	// Fit is the class by which it fits the width of a printed page.
	Fit     string
	Long    bool
	Columns []column
	Rows    []row
	// More holds the lines that only the filter shows. A cell is its text, its style and its Typed.
	More [][][3]string
}

type column struct {
	report.Heading
	// Class is for the heading, and CellClass for each cell below it.
	Class, CellClass string
}

type row struct {
	Cells []cell
	Bar   *bar
}

// A cell embeds nothing, as a template is slow to find a promoted field.
type cell struct {
	Text               phrase.Phrase
	Class, Typed, Link string
}

func tableOf(g *report.Grid) (*table, error) {
	var extents []extent
	numeric, err := g.Numeric(func(column int, text string) {
		if column == len(extents) {
			extents = append(extents, extent{})
		}
		extents[column].add(text)
	})
	if err != nil {
		return nil, err
	}
	t := &table{Grid: g}
	t.layOutColumns(extents, numeric)
	for line, err := range g.Lines {
		if err != nil {
			return nil, err
		}
		t.addRow(line)
	}
	if t.Long = len(t.Rows) > scrollLines; g.Search != nil {
		t.addMore(g.Search.More)
	}
	return t, nil
}

func (t *table) layOutColumns(extents []extent, numeric []bool) {
	t.Columns = make([]column, len(numeric))
	widths := make([]float64, len(numeric))
	for i := range t.Columns {
		c := &t.Columns[i]
		var heading, content extent
		if i < len(t.Headings) {
			c.Heading = t.Headings[i]
			heading.add(c.Name.String())
		}
		if i < len(extents) {
			content = extents[i]
		}
		headingClass, headingWidth := heading.wrapping(false)
		contentClass, contentWidth := content.wrapping(i < t.Labels)
		c.Class, c.CellClass, widths[i] = headingClass, contentClass, max(headingWidth, contentWidth, float64(len(c.Side)))
		if numeric[i] {
			c.addClass("n")
		}
		if i > 0 && c.Side == "right" && t.Columns[i-1].Side != "right" && t.Columns[i-1].Name.String() != c.Name.String() {
			c.addClass("divide")
		}
	}
	if t.Fit = fitOf(widths); t.Fit == folded {
		for i, width := range widths {
			t.Columns[i].addClass(foldedWidth(width))
		}
	}
}

func (c *column) addClass(class string) {
	c.Class, c.CellClass = classes(c.Class, class), classes(c.CellClass, class)
}

func classes(some, more string) string { return strings.TrimSpace(some + " " + more) }

func (t *table) addRow(line []report.Cell) {
	r := row{Cells: make([]cell, len(line))}
	for i, c := range line {
		r.Cells[i] = cell{c.Text, classes(t.Columns[i].CellClass, string(c.Style)), c.Typed, c.Link}
	}
	if t.Bars != nil {
		r.Bar = barOf(t.Bars[len(t.Rows)], len(t.Rows) < len(t.Bars)-1)
	}
	t.Rows = append(t.Rows, r)
}

func (t *table) addMore(lines [][]report.Cell) {
	t.More = make([][][3]string, len(lines))
	for i, line := range lines {
		for _, c := range line {
			t.More[i] = append(t.More[i], [3]string{c.Text.String(), string(c.Style), c.Typed})
		}
	}
}

// HasCutBars reports whether the totals of a waterfall do not start at zero.
func (t *table) HasCutBars() bool {
	return slices.ContainsFunc(t.Bars, func(b report.Bar) bool { return b.Cut })
}

// A bar has the places of a waterfall's bar, as percentages of its cell's width.
type bar struct {
	Kind, Start, Width string
	// Link is where a line leads down to the next bar, and Cut where a gap crosses this one.
	Link, Cut string
}

func barOf(b report.Bar, linked bool) *bar {
	percent := func(share float64) string { return fmt.Sprintf("%.2f%%", 100*share) }
	const hairline, cutOffset = 0.004, 0.08
	drawn := &bar{Kind: b.Kind, Start: percent(min(b.From, b.To)), Width: percent(max(math.Abs(b.To-b.From), hairline))}
	if linked {
		drawn.Link = percent(b.To)
	}
	if b.Cut {
		drawn.Cut = percent(b.From + math.Copysign(cutOffset, b.To-b.From))
	}
	return drawn
}
