package rule

import (
	"bytes"
	"strconv"
	"unicode"
	"unicode/utf8"
)

func isDigit(c byte) bool  { return c-'0' <= 9 }
func isLetter(c byte) bool { return c|0x20-'a' < 26 }

// isGraphic reports whether c is ASCII and surely not white space.
func isGraphic(c byte) bool { return c-'!' <= '~'-'!' }

func trim(cell []byte) []byte {
	if len(cell) == 0 || isGraphic(cell[0]) && isGraphic(cell[len(cell)-1]) {
		return cell
	}
	return bytes.TrimSpace(cell)
}

func isFoldedASCII(cell []byte) bool {
	for _, c := range cell {
		if c >= utf8.RuneSelf || c-'A' < 26 {
			return false
		}
	}
	return true
}

func lowerASCII(c byte) byte {
	if c-'A' < 26 {
		return c | 0x20
	}
	return c
}

// nextFolded returns the first character of text in lower case, and its size. A byte that is not
// UTF-8 comes back negated, so that it equals only itself.
func nextFolded(text []byte) (rune, int) {
	if c := text[0]; c < utf8.RuneSelf {
		return rune(lowerASCII(c)), 1
	}
	c, size := utf8.DecodeRune(text)
	switch {
	case size == 1:
		return -rune(text[0]), 1
	case c == 'İ' || c == 'ı': // letters of their own in Turkish, which Unicode does not fold to i
		return c, size
	}
	return unicode.ToLower(unicode.ToUpper(c)), size
}

func appendCharacter(dst []byte, c rune) []byte {
	if c < 0 {
		return append(dst, byte(-c))
	}
	return utf8.AppendRune(dst, c)
}

func appendFolded(dst, text []byte) []byte {
	for len(text) > 0 {
		c, size := nextFolded(text)
		dst, text = appendCharacter(dst, c), text[size:]
	}
	return dst
}

func equalFolded(a, b []byte) bool {
	for len(a) > 0 && len(b) > 0 {
		x, m := nextFolded(a)
		y, n := nextFolded(b)
		if x != y {
			return false
		}
		a, b = a[m:], b[n:]
	}
	return len(a) == len(b)
}

// nextLoose is nextFolded with each run of white space read as one space.
func nextLoose(text []byte) (rune, int) {
	c, size := nextFolded(text)
	if isGraphic(text[0]) || !unicode.IsSpace(c) {
		return c, size
	}
	return ' ', len(text) - len(bytes.TrimLeftFunc(text, unicode.IsSpace))
}

// textKinds reports whether two trimmed cells differ at most in inner white space and letter case,
// and in which of those.
func textKinds(a, b []byte) (found kinds, alike bool) {
	for len(a) > 0 && len(b) > 0 {
		if isGraphic(a[0]) && isGraphic(b[0]) {
			if lowerASCII(a[0]) != lowerASCII(b[0]) {
				return 0, false
			}
			if a[0] != b[0] {
				found |= letterCase
			}
			a, b = a[1:], b[1:]
			continue
		}
		x, m := nextLoose(a)
		y, n := nextLoose(b)
		switch {
		case x != y:
			return 0, false
		case bytes.Equal(a[:m], b[:n]):
		case x == ' ':
			found |= whiteSpace
		default:
			found |= letterCase
		}
		a, b = a[m:], b[n:]
	}
	return found, len(a) == len(b)
}

// isWord compares cell with a lower-case ASCII word, in any letter case.
func isWord(cell []byte, word string) bool {
	return len(cell) == len(word) && startsWithWord(cell, word)
}

func startsWithWord(text []byte, word string) bool {
	if len(text) < len(word) {
		return false
	}
	for i := range len(word) {
		if lowerASCII(text[i]) != word[i] {
			return false
		}
	}
	return true
}

func isNullWord(cell []byte) bool {
	return len(cell) == 0 || cell[0]|0x20 == 'n' && len(cell) <= 4 && isNamedNull(cell)
}

func isNamedNull(cell []byte) bool {
	return isWord(cell, "null") || isWord(cell, "none") || isWord(cell, "nan") || isWord(cell, "na") || isWord(cell, "n/a")
}

func truthWord(cell []byte) (value, ok bool) {
	if len(cell) == 0 {
		return false, false
	}
	switch cell[0] | 0x20 {
	case 't':
		return true, len(cell) == 1 || isWord(cell, "true")
	case 'y':
		return true, len(cell) == 1 || isWord(cell, "yes")
	case 'f':
		return false, len(cell) == 1 || isWord(cell, "false")
	case 'n':
		return false, len(cell) == 1 || isWord(cell, "no")
	}
	return false, false
}

// quote shows a cell in a message.
func quote(cell []byte) string {
	const limit = 60
	if len(cell) > limit {
		return strconv.Quote(string(cell[:limit])) + "..."
	}
	return strconv.Quote(string(cell))
}
