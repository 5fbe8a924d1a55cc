package render

import "unicode"

// isControl reports a character that can move a terminal's cursor, break a line or reorder text.
func isControl(r rune) bool {
	return unicode.IsControl(r) || r == '\u2028' || r == '\u2029' || unicode.Is(unicode.Bidi_Control, r)
}
