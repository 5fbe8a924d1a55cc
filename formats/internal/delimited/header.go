package delimited

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout/tieout/formats/internal/scan"
	"github.com/tieout/tieout/sdk"
)

// A reading is one line, split by one separator, considered as the header.
type reading struct {
	shape
	separator  string
	start, end scan.Place
	held       int // expected names among its fields
}

// findStart settles the separator and returns where the header, or else the data, starts.
func (s *sample) findStart(hasHeader bool) (scan.Place, error) {
	s.takeSeparatorLine()
	if start := bytes.Join(bytes.Fields(s.head.Data[s.top.Offset:min(s.top.Offset+64, len(s.head.Data))]), nil); hasHeader &&
		(bytes.HasPrefix(start, []byte(`{"`)) || bytes.HasPrefix(start, []byte(`[{"`))) {
		return s.top, errors.New("the input looks like JSON; name its format, jsonl")
	}
	s.dialect.Wrapped = s.holdsWrappedLines()
	var readings []reading
	var refusal error
	if hasHeader && len(s.expect) > 0 {
		readings, refusal = s.readings(headerLines)
		if header, found := s.holderOf(readings, len(s.expect)); found {
			return s.adopt(header), nil
		}
	}
	if err := cmp.Or(s.head.CheckIsText(), refusal); err != nil {
		return s.top, err
	}
	if len(readings) > 0 {
		return s.adopt(s.likeliest(readings)), nil
	}
	if hasHeader && !s.skipStated {
		if header, found := s.headerBelowTitles(); found {
			return s.adopt(header), nil
		}
	}
	header, err := s.firstLine(hasHeader)
	return s.adopt(header), err
}

func (s *sample) adopt(header reading) scan.Place {
	s.dialect.Separator = header.separator
	return header.start
}

func (s *sample) separators() []string {
	if s.dialect.Separator != "" {
		return []string{s.dialect.Separator}
	}
	return slices.DeleteFunc([]string{",", ";", "\t", "|"}, func(separator string) bool {
		return separator == s.dialect.Quote || separator == s.dialect.Escape
	})
}

// takeSeparatorLine obeys and passes the line, such as sep=; that tells a spreadsheet how to split.
func (s *sample) takeSeparatorLine() {
	next, _ := s.nextLine(s.top)
	line := bytes.TrimRight(s.head.Data[s.top.Offset:next.Offset], "\r\n")
	line = bytes.TrimPrefix(line, []byte(`"`))
	const prefix = len("sep=")
	if len(line) <= prefix || !bytes.EqualFold(line[:prefix], []byte("sep=")) {
		return
	}
	separator := string(line[prefix : prefix+1])
	if len(bytes.Trim(line[prefix:], separator+`" `)) > 0 || separator == s.dialect.Quote || separator == s.dialect.Escape {
		return
	}
	if s.top = next; s.dialect.Separator == "" {
		s.dialect.Separator = separator
	}
}

// readings returns every way to read each of the first lines that is not blank, in line order.
// Each line is read afresh, so a stray quote in a title hides nothing below it. refusal is of
// the first line that was past a limit, and so may have been the header.
func (s *sample) readings(lines int) (all []reading, refusal error) {
	separators := s.separators()
	for at, more := s.top, true; more && at.Lines < s.top.Lines+lines; at, more = s.nextLine(at) {
		before := len(all)
		for _, separator := range separators {
			row, start, end, err := s.prober(separator).Peek(at)
			if start != at {
				all = all[:before] // a row of one bare separator is no better under another
				break
			}
			if err == nil {
				all = append(all, reading{shapeOf(row), separator, start, end, s.countHeld(row)})
			} else if errors.Is(err, sdk.ErrRefused) {
				refusal = cmp.Or(refusal, err)
			}
		}
	}
	return all, refusal
}

func (s *sample) countHeld(row sdk.Record) (held int) {
	names := make([]string, row.Len())
	for i := range names {
		names[i] = s.trimName(string(row.Field(i)))
	}
	for _, want := range s.expect {
		want = strings.TrimSpace(want)
		if slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, want) }) {
			held++
		}
	}
	return held
}

// fit returns the share of the next rows that are as wide as a header, from 0 to 1.
func (s *sample) fit(header reading) float64 {
	rows := s.shapes(header.separator, header.end, witnessRows)
	if len(rows) == 0 {
		return 1
	}
	fitting := 0
	for _, row := range rows {
		if row.width >= header.filled && row.filled <= header.width {
			fitting++
		}
	}
	return float64(fitting) / float64(len(rows))
}

