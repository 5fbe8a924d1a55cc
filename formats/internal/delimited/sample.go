package delimited

import (
	"bytes"
	"strings"

	"github.com/tieout/tieout/formats/internal/scan"
	"github.com/tieout/tieout/sdk"
)

const (
	// headerLines is how far down the header may stand.
	headerLines = 100
	// witnessRows is how many rows below a header are asked whether they fit it.
	witnessRows = 50
)

// A sample is the start of a source, from which its layout is judged.
type sample struct {
	settings
	head    *scan.Head
	expect  []string
	top     scan.Place // past the skipped rows
	probers map[string]*scan.Prober

	suspicions []sdk.Suspicion
}

// load passes over the skipped rows and reads enough below them to judge by.
func (s *sample) load() error {
	for at := (scan.Place{}); ; {
		next, found := s.nextLine(at)
		if at.Lines <= s.skipRows {
			s.top = at
		}
		if found && at.Lines-s.skipRows < headerLines+witnessRows {
			at = next
			continue
		}
		if found || at.Lines > s.skipRows && len(s.head.Data)-s.top.Offset >= scan.SampleBytes || s.head.Final() {
			break
		}
		// A failure further down is met again, in its turn, by whoever reads the rows.
		if err := s.head.Grow(); err != nil && at.Lines <= s.skipRows {
			return err
		} else if err != nil {
			break
		}
	}
	if data := s.head.Data; bytes.Count(data, []byte("\r")) > 2*bytes.Count(data, []byte("\n")) {
		s.dialect.Ending = '\r'
	}
	return nil
}

// nextLine returns the start of the physical line after the one at a place.
func (s *sample) nextLine(at scan.Place) (next scan.Place, found bool) {
	rest := s.head.Data[at.Offset:]
	end := bytes.IndexAny(rest, "\r\n")
	switch {
	case end < 0:
		if len(rest) == 0 || !s.head.Final() {
			return at, false
		}
		end = len(rest) - 1
	case rest[end] == '\r' && end+1 == len(rest) && !s.head.Final():
		return at, false
	case bytes.HasPrefix(rest[end:], []byte("\r\n")):
		end++
	}
	return scan.Place{Offset: at.Offset + end + 1, Lines: at.Lines + 1}, true
}

// prober returns a reader of single rows under one separator.
func (s *sample) prober(separator string) *scan.Prober {
	if s.probers == nil {
		s.probers = map[string]*scan.Prober{}
	}
	if s.probers[separator] == nil {
		dialect := s.dialect
		dialect.Separator = separator
		s.probers[separator] = s.head.Prober(&dialect)
	}
	return s.probers[separator]
}

// A shape is the outline of one row.
type shape struct {
	width  int
	filled int // fields up to the last that is not blank
}

func shapeOf(row sdk.Record) shape {
	filled := row.Len()
	for filled > 0 && len(bytes.Trim(row.Field(filled-1), " \t")) == 0 {
		filled--
	}
	return shape{row.Len(), filled}
}

// shapes outlines up to limit rows from a place.
func (s *sample) shapes(separator string, from scan.Place, limit int) (rows []shape) {
	for len(rows) < limit {
		row, _, end, err := s.prober(separator).Peek(from)
		if err != nil {
			break
		}
		rows, from = append(rows, shapeOf(row)), end
	}
	return rows
}

// trimName drops a name's padding, and the quotes that padding before them made text.
func (s *sample) trimName(padded string) string {
	name, quote := strings.TrimSpace(padded), s.dialect.Quote
	if len(name) >= 2 && !strings.HasPrefix(padded, quote) && name[:1] == quote && strings.HasSuffix(name, quote) {
		return strings.TrimSpace(name[1 : len(name)-1])
	}
	return name
}

// tidy trims the names, and discounts the empty fields left by separators that end every line.
// A lone row that ends in one stays an error, since its cells may have slipped.
func (s *sample) tidy(names []string, first scan.Place) []string {
	named := 0
	for i := range names {
		if names[i] = s.trimName(names[i]); names[i] != "" {
			named = i + 1
		}
	}
	rows := s.shapes(s.dialect.Separator, first, witnessRows)
	columns, allTrail := max(named, 1), len(rows) > 0
	for _, row := range rows {
		columns = max(columns, min(row.filled, len(names)))
		allTrail = allTrail && row.width == len(names)+1 && row.filled <= len(names)
	}
	s.dialect.Named, s.dialect.Spare = columns, len(names)-columns
	if allTrail {
		s.dialect.Spare++
	}
	return names[:columns]
}
