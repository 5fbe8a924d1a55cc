// Package text compares and cleans cells as text: white space, letter case, Unicode forms, the
// usual words for null and truth, JSON, and the marks of a wrong encoding.
package text

import (
	"bytes"
	"strconv"

	"golang.org/x/text/unicode/norm"
)

// IsDigit reports whether c is an ASCII digit.
func IsDigit(c byte) bool { return c-'0' <= 9 }

// IsLetter reports whether c is an ASCII letter.
func IsLetter(c byte) bool { return c|0x20-'a' < 26 }

// isGraphic reports whether c is ASCII and surely not white space.
func isGraphic(c byte) bool { return c-'!' <= '~'-'!' }

// CountDigits counts the digits with which cell starts.
func CountDigits(cell []byte) int {
	n := 0
	for n < len(cell) && IsDigit(cell[n]) {
		n++
	}
	return n
}

// Trim drops the white space around cell.
func Trim(cell []byte) []byte {
	for len(cell) > 0 && cell[len(cell)-1] == ' ' {
		cell = cell[:len(cell)-1]
	}
	if len(cell) == 0 || isGraphic(cell[0]) && isGraphic(cell[len(cell)-1]) {
		return cell
	}
	return bytes.TrimSpace(cell)
}

// IsComposed reports whether cell is in Unicode's normal form C.
func IsComposed(cell []byte) bool {
	// No character below U+0300, which starts with this byte, changes or combines.
	const firstCombining = 0xCC
	for _, c := range cell {
		if c >= firstCombining {
			return norm.NFC.QuickSpan(cell) == len(cell) || norm.NFC.IsNormal(cell)
		}
	}
	return true
}

// Composed returns cell in normal form C, which is a copy only if it differs.
func Composed(cell []byte) []byte {
	if IsComposed(cell) {
		return cell
	}
	return norm.NFC.Bytes(cell)
}

// Unguard returns the text of ="007" or '007, the ways to keep a spreadsheet from seeing a number
// or a formula, and any other cell as it is.
func Unguard(cell []byte) []byte {
	last := len(cell) - 1
	switch {
	case last < 1:
	case cell[0] == '\'' && cell[last] != '\'':
		return cell[1:]
	case cell[0] == '=' && cell[1] == '"' && bytes.IndexByte(cell[2:], '"') == last-2 && last > 1:
		return cell[2:last]
	}
	return cell
}

// Quote shows a cell in a message.
func Quote(cell []byte) string {
	const limit = 60
	if len(cell) > limit {
		return strconv.Quote(string(cell[:limit])) + "..."
	}
	return strconv.Quote(string(cell))
}
