package main

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"github.com/tieout/tieout/plugins/internal/store"
	"github.com/tieout/tieout/sdk"
)

const (
	// Excel keeps this many significant digits, and shows this many places.
	excelDigits, excelPlaces = 15, 30
	cutMark                  = "…"
)

// cellValue returns what excelize should write in the given column of the next row.
func (s *sheetWriter) cellValue(column int, kind sdk.Type, text []byte) (any, error) {
	if kind == sdk.Text {
		return s.textValue(column, text)
	}
	if len(text) == 0 {
		return nil, nil
	}
	x, fits := store.Double(text)
	// Only a Float may lose digits, and only after the point.
	mayRound := kind == sdk.Float && math.Abs(x) < math.Pow10(excelDigits)
	if !fits || !(math.Abs(x) < 1e308) || !mayRound && len(store.SignificantDigits(text)) > excelDigits {
		return s.textValue(column, text)
	}
	if kind == sdk.Float {
		return x, nil
	}
	_, fraction := store.SplitDecimal(text)
	style, err := s.scaleStyle(min(len(fraction), excelPlaces))
	return excelize.Cell{StyleID: style, Value: x}, err
}

// scaleStyle shows a number with all its places and no exponent.
func (w *writer) scaleStyle(places int) (style int, err error) {
	style, found := w.scaleStyles[places]
	if !found {
		code := strings.TrimSuffix("0."+strings.Repeat("0", places), ".")
		style, err = w.file.NewStyle(&excelize.Style{CustomNumFmt: &code})
		w.scaleStyles[places] = style
	}
	return style, err
}

// textValue returns a string that excelize will write unchanged, and notes any change that took.
// Left to itself, excelize cuts long text and replaces what XML cannot hold, both in silence.
func (s *sheetWriter) textValue(column int, raw []byte) (string, error) {
	text := string(raw)
	var changes []string
	if needsEscapes(raw) {
		text, changes = escape(raw), append(changes, `bytes written as \xHH`)
	}
	var pieces []any
	if _, rest := cutUnits(text, excelize.TotalCellChars); rest != "" {
		for rest = text; rest != ""; {
			var piece string
			piece, rest = cutUnits(rest, excelize.TotalCellChars)
			pieces = append(pieces, piece)
		}
		text, _ = cutUnits(text, excelize.TotalCellChars-1)
		text, changes = text+cutMark, append(changes, "cut short")
	}
	if changes == nil {
		return text, nil
	}
	if err := s.notes.makeRoom(); err != nil {
		return "", err
	}
	note := []any{s.stream.Sheet, cellName(column, int64(s.rows+1)), strings.Join(changes, "; ")}
	return text, s.notes.add(append(note, pieces...))
}

// cutUnits splits text after at most the given number of UTF-16 units.
func cutUnits(text string, units int) (head, rest string) {
	if len(text) <= units {
		return text, ""
	}
	for i, r := range text {
		if units -= utf16.RuneLen(r); units < 0 {
			return text[:i], text[i:]
		}
	}
	return text, ""
}

// unwritable returns the length of the first character, and whether it must be escaped.
func unwritable(text []byte) (length int, bad bool) {
	r, length := utf8.DecodeRune(text)
	if _, ok := escapedUnit(text); ok {
		// excelize protects text that looks like an escape, unless two share an underscore.
		_, bad = escapedUnit(text[escapeLength-1:])
		return length, bad
	}
	control := r < ' ' && r != '\t' && r != '\n' && r != '\r'
	return length, control || r == 0xfffe || r == 0xffff || r == utf8.RuneError && length == 1
}

func needsEscapes(text []byte) bool {
	for len(text) > 0 {
		length, bad := unwritable(text)
		if bad {
			return true
		}
		text = text[length:]
	}
	return false
}

// escape writes each unwritable byte as \xHH, and backslashes too so that it can be undone.
func escape(text []byte) string {
	var escaped []byte
	for len(text) > 0 {
		length, bad := unwritable(text)
		for _, b := range text[:length] {
			if bad || b == '\\' {
				escaped = fmt.Appendf(escaped, `\x%02x`, b)
			} else {
				escaped = append(escaped, b)
			}
		}
		text = text[length:]
	}
	return string(escaped)
}
