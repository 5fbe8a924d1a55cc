package html

import (
	"fmt"
	"math"
	"unicode"

	"github.com/mattn/go-runewidth"
)

// Widths are in digits. They agree with the sizes in report.css.
const (
	shortText = 14 // never wraps, and is the least width of text that does
	shortKey  = 24 // a key no wider never wraps, even at a space or a hyphen
	longWord  = 44 // a wider word may break anywhere
	longText  = 90 // wider text wraps in a wide column
	wideText  = 30 // the least width of such a column

	cellGap = 1.5
	// An A4 page holds pageWidth in its usual type, and denseWidth in the smallest that is legible.
	pageWidth, denseWidth = 122, 146
	foldedStep            = 5
)

// An extent has the width of a column's widest text, and of its widest word.
type extent struct{ text, word float64 }

func (e *extent) add(text string) {
	var whole, word float64
	for _, r := range text {
		width := widthOf(r)
		whole += width
		if word += width; r == ' ' || width == 2 { // Chinese and Japanese break between any characters
			word = 0
		}
		e.word = max(e.word, word)
	}
	e.text = max(e.text, whole)
}

func widthOf(r rune) float64 {
	switch {
	case r > unicode.MaxLatin1 && runewidth.RuneWidth(r) == 2:
		return 2
	case unicode.IsUpper(r) || r == 'm' || r == 'w' || r == '@':
		return 1.3
	}
	return 1
}

// wrapping returns the class by which text wraps, and the width that it then needs.
func (e extent) wrapping(isKey bool) (class string, width float64) {
	switch {
	case e.word > longWord || e.text > longText:
		return "prose", wideText
	case e.text <= shortText || e.text == e.word || isKey && e.text <= shortKey:
		return "", e.text
	}
	return "wrap", max(e.word, shortText)
}

// folded is the fit of a table so wide that each of its rows takes several printed lines.
const folded = "folded"

func fitOf(widths []float64) string {
	total := 0.0
	for _, width := range widths {
		total += width + cellGap
	}
	switch {
	case total <= pageWidth:
		return ""
	case total <= denseWidth:
		return "dense"
	}
	return folded
}

// foldedWidth returns the class that gives a column the same place in every folded row.
func foldedWidth(width float64) string {
	return fmt.Sprint("w", max(int(math.Ceil(width/foldedStep)), 1))
}