// holderOf returns the first line that holds so many of the names, unless that proves a title.
func (s *sample) holderOf(readings []reading, names int) (header reading, found bool) {
	for i, r := range readings {
		switch {
		case r.held < names:
		case !found:
			header, found = r, true
		case r.start == header.start:
			if gain := s.fit(r) - s.fit(header); gain > 0 || gain == 0 && r.width > header.width {
				header = r
			}
		case r.filled > header.filled && s.fit(r) >= 0.5 && !hasDataBetween(readings[:i], header, r):
			header = r
		}
	}
	return header, found
}

// hasDataBetween reports whether a line between two candidates is as wide as the later one, which
// is then a row that happens to hold the names.
func hasDataBetween(readings []reading, earlier, later reading) bool {
	return slices.ContainsFunc(readings, func(r reading) bool {
		return r.start.Offset >= earlier.end.Offset && r.separator == later.separator && r.filled >= later.filled
	})
}

// likeliest picks a header though none holds all the names, so that the missing one can be named.
func (s *sample) likeliest(readings []reading) reading {
	most := slices.MaxFunc(readings, func(a, b reading) int { return a.held - b.held }).held
	if most > 0 {
		header, _ := s.holderOf(readings, most)
		return header
	}
	for _, r := range readings {
		if r.filled > 1 && s.fit(r) > 0.8 {
			return r
		}
	}
	return readings[0]
}

// firstLine takes the first line that is not blank, split so that the next rows fit it.
func (s *sample) firstLine(isHeader bool) (reading, error) {
	fallback := reading{separator: s.separators()[0], start: s.top}
	readings := s.firstReadings()
	if len(readings) == 0 {
		return fallback, nil // reading it will tell what is wrong
	}
	fallback.start = readings[0].start
	splitting := slices.DeleteFunc(slices.Clone(readings), func(r reading) bool { return r.width == 1 })
	switch {
	case s.dialect.Separator != "":
		return readings[0], s.checkIsNoTitle(readings[0], isHeader)
	case len(splitting) == 0 && s.splitsBelow(readings):
		return fallback, unclear(fallback, "the first line has one field but the next have more")
	case len(splitting) == 0:
		return fallback, nil
	}
	best, bestFit, tied := splitting[0], s.fit(splitting[0]), ""
	for _, r := range splitting[1:] {
		if fit := s.fit(r); fit > bestFit {
			best, bestFit, tied = r, fit, ""
		} else if fit == bestFit {
			tied = r.separator
		}
	}
	if bestFit < 0.5 && (len(splitting) > 1 || !s.onlyShortBelow(best)) {
		return best, unclear(best, "no separator splits the first line and the next rows evenly")
	}
	if tied != "" {
		return best, unclear(best, fmt.Sprintf("both %q and %q split the first rows evenly", best.separator, tied))
	}
	return best, s.checkIsNoTitle(best, isHeader)
}

// firstReadings returns the ways to read the first line that is not blank under any separator.
func (s *sample) firstReadings() (readings []reading) {
	for at, moved := s.top, true; moved; {
		readings, moved = readings[:0], false
		for _, separator := range s.separators() {
			row, start, end, err := s.prober(separator).Peek(at)
			if moved = start != at; moved {
				at, s.top = start, start
				break
			}
			if err == nil {
				readings = append(readings, reading{shape: shapeOf(row), separator: separator, start: start, end: end})
			} else if errors.Is(err, sdk.ErrRefused) {
				s.dialect.Separator = separator
				return []reading{{separator: separator, start: start, end: start}}
			}
		}
	}
	return readings
}

// splitsBelow reports whether some separator splits most of the rows below a line of one field.
func (s *sample) splitsBelow(readings []reading) bool {
	return slices.ContainsFunc(readings, func(r reading) bool { return s.fit(r) < 0.5 })
}

func (s *sample) onlyShortBelow(header reading) bool {
	return !slices.ContainsFunc(s.shapes(header.separator, header.end, witnessRows), func(row shape) bool {
		return row.width == 1 || row.filled > header.width
	})
}

// checkIsNoTitle catches a title that a spreadsheet has padded to the width of the table.
func (s *sample) checkIsNoTitle(header reading, isHeader bool) error {
	if !isHeader || s.skipStated || header.filled != 1 {
		return nil
	}
	if rows := s.shapes(header.separator, header.end, 1); len(rows) > 0 && rows[0].filled > 1 && header.width > 1 {
		return unclear(header, "the first line looks like a title, since it names only one of its columns")
	}
	return nil
}

func unclear(header reading, why string) error {
	return &sdk.InputError{
		RecordLine: int64(header.start.Lines) + 1,
		Err:        errors.New(why + "; name the separator with --delimiter, or pass over a title with --skip-rows"),
	}
}
