package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tieout/tieout/plugins/internal/delivery"
	"github.com/tieout/tieout/sdk"
)

const (
	// Excel keeps this many significant digits, and shows this many places.
	excelDigits, excelPlaces = 15, 30
	maxCellUnits             = 32_767 // of UTF-16
	cutMark                  = "…"
)

// An outputCell is a number or a text that a sheet can hold.
type outputCell struct {
	isNumber bool
	number   float64
	style    int
	text     []byte
	// change says how the text was altered, and pieces holds all of one that was cut short.
	change string
	pieces []outputCell
}

func (c outputCell) altered() bool { return c.change != "" }

func newOutputCell(kind sdk.Type, text []byte) outputCell {
	if kind == sdk.Text || len(text) == 0 {
		return textCell(text)
	}
	x, fits := delivery.Double(text)
	// Only a Float may lose digits, and only after the point.
	mayRound := kind == sdk.Float && math.Abs(x) < math.Pow10(excelDigits)
	if !fits || !(math.Abs(x) < 1e308) || !mayRound && len(delivery.SignificantDigits(text)) > excelDigits {
		return textCell(text)
	}
	c := outputCell{isNumber: true, number: x}
	if kind != sdk.Float {
		_, fraction := delivery.SplitDecimal(text)
		c.style = placesStyle(len(fraction))
	}
	return c
}

func textCells(texts ...string) (cells []outputCell) {
	for _, text := range texts {
		cells = append(cells, textCell([]byte(text)))
	}
	return cells
}

func textCell(text []byte) outputCell {
	var changes []string
	if needsEscapes(text) {
		text, changes = escape(text), append(changes, `bytes written as \xHH`)
	}
	c := outputCell{text: text}
	if _, rest := cutUnits(text, maxCellUnits); len(rest) > 0 {
		for rest = text; len(rest) > 0; {
			var piece outputCell
			piece.text, rest = cutUnits(rest, maxCellUnits)
			c.pieces = append(c.pieces, piece)
		}
		head, _ := cutUnits(text, maxCellUnits-1)
		c.text, changes = slices.Concat(head, []byte(cutMark)), append(changes, "cut short")
	}
	c.change = strings.Join(changes, "; ")
	return c
}

// cutUnits splits text after at most the given number of UTF-16 units.
func cutUnits(text []byte, units int) (head, rest []byte) {
	if len(text) <= units {
		return text, nil
	}
	for at := 0; at < len(text); {
		r, length := utf8.DecodeRune(text[at:])
		if units -= utf16.RuneLen(r); units < 0 {
			return text[:at], text[at:]
		}
		at += length
	}
	return text, nil
}

// unwritable returns the length of the first character, and whether it must be escaped.
func unwritable(text []byte) (length int, bad bool) {
	r, length := utf8.DecodeRune(text)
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
func escape(text []byte) (escaped []byte) {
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
	return escaped
}
