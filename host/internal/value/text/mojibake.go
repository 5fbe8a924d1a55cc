package text

import (
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// IsMojibake reports whether one cell is what a wrong or narrow encoding made of the other.
func IsMojibake(a, b []byte) bool {
	same := 0
	for same < len(a) && same < len(b) && a[same] == b[same] {
		same++
	}
	if same == len(a) || same == len(b) || a[same]|b[same] < utf8.RuneSelf {
		return false
	}
	return isDamaged(a, b) || isDamaged(b, a)
}

func isDamaged(original, damaged []byte) bool {
	return isMisread(original, damaged) ||
		isReplaced(original, damaged, func(c rune) bool { return c < utf8.RuneSelf }) ||
		isReplaced(original, damaged, func(c rune) bool { return c <= 0xff }) ||
		isReplaced(original, damaged, func(c rune) bool { return c <= 0xffff }) ||
		isReplaced(original, damaged, inWindows1252) // which MySQL calls latin1
}

func inWindows1252(c rune) bool {
	_, ok := charmap.Windows1252.EncodeRune(c)
	return ok
}

// isMisread reports whether damaged has a character of Windows-1252 or Latin-1 for each byte of original.
func isMisread(original, damaged []byte) bool {
	for _, b := range original {
		c, size := utf8.DecodeRune(damaged)
		want := charmap.Windows1252.DecodeByte(b)
		if size == 0 || c != want && c != rune(b) && (c != '?' || want != utf8.RuneError) {
			return false
		}
		damaged = damaged[size:]
	}
	return len(damaged) == 0 && utf8.Valid(original)
}

// isReplaced reports whether damaged has a placeholder for each character that is not kept.
func isReplaced(original, damaged []byte, kept func(rune) bool) bool {
	for len(original) > 0 && len(damaged) > 0 {
		want, m := utf8.DecodeRune(original)
		c, n := utf8.DecodeRune(damaged)
		fits := c == '?' || c == utf8.RuneError && n > 1
		if kept(want) {
			fits = string(original[:m]) == string(damaged[:n])
		}
		if !fits {
			return false
		}
		original, damaged = original[m:], damaged[n:]
	}
	return len(original) == len(damaged)
}
