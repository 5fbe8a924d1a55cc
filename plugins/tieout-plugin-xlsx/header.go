package main

import (
	"bytes"
	"slices"
	"strings"
)

// maxPreambleRows is how far below one row a better header is looked for.
const maxPreambleRows = 30

// A preview is the first rows of a sheet that are not blank.
type preview []row

// A headerChoice has places in a preview: the header's, and that of another row that may be the
// header, or -1 if the choice is plain.
type headerChoice struct{ header, alternative int }

// findHeader goes by the names that the header is known to hold, or else by the rows' shapes.
func (p preview) findHeader(expect []string) headerChoice {
	width := p.width()
	if header := p.holding(expect); header >= 0 {
		if next := header + 1; next < len(p) && p[header].count() < p[next].count() && p[next].isNames() && p.headsNumbers(next) {
			return headerChoice{header, next}
		}
		return headerChoice{header, -1}
	}
	first := p.belowTitles(width)
	for i := first + 1; i < min(len(p), first+maxPreambleRows); i++ {
		if p[i].isNames() && p[i].count() >= width {
			return p.choose(first, i)
		}
	}
	return headerChoice{first, -1}
}

// choose decides between the first row below the titles and a full row of names further down.
func (p preview) choose(first, names int) headerChoice {
	width, numbers := p[names].count(), p.headsNumbers(names)
	labelled, narrow, shorter := true, true, true
	for i := first; i < names; i++ {
		if !p[i].isLabelled() {
			narrow = narrow && p.isNarrow(i, width)
			labelled = labelled && narrow && p[i].count() == 1
			shorter = shorter && p[i].count() < width
		}
	}
	adjacent, hasNumbers := names == first+1, slices.ContainsFunc(p[first].cells, func(c cell) bool { return c.numeric })
	_, left, _ := p[first].filled()
	_, namesLeft, _ := p[names].filled()
	lacksOnlyFirstName := p[first].count() == width-1 && left > namesLeft // as a data frame's index does
	switch {
	case labelled && (numbers || p.followsBlank(names) || p[first].count() < width):
		return headerChoice{names, -1}
	case narrow, numbers && (shorter || adjacent && hasNumbers && p[first].count() > width):
		return headerChoice{names, first}
	case numbers && (p.followsBlank(names) || hasNumbers && adjacent), shorter && !lacksOnlyFirstName:
		return headerChoice{first, names}
	}
	return headerChoice{first, -1}
}

// width returns the most cells that two rows fill, so that one long line of metadata does not count.
func (p preview) width() int {
	most, second := 0, 0
	for i := range p {
		count := p[i].count()
		most, second = max(most, count), max(second, min(most, count))
	}
	if len(p) > 1 && second == 1 && p[len(p)-1].count() == most && p[len(p)-1].isNames() && p.followsBlank(len(p)-1) {
		return most // titles above a table with no rows
	}
	return second
}

// holding returns the place of the row that has all the names, or -1. A title or a labelled line may
// repeat a name, so a fuller row of names below it is preferred.
func (p preview) holding(names []string) int {
	found, width := -1, p.width()
	for i := range p {
		if len(names) == 0 || !p[i].holds(names) {
			continue
		}
		if found < 0 || p[i].count() > p[found].count() && (p.isNarrow(found, width) || p[i].isNames() && p[found].count() == 2) ||
			p[i].isNames() && !p[found].isNames() && i < found+maxPreambleRows {
			found = i
		}
	}
	return found
}

// belowTitles returns the place of the first row below any titles, which are narrow rows that have
// one cell or stand above a blank row.
func (p preview) belowTitles(width int) int {
	first := 0
	for i := 0; i+1 < len(p) && p.isNarrow(i, width); i++ {
		if p[i].count() == 1 && first == i || p.followsBlank(i+1) {
			first = i + 1
		}
	}
	// A column of values with a few remarks beside it is no run of titles.
	single := 0
	for i := first; i < len(p); i++ {
		if p[i].count() == 1 {
			single++
		}
	}
	if first > 0 && !p[first].isNames() && 2*single >= len(p)-first {
		return 0
	}
	return first
}

// isNarrow reports whether row i fills at most half the width, unless it names the second of two columns.
func (p preview) isNarrow(i, width int) bool {
	count, first, _ := p[i].filled()
	if count == 1 && width == 2 && i+1 < len(p) {
		if _, nextFirst, _ := p[i+1].filled(); first > nextFirst && !p.followsBlank(i+1) {
			return false
		}
	}
	return 2*count <= width
}

func (p preview) followsBlank(i int) bool { return p[i].number > p[i-1].number+1 }

// headsNumbers reports whether, in a column that row i fills, the next few rows hold only numbers.
func (p preview) headsNumbers(i int) bool {
	const rows = 5
	below := p[i+1 : min(len(p), i+1+rows)]
	return slices.ContainsFunc(p[i].cells, func(name cell) bool {
		numbers := false
		for _, r := range below {
			if at, found := r.find(name.column); found && !r.cells[at].blank() {
				if numbers = r.cells[at].numeric; !numbers {
					break
				}
			}
		}
		return numbers && !name.blank()
	})
}

// isNames reports whether a row is all text, and no labelled line.
func (r *row) isNames() bool {
	return !r.isLabelled() && !slices.ContainsFunc(r.cells, func(c cell) bool { return c.numeric })
}

// isLabelled reports whether a row is like "Report date:" and a value.
func (r *row) isLabelled() bool {
	isLabel := func(c cell) bool { return bytes.HasSuffix(bytes.TrimSpace(r.value(c)), []byte(":")) }
	return len(r.cells) > 1 && isLabel(r.cells[0]) && !isLabel(r.cells[1])
}

func (r *row) holds(names []string) bool {
	for _, name := range names {
		if !slices.ContainsFunc(r.cells, func(c cell) bool { return sameName(string(r.value(c)), name) }) {
			return false
		}
	}
	return true
}

func sameName(a, b string) bool {
	return strings.EqualFold(strings.TrimSpace(a), strings.TrimSpace(b))
}

// columns returns the first column that the preview uses, and how many it spans.
func (p preview) columns() (left, width int) {
	right := -1
	for i := range p {
		_, first, last := p[i].filled()
		if i == 0 || first < left {
			left = first
		}
		right = max(right, last)
	}
	return left, right + 1 - left
}
