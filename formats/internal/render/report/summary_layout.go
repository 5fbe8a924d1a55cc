package report

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout/tieout/formats/internal/render/figure"
	"github.com/tieout/tieout/formats/internal/render/phrase"
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/float80"
)

// A summaryLayout gives each result of each group a line.
type summaryLayout struct {
	Limits
	*sdk.Summary
	counts *summaryCounts
	// keys and results say how many of each are shown.
	keys, results int
}

func (l summaryLayout) namesResults() bool { return l.results > 1 || l.keys == 0 && !l.counts.ranked }
func (l summaryLayout) hasOneSided() bool  { return l.counts.added+l.counts.removed > 0 }

func (l summaryLayout) grid() (g Grid) {
	if l.counts.ranked {
		g.Headings = headings("Rank")
	}
	for _, name := range l.By[:l.keys] {
		g.Headings = append(g.Headings, Heading{Name: l.value(name)})
	}
	if l.namesResults() {
		g.Headings = append(g.Headings, headings("Result")...)
	}
	g.Labels = len(g.Headings)
	g.Headings = append(g.Headings, headings("Before", "After", "Difference", "Percent")...)
	if l.hasOneSided() {
		g.Headings = append(g.Headings, headings("Presence")...)
	}
	return g
}

// streamed has every group, and holds none in memory.
func (l summaryLayout) streamed(ctx context.Context) *Grid {
	g := l.grid()
	g.Lines = func(yield func([]Cell, error) bool) {
		for group, err := range l.Summary.Groups {
			if err = cmp.Or(err, context.Cause(ctx)); err != nil {
				yield(nil, err)
				return
			}
			for _, line := range l.lines(group) {
				if !yield(line, nil) {
					return
				}
			}
		}
	}
	return &g
}

func (l summaryLayout) lines(g *sdk.SummaryGroup) (lines [][]Cell) {
	var labels []Cell
	if l.counts.ranked {
		if labels = cells(""); g.Rank > 0 {
			labels = cells(strconv.FormatInt(g.Rank, 10))
		}
	}
	for _, field := range g.Key[:l.keys] {
		labels = append(labels, Cell{Text: l.value(field)})
	}
	for i, name := range l.Results[:l.results] {
		line := slices.Grow(slices.Clip(labels), 6)
		if l.namesResults() {
			line = append(line, Cell{Text: l.value(name)})
		}
		line = l.appendFigures(line, g.Presence, g.Results[i], l.counts.places[i])
		if l.hasOneSided() {
			line = append(line, Cell{Text: phrase.Of(g.Presence)})
		}
		lines = append(lines, line)
	}
	return lines
}

func (l summaryLayout) appendFigures(line []Cell, presence string, r sdk.SummaryResult, places int) []Cell {
	if !r.Differs { // drop the residue of summing equal amounts in another order
		r.Difference, r.Percentage = float80.Float{}, float80.Float{}
	}
	var before, after Cell
	if presence != "added" {
		before = l.figure(r.Before, places, figure.Rounded)
	}
	if presence != "removed" {
		after = l.figure(r.After, places, figure.Rounded)
	}
	difference, percentage := absence(r.DifferenceState), absence(r.PercentageState)
	if r.DifferenceState == available {
		difference = l.figure(r.Difference, places, figure.Change)
	}
	if r.PercentageState == available {
		if l.Formatted && !figure.IsTiny(r.Percentage) {
			percentage = l.figure(r.Percentage, 0, nil)
		} else {
			percentage = Cell{Text: phrase.Of(figure.Percentage(r.Percentage))}
		}
	}
	return append(line, before, after, difference, percentage)
}

const available = "available"

// absence says why there is no figure, unless the presence says it.
func absence(state string) Cell {
	if state == available || state == "not_matched" {
		return Cell{}
	}
	return Cell{Text: phrase.Of(strings.ReplaceAll(state, "_", " ")), Style: Aside}
}

// figure shows a number in the user's own format, if there is one.
func (l summaryLayout) figure(x float80.Float, places int, readable func(float80.Float, int) string) Cell {
	if !l.Formatted {
		return Cell{Text: phrase.Of(readable(x, places))}
	}
	shown := l.message(strings.TrimSpace(string(l.AppendNumber(nil, x))))
	if isNumber(shown.String()) {
		shown = phrase.Of(shown.String())
	}
	return Cell{Text: shown}
}
