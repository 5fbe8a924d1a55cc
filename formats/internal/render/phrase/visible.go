package phrase

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const ellipsis = "…"

// Blank stands for an empty cell.
const Blank = "(blank)"

// IsControl reports a character that can move a terminal's cursor, break a line or reorder text.
func IsControl(r rune) bool {
	return unicode.IsControl(r) || r == '\u2028' || r == '\u2029' || unicode.Is(unicode.Bidi_Control, r)
}

// isHidden reports a character that draws nothing, or nothing to tell it from a space.
func isHidden(r rune) bool {
	if r < utf8.RuneSelf {
		return !strconv.IsPrint(r)
	}
	return !strconv.IsPrint(r) || unicode.Is(unicode.Other_Default_Ignorable_Code_Point, r)
}

// Typed returns a cell as someone would type it into a search: hidden characters become spaces.
func Typed(cell string) string {
	return strings.Map(func(r rune) rune {
		if isHidden(r) {
			return ' '
		}
		return r
	}, cell)
}

// escape writes out hidden characters and bytes that are not UTF-8, and stops after about limit
// characters. Within quotes it also escapes what would make the spelling ambiguous.
func escape(text string, limit int, quoted bool, hidden func(rune) bool) string {
	if len(text) <= limit && !quoted && utf8.ValidString(text) && !strings.ContainsFunc(text, hidden) {
		return text
	}
	var shown strings.Builder
	for length := 0; text != ""; {
		r, size := utf8.DecodeRuneInString(text)
		if length >= limit && size < len(text) {
			return shown.String() + ellipsis
		}
		char := text[:size]
		if hidden(r) || r == utf8.RuneError && size == 1 || quoted && (r == '"' || r == '\\') {
			char = strconv.QuoteToASCII(char)
			char = char[1 : len(char)-1]
		}
		shown.WriteString(char)
		length += utf8.RuneCountInString(char)
		text = text[size:]
	}
	return shown.String()
}

// visible returns a cell as a person should see it. It is quoted if, and only if, the bare text
// could be mistaken for another.
func visible(cell string, limit int, hidden func(rune) bool) string {
	if cell == "" {
		return Blank
	}
	bare := escape(cell, limit, false, hidden)
	escaped := !strings.HasPrefix(cell, strings.TrimSuffix(bare, ellipsis))
	if escaped || cell == Blank || cell[0] == '"' || cell[0] == ' ' || cell[len(cell)-1] == ' ' || strings.Contains(bare, "  ") {
		return `"` + escape(cell, limit, true, hidden) + `"`
	}
	return bare
}

// visiblePair shows where two cells part, however late that is and however alike their characters
// are drawn.
func visiblePair(left, right string, limit int) (string, string) {
	same := 0
	for same < min(len(left), len(right)) && left[same] == right[same] {
		same++
	}
	for same > 0 && (continues(left, same) || continues(right, same)) {
		same--
	}
	hidden := isHidden
	l, _ := utf8.DecodeRuneInString(left[same:])
	r, _ := utf8.DecodeRuneInString(right[same:])
	if lookAlike(l, r, left[same:], right[same:]) {
		hidden = func(c rune) bool { return isHidden(c) || c >= utf8.RuneSelf && (c == l || c == r || unicode.IsMark(c)) }
	}
	if !strings.HasSuffix(escape(left[:same], limit*2/3, true, hidden), ellipsis) ||
		!strings.HasSuffix(escape(left, limit, true, hidden), ellipsis) && !strings.HasSuffix(escape(right, limit, true, hidden), ellipsis) {
		return visible(left, limit, hidden), visible(right, limit, hidden)
	}
	for context := min(limit/4, 12); context > 0 && same > 0; context-- {
		c, size := utf8.DecodeLastRuneInString(left[:same])
		if hidden(c) || c == utf8.RuneError {
			break
		}
		same -= size
	}
	return visible(ellipsis+left[same:], limit, hidden), visible(ellipsis+right[same:], limit, hidden)
}

func continues(text string, i int) bool { return i < len(text) && !utf8.RuneStart(text[i]) }

// lookAlike guesses whether two texts that part at l and r are drawn the same: one has an accent
// as a separate character, or a Cyrillic or Greek letter stands for a Latin one.
func lookAlike(l, r rune, left, right string) bool {
	accented := func(text string) bool {
		first, size := utf8.DecodeRuneInString(text)
		second, _ := utf8.DecodeRuneInString(text[size:])
		return isAccent(first) || isAccent(second)
	}
	standsIn := func(latin, other rune, latinText, otherText string) bool {
		return latin < utf8.RuneSelf && unicode.In(other, unicode.Cyrillic, unicode.Greek, unicode.Dash) &&
			latinText[1:] == otherText[utf8.RuneLen(other):]
	}
	return accented(left) || accented(right) || standsIn(l, r, left, right) || standsIn(r, l, right, left)
}

// isAccent leaves out the marks that belong to one script, which are ordinary spelling there.
func isAccent(r rune) bool { return unicode.Is(unicode.Inherited, r) }
