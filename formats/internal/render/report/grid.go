package report

import (
	"iter"
	"slices"
	"strings"

	"github.com/tieout/tieout/formats/internal/render/phrase"
)

// A Grid is a table in a report.
type Grid struct {
	Caption  phrase.Phrase
	Headings []Heading
	// Labels is how many leading columns name the line, and so are never aligned as numbers.
	Labels int
	// Lines can be walked repeatedly.
	Lines iter.Seq2[[]Cell, error]
	// Figures marks a grid with no headings, and a name and a number on each line.
	Figures bool
	// Bars, if set, has a waterfall's bar for each line.
	Bars []Bar
	// Search is set for a list in which a reader may look for a line.
	Search *Search
}

// A Heading names a column of a Grid.
type Heading struct {
	Name phrase.Phrase
	// Side is set where a column is shown once for each side.
	Side string
}

// Label is the name and the side in one phrase.
func (h Heading) Label() phrase.Phrase {
	if h.Side == "" {
		return h.Name
	}
	return phrase.Of(h.Name, " ("+h.Side+")")
}

// A Cell is one cell of a Grid.
type Cell struct {
	Text  phrase.Phrase
	Style Style
	// Typed is a key as a reader would type it, if Text is cut or quoted.
	Typed string
	// Link is the Anchor of a section that says more.
	Link string
}

// A Search is what a filter needs beyond the lines that are shown.
type Search struct {
	// More are further lines, to be shown only if they are looked for.
	More [][]Cell
	// Rest says where to find what is not even in More. It is nil if there is nothing else.
	Rest phrase.Phrase
}

// glanceLines is how many lines a reader takes in without a filter or a ranking.
const glanceLines = 15

// Numeric makes one pass over a grid. It calls measure for each cell, and reports which columns
// hold nothing but numbers.
func (g *Grid) Numeric(measure func(column int, text string)) (numeric []bool, err error) {
	var hasText []bool
	for line, err := range g.Lines {
		if err != nil {
			return nil, err
		}
		if hasText == nil {
			hasText = make([]bool, len(line))
		}
		for i, c := range line {
			text := c.Text.String()
			measure(i, text)
			if text != "" && text != phrase.Blank && c.Style != Aside && !isNumber(text) {
				hasText[i] = true
			}
		}
	}
	numeric = make([]bool, max(len(hasText), len(g.Headings)))
	for i := range hasText {
		numeric[i] = i >= g.Labels && !hasText[i]
	}
	return numeric, nil
}

// isNumber decides alignment only, so it is generous.
func isNumber(text string) bool {
	digits := strings.TrimRight(strings.TrimLeft(text, "<>+- "), "% kMGTPEB")
	if digits == "inf" || digits == "nan" {
		return true
	}
	mantissa, _, _ := strings.Cut(digits, "e")
	return mantissa != "" && strings.Trim(mantissa, "0123456789.,") == "" && strings.Trim(digits, "0123456789.,e+-") == ""
}

func (g Grid) with(lines [][]Cell) *Grid {
	g.Lines = func(yield func([]Cell, error) bool) {
		for i := 0; i < len(lines) && yield(lines[i], nil); i++ {
		}
	}
	return &g
}

// withoutEmptyColumns is with, less the columns in which no line has anything.
func (g Grid) withoutEmptyColumns(lines [][]Cell) *Grid {
	for i := len(g.Headings) - 1; i >= 0; i-- {
		if slices.ContainsFunc(lines, func(line []Cell) bool { return line[i].Text.String() != "" }) {
			continue
		}
		if g.Headings = slices.Delete(g.Headings, i, i+1); i < g.Labels {
			g.Labels--
		}
		for n := range lines {
			lines[n] = slices.Delete(lines[n], i, i+1)
		}
	}
	return g.with(lines)
}

func headings(names ...any) []Heading {
	all := make([]Heading, len(names))
	for i, name := range names {
		all[i].Name = phrase.Of(name)
	}
	return all
}

// cells makes a cell of each part, as phrase.Of reads it.
func cells(parts ...any) []Cell { return styled(Plain, parts...) }

func styled(style Style, parts ...any) []Cell {
	line := make([]Cell, len(parts))
	for i, part := range parts {
		line[i] = Cell{Text: phrase.Of(part), Style: style}
	}
	return line
}

// unlessZero leaves a cell empty where a count is 0.
func unlessZero[N int | int64](n N) any {
	if n == 0 {
		return ""
	}
	return n
}
