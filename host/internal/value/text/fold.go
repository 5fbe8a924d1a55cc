package text

import (
	"bytes"
	"encoding/binary"
	"unicode"
	"unicode/utf8"
)

// Eight bytes are folded at a time, as one word.
const (
	wordSize = 8
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

// lowerWord folds eight ASCII bytes.
func lowerWord(w uint64) uint64 {
	return w | ((w+(0x80-'A')*lowBits)&^(w+(0x7f-'Z')*lowBits)&highBits)>>2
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

// AppendFolded appends cell in lower case.
func AppendFolded(dst, cell []byte) []byte {
	for ; len(cell) >= wordSize; cell = cell[wordSize:] {
		w := binary.LittleEndian.Uint64(cell)
		if w&highBits != 0 {
			break
		}
		dst = binary.LittleEndian.AppendUint64(dst, lowerWord(w))
	}
	for len(cell) > 0 {
		if c := cell[0]; c < utf8.RuneSelf {
			dst, cell = append(dst, lowerASCII(c)), cell[1:]
			continue
		}
		c, size := nextFolded(cell)
		dst, cell = appendCharacter(dst, c), cell[size:]
	}
	return dst
}

// EqualFolded reports whether two cells differ at most in letter case.
func EqualFolded(a, b []byte) bool {
	for ; len(a) >= wordSize && len(b) >= wordSize; a, b = a[wordSize:], b[wordSize:] {
		x, y := binary.LittleEndian.Uint64(a), binary.LittleEndian.Uint64(b)
		if (x|y)&highBits != 0 {
			break
		} else if lowerWord(x) != lowerWord(y) {
			return false
		}
	}
	for len(a) > 0 && len(b) > 0 {
		if a[0]|b[0] < utf8.RuneSelf {
			if lowerASCII(a[0]) != lowerASCII(b[0]) {
				return false
			}
			a, b = a[1:], b[1:]
			continue
		}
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

// AppendLoose appends cell in normal form C and lower case, with one space for each run of white space.
func AppendLoose(dst, cell []byte) []byte {
	start := len(dst)
	dst = append(dst, cell...)
	form := dst[start:]
	for len(form) >= wordSize {
		w := binary.LittleEndian.Uint64(form)
		if (w|(w-'!'*lowBits))&highBits != 0 {
			break
		}
		binary.LittleEndian.PutUint64(form, lowerWord(w))
		form = form[wordSize:]
	}
	for i, c := range form {
		if !isGraphic(c) && (c != ' ' || i > 0 && form[i-1] == ' ') {
			return appendLooseInFull(dst[:start], Composed(cell))
		}
		form[i] = lowerASCII(c)
	}
	return dst
}

func appendLooseInFull(dst, cell []byte) []byte {
	for len(cell) > 0 {
		c, size := nextLoose(cell)
		dst, cell = appendCharacter(dst, c), cell[size:]
	}
	return dst
}

// Alike reports whether two trimmed cells differ at most in inner white space and letter case,
// and in which of those.
func Alike(a, b []byte) (inSpace, inCase, alike bool) {
	for len(a) > 0 && len(b) > 0 {
		if isGraphic(a[0]) && isGraphic(b[0]) {
			if lowerASCII(a[0]) != lowerASCII(b[0]) {
				return false, false, false
			}
			inCase = inCase || a[0] != b[0]
			a, b = a[1:], b[1:]
			continue
		}
		x, m := nextLoose(a)
		y, n := nextLoose(b)
		switch {
		case x != y:
			return false, false, false
		case bytes.Equal(a[:m], b[:n]):
		case x == ' ':
			inSpace = true
		default:
			inCase = true
		}
		a, b = a[m:], b[n:]
	}
	return inSpace, inCase, len(a) == len(b)
}
