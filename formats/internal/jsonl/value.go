package jsonl

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tieout/tieout/sdk"
)

// maxDepth is the limit on nesting, a line's own object included.
const maxDepth = 1000

func pastSpace(line []byte, at int) int {
	for at < len(line) && line[at] <= ' ' && (line[at] == ' ' || line[at] == '\t' || line[at] == '\r') {
		at++
	}
	return at
}

// pastValue checks the value at a position, which has depth levels around it. escaped reports a
// string that differs from its spelling.
func pastValue(line []byte, at, depth int) (end int, escaped bool, wrong *fault) {
	if at < len(line) {
		switch line[at] {
		case '"':
			return pastString(line, at)
		case '{', '[':
			end, wrong = pastNested(line, at, depth+1)
			return end, false, wrong
		}
	}
	if end, ok := pastNumber(line, at); ok {
		return end, false, nil
	}
	// The last three are not JSON, but are what Python and DuckDB write for such floats.
	for _, word := range [...]string{"null", "true", "false", "NaN", "Infinity", "-Infinity"} {
		if end = at + len(word); end <= len(line) && line[at] == word[0] && string(line[at:end]) == word {
			return end, false, nil
		}
	}
	return 0, false, unexpected(line, at, "a value")
}

func pastNested(line []byte, at, depth int) (end int, wrong *fault) {
	if depth > maxDepth {
		return 0, &fault{at: at, err: fmt.Errorf("%w: the JSON is nested deeper than the limit of %d levels", sdk.ErrRefused, maxDepth)}
	}
	closer := byte(']')
	if line[at] == '{' {
		closer = '}'
	}
	if at = pastSpace(line, at+1); at < len(line) && line[at] == closer {
		return at + 1, nil
	}
	for {
		if closer == '}' {
			if _, at, wrong = pastName(line, at); wrong != nil {
				return 0, wrong
			}
		}
		if at, _, wrong = pastValue(line, at, depth); wrong != nil {
			return 0, wrong
		}
		switch at = pastSpace(line, at); {
		case at < len(line) && line[at] == closer:
			return at + 1, nil
		case at == len(line) || line[at] != ',':
			return 0, unexpected(line, at, "a comma or "+string(closer))
		}
		at = pastSpace(line, at+1)
	}
}

// pastName checks a name and its colon, and returns where the name ends and its value starts.
func pastName(line []byte, at int) (end, value int, wrong *fault) {
	if at == len(line) || line[at] != '"' {
		return 0, 0, unexpected(line, at, "a name in double quotes")
	}
	if end, _, wrong = pastString(line, at); wrong != nil {
		return 0, 0, wrong
	}
	if at = pastSpace(line, end); at == len(line) || line[at] != ':' {
		return 0, 0, unexpected(line, at, "a colon")
	}
	return end, pastSpace(line, at+1), nil
}

func pastNumber(line []byte, at int) (end int, ok bool) {
	if at < len(line) && line[at] == '-' {
		at++
	}
	if end = pastDigits(line, at); end == at {
		return 0, false
	} else if line[at] == '0' {
		end = at + 1
	}
	if end < len(line) && line[end] == '.' {
		at = end + 1
		end = pastDigits(line, at)
	}
	if end > at && end < len(line) && line[end]|0x20 == 'e' {
		if at = end + 1; at < len(line) && (line[at] == '+' || line[at] == '-') {
			at++
		}
		end = pastDigits(line, at)
	}
	return end, end > at
}

// These repeat a byte throughout a word, to test eight bytes at once. A borrow or a carry can
// spoil only the bytes after the first that is found.
const (
	each  = 0x0101010101010101
	highs = 0x80 * each
)

func pastDigits(line []byte, at int) int {
	for ; at+8 <= len(line); at += 8 {
		x := binary.LittleEndian.Uint64(line[at:]) ^ '0'*each
		if found := (x + (0x80-10)*each | x) & highs; found != 0 {
			return at + bits.TrailingZeros64(found)/8
		}
	}
	for at < len(line) && line[at]-'0' < 10 {
		at++
	}
	return at
}

func pastString(line []byte, at int) (end int, escaped bool, wrong *fault) {
	for at++; ; {
		for ; at+8 <= len(line); at += 8 {
			x := binary.LittleEndian.Uint64(line[at:])
			if found := ((x ^ '"'*each - each) | (x ^ '\\'*each - each) | (x - ' '*each)) &^ x & highs; found != 0 {
				at += bits.TrailingZeros64(found) / 8
				break
			}
		}
		switch {
		case at == len(line) || line[at] < ' ':
			return 0, false, unexpected(line, at, "a control character to be escaped")
		case line[at] == '"':
			return at + 1, escaped, nil
		case line[at] != '\\':
			at++
		case at+1 < len(line) && strings.IndexByte(escapes, line[at+1]) >= 0:
			at, escaped = at+2, true
		case codeUnit(line[at:]) >= 0:
			at, escaped = at+len(`\u0000`), true
		default:
			return 0, false, unexpected(line, at+1, "a valid escape after the backslash")
		}
	}
}

const escapes, meanings = `"\/bfnrt`, "\"\\/\b\f\n\r\t"

// codeUnit returns the value of the \u escape that text starts with, or -1.
func codeUnit(text []byte) rune {
	if len(text) >= len(`\u0000`) && text[0] == '\\' && text[1] == 'u' {
		if unit, err := strconv.ParseUint(string(text[2:6]), 16, 16); err == nil {
			return rune(unit)
		}
	}
	return -1
}

// unescape appends the meaning of a valid string's inside.
func unescape(out, text []byte) []byte {
	for {
		at := bytes.IndexByte(text, '\\')
		if at < 0 {
			return append(out, text...)
		}
		out, text = append(out, text[:at]...), text[at:]
		unit := codeUnit(text)
		if unit < 0 {
			out, text = append(out, meanings[strings.IndexByte(escapes, text[1])]), text[2:]
		} else if text = text[6:]; !utf16.IsSurrogate(unit) {
			out = utf8.AppendRune(out, unit)
		} else if r := utf16.DecodeRune(unit, codeUnit(text)); r != utf8.RuneError {
			out, text = utf8.AppendRune(out, r), text[6:]
		} else {
			// Half a pair keeps its own three bytes, since U+FFFD would make unequal cells equal.
			out = append(out, 0xe0|byte(unit>>12), 0x80|byte(unit>>6)&0x3f, 0x80|byte(unit)&0x3f)
		}
	}
}
