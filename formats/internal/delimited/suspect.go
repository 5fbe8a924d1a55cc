package delimited

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/tieout/tieout/formats/internal/scan"
	"github.com/tieout/tieout/sdk"
)

// A reader adds to the scanner's what may have been misread.
type reader struct {
	*scan.Reader
	dialect    *scan.Dialect
	width      int
	crlf       bool // the first row ends so
	suspicions []sdk.Suspicion
}

func (r *reader) Suspicions() []sdk.Suspicion { return r.suspicions }

// SuspectRecord is shown, as written, each record that is short or may span lines. The evidence that
// it returns lacks only the record's place.
func (r *reader) SuspectRecord(record []byte, short bool) (sdk.Suspicion, bool) {
	switch {
	case !r.dialect.Habits:
	case short && r.crlf && bytes.HasPrefix(record[len(bytes.TrimRight(record, "\r\n")):], []byte("\n")):
		return sdk.Suspicion{
			Kind:     "bare_line_break",
			Evidence: "a line break inside an unquoted cell seems to have split a row, since lines end in CRLF but a short one in LF",
		}, true
	case !short && r.swallowsRows(record):
		return sdk.Suspicion{
			Kind:     "stray_quote",
			Evidence: "a stray quote may have joined several rows into one, since each line of a quoted cell has a whole row's separators",
			Fix:      []sdk.Setting{{Name: "quote", Value: "none", Option: true}},
		}, true
	}
	return sdk.Suspicion{}, false
}

// swallowsRows reports whether each of a record's lines would be a row if quotes were text.
func (r *reader) swallowsRows(record []byte) bool {
	separator := []byte(r.dialect.Separator)
	if r.width < 2 || bytes.Count(record, separator) < 2*(r.width-1) {
		return false
	}
	lines, first := 0, blankCell
	for text := range bytes.Lines(record) {
		if len(bytes.TrimSpace(text)) == 0 {
			continue
		}
		cell, _, _ := bytes.Cut(text, separator)
		if lines++; lines == 1 {
			first = kindOf(cell)
		}
		if bytes.Count(text, separator) < r.width-1 || kindOf(cell) != first {
			return false
		}
	}
	// Two lines of prose with a comma each are too little to go by.
	return lines > 2 || lines == 2 && (r.width > 3 || first == figureCell)
}

// checkEscapes looks for text that was written with backslashes before its quotes and separators.
// It is an error if only that reading fits the header.
func (s *sample) checkEscapes(first scan.Place, width int) error {
	if s.dialect.Escape != "" || !bytes.Contains(s.head.Data[first.Offset:], []byte{'\\'}) {
		return nil
	}
	escaped := s.dialect
	escaped.Escape = "\\"
	plainRows, escapedRows := s.head.Prober(&s.dialect), s.head.Prober(&escaped)
	for at, n := first, 0; n < headerLines+witnessRows; n++ {
		want, start, end, err := escapedRows.Peek(at)
		if at = end; err != nil {
			return nil
		}
		written := s.head.Data[start.Offset:end.Offset]
		escapesQuote := s.dialect.Quote != "" && bytes.Contains(written, []byte("\\"+s.dialect.Quote))
		if want.Len() != width || !escapesQuote && !bytes.Contains(written, []byte("\\"+s.dialect.Separator)) {
			continue
		}
		got, _, _, err := plainRows.Peek(start)
		switch {
		case errors.Is(err, scan.ErrCutShort):
		case err != nil || got.Len() > width:
			return &sdk.InputError{RecordLine: int64(start.Lines) + 1, Err: errors.New(
				`the row fits the header only if a backslash escapes the character after it; to read it so, set the option escape to \`)}
		case keepsQuotes(got, want, s.dialect.Quote):
			s.suspicions = append(s.suspicions, sdk.Suspicion{
				Kind:     "backslash_escapes",
				Evidence: fmt.Sprintf("on line %d, a backslash seems to escape a quote within a quoted cell, but was read as text", start.Lines+1),
				Fix:      []sdk.Setting{{Name: "escape", Value: "\\", Option: true}},
			})
			return nil
		}
	}
	return nil
}

// keepsQuotes reports a cell whose enclosing quotes are text in one reading and not in the other.
func keepsQuotes(plain, escaped sdk.Record, quote string) bool {
	for i := range min(plain.Len(), escaped.Len()) {
		if cell := plain.Field(i); quote != "" && len(cell) > len(escaped.Field(i))+2 && cell[0] == quote[0] && cell[len(cell)-1] == quote[0] {
			return true
		}
	}
	return false
}
