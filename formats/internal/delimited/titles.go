package delimited

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tieout/tieout/formats/internal/scan"
	"github.com/tieout/tieout/sdk"
)

// With no names to look for, what stands above a header is told by its cells alone.

// A cellKind is what a cell looks like.
type cellKind uint8

const (
	blankCell cellKind = iota
	wordCell
	figureCell // a number, a date or a time
)

func kindOf(cell []byte) cellKind {
	const currencyLetters = 3
	letters, digits := 0, 0
	for _, r := range string(cell) {
		if unicode.IsLetter(r) {
			letters++
		} else if unicode.IsDigit(r) {
			digits++
		}
	}
	switch cell = bytes.TrimSpace(cell); {
	case len(cell) == 0:
		return blankCell
	case digits > 0 && (letters == 0 || letters <= currencyLetters && digits > letters && unicode.IsDigit(rune(cell[0]))):
		return figureCell
	}
	return wordCell
}

// A line is one row's cells, less the blank ones at its end.
type line struct {
	reading
	cells []string
	kinds []cellKind
}

func (l line) count(kind cellKind) (n int) {
	for _, k := range l.kinds {
		if k == kind {
			n++
		}
	}
	return n
}

func (s *sample) lineOf(r reading) line {
	l := line{reading: r}
	row, _, _, err := s.prober(r.separator).Peek(r.start)
	for i := 0; err == nil && i < r.filled; i++ {
		l.cells, l.kinds = append(l.cells, strings.TrimSpace(string(row.Field(i)))), append(l.kinds, kindOf(row.Field(i)))
	}
	return l
}

// isNames reports a line of distinct words. The first may be blank, as above a row's index.
func (l line) isNames() bool {
	distinct := slices.Compact(slices.Sorted(slices.Values(l.cells)))
	return l.count(wordCell) > 1 && !slices.Contains(l.kinds[1:], blankCell) && l.count(figureCell) == 0 && len(distinct) == len(l.cells) &&
		!l.isLabelled()
}

// isLabelled reports a comment, or a label and its value, such as "Report date:".
func (l line) isLabelled() bool {
	return len(l.cells) > 0 && (strings.HasSuffix(l.cells[0], ":") || strings.HasPrefix(l.cells[0], "# "))
}

func (l line) isTitle() bool { return len(l.kinds)-l.count(blankCell) == 1 || l.isLabelled() }

// figureColumns returns the columns that hold figures, and no word, in the rows below a header.
func (s *sample) figureColumns(header reading) (columns []int) {
	const rows = 8
	seen := make([][3]bool, header.width)
	for at, n := header.end, 0; n < rows; n++ {
		row, _, end, err := s.prober(header.separator).Peek(at)
		if at = end; err != nil {
			break
		}
		for i := range min(row.Len(), len(seen)) {
			seen[i][kindOf(row.Field(i))] = true
		}
	}
	for i, kinds := range seen {
		if kinds[figureCell] && !kinds[wordCell] {
			columns = append(columns, i)
		}
	}
	return columns
}

// headerBelowTitles returns the first line of names above an even table, if that is not the first
// line and nothing above it can be data.
func (s *sample) headerBelowTitles() (header reading, found bool) {
	const lines = 30
	readings, _ := s.readings(lines)
	for i, r := range readings {
		if r.filled < 2 || !s.lineOf(r).isNames() || s.fit(r) < 0.8 {
			continue
		}
		var above []line
		for _, earlier := range readings[:i] {
			if earlier.separator == r.separator && earlier.start != r.start {
				above = append(above, s.lineOf(earlier))
			}
		}
		if len(above) == 0 || r.start == readings[0].start {
			return r, false
		}
		return r, s.mayPassOver(above, s.lineOf(r))
	}
	return header, false
}

func (s *sample) mayPassOver(above []line, header line) bool {
	figures := s.figureColumns(header.reading)
	isData := func(l line) bool {
		return len(figures) > 0 && !slices.ContainsFunc(figures, func(i int) bool { return i >= len(l.kinds) || l.kinds[i] != figureCell })
	}
	if first := above[0]; !slices.ContainsFunc(above, func(l line) bool { return !l.isTitle() }) {
		// One bare word above lines that hold commas could be the header of a single column.
		bare := first.width == 1 && !first.isLabelled() && header.start.Lines == first.end.Lines
		twoColumns := header.filled == 2 && first.filled == 2 && !first.isLabelled() // an index and its one value
		return !twoColumns && (!bare || len(figures) > 0) && !slices.ContainsFunc(above[1:], isData)
	}
	// Dates and years can be names too, so the first line is kept if anything below it is data.
	if len(figures) == 0 || slices.ContainsFunc(above, isData) {
		return false
	}
	s.suspicions = append(s.suspicions, sdk.Suspicion{
		Kind:     "header_position",
		Evidence: fmt.Sprintf("line %d was taken as the header, since what stands above it holds values or gaps where names should be", header.start.Lines+1),
		Fix:      []sdk.Setting{{Name: "skip-rows", Value: strconv.Itoa(header.start.Lines)}},
	})
	return true
}

// holdsWrappedLines reports whether the first lines include a whole record saved as one quoted cell.
func (s *sample) holdsWrappedLines() bool {
	quote := []byte(s.dialect.Quote)
	for _, separator := range s.separators() {
		plain := s.dialect
		plain.Separator = separator
		wrapped := plain
		wrapped.Wrapped = true
		probers, width, gained := [2]*scan.Prober{s.head.Prober(&plain), s.head.Prober(&wrapped)}, 0, 0
		rows := 0
		for at := s.top; len(quote) > 0 && rows < witnessRows; rows++ {
			outer, _, end, err := probers[0].Peek(at)
			if err != nil {
				break
			}
			inner, _, _, err := probers[1].Peek(at)
			if at = end; err != nil || rows > 0 && inner.Len() != width {
				gained = 0
				break
			}
			if width = inner.Len(); width > outer.Len() {
				gained++
			}
		}
		// A column of "Last, First" names looks the same, so then more is asked for.
		if gained > 0 && (gained < rows || width > 2 || len(s.expect) > 0 && !s.firstCellIsExpected(probers[0])) {
			return true
		}
	}
	return false
}

func (s *sample) firstCellIsExpected(p *scan.Prober) bool {
	row, _, _, err := p.Peek(s.top)
	return err == nil && s.countHeld(row) > 0
}
