package float80

import (
	"bytes"
	"errors"
	"math/big"
	"strconv"
)

// The errors of parsing.
var (
	ErrSyntax = errors.New("not a number")
	// ErrRange means overflow, or an inexact result below the smallest normal value.
	ErrRange = errors.New("number out of range")
)

// Parse reads the whole of text as ParsePrefix does, with a full stop for the decimal point.
func Parse(text []byte) (Float, error) {
	x, used, err := ParsePrefix(text, '.')
	if used != len(text) {
		return Float{}, ErrSyntax
	}
	return x, err
}

// ParsePrefix reads the longest number at the start of text as C's strtold does, and says how
// many bytes it used. After white space and a sign it takes a decimal or hexadecimal number with
// any count of digits, inf, infinity, nan or nan(payload), in any letter case.
func ParsePrefix(text []byte, point byte) (x Float, used int, err error) {
	start := 0
	for start < len(text) && (text[start] == ' ' || text[start]-'\t' <= '\r'-'\t') {
		start++
	}
	var sign uint16
	if start < len(text) && (text[start] == '-' || text[start] == '+') {
		sign = signOf(text[start] == '-')
		start++
	}
	text = text[start:]
	inRange := true
	if hasPrefixFold(text, "0x") {
		if n := scanNumeral(text[2:], point, 16, 'p'); n.length > 0 {
			x, inRange = n.hexadecimal(sign)
			used = 2 + n.length
		}
	}
	if used == 0 {
		if n := scanNumeral(text, point, 10, 'e'); n.length > 0 {
			x, inRange = n.decimal(sign)
			used = n.length
		} else if x, used = parseWord(text, sign); used == 0 {
			return Float{}, 0, ErrSyntax
		}
	}
	if !inRange {
		err = ErrRange
	}
	return x, start + used, err
}

// A numeral is the text of a number, taken apart.
type numeral struct {
	whole, fraction []byte
	exp             int
	length          int // 0 if there is no digit
}

func scanNumeral(text []byte, point, base, marker byte) numeral {
	n := numeral{whole: leadingDigits(text, base)}
	end := len(n.whole)
	if end < len(text) && text[end] == point {
		n.fraction = leadingDigits(text[end+1:], base)
		end += 1 + len(n.fraction)
	}
	if len(n.whole)+len(n.fraction) == 0 {
		return n
	}
	if end+1 < len(text) && text[end]|lowerCase == marker {
		exp, used := scanExponent(text[end+1:])
		if used > 0 {
			n.exp, end = exp, end+1+used
		}
	}
	n.length = end
	return n
}

func scanExponent(text []byte) (exp, used int) {
	const beyondAnyText = 1 << 48
	if text[0] == '-' || text[0] == '+' {
		used = 1
	}
	digits := leadingDigits(text[used:], 10)
	if len(digits) == 0 {
		return 0, 0
	}
	for _, c := range digits {
		exp = min(exp*10+int(c-'0'), beyondAnyText)
	}
	if text[0] == '-' {
		exp = -exp
	}
	return exp, used + len(digits)
}

const lowerCase = 0x20

func digitValue(c byte) byte {
	switch {
	case c-'0' < 10:
		return c - '0'
	case c|lowerCase-'a' < 26:
		return c | lowerCase - 'a' + 10
	}
	return 0xFF
}

func leadingDigits(text []byte, base byte) []byte {
	for i, c := range text {
		if digitValue(c) >= base {
			return text[:i]
		}
	}
	return text
}

// significant appends at most limit digits to dst, starting with the first that is not zero. It
// also counts the digits left over, and says whether any of those is not zero.
func (n *numeral) significant(dst []byte, limit int) (digits []byte, dropped int, inexact bool) {
	for _, part := range [...][]byte{n.whole, n.fraction} {
		for len(dst) == 0 && len(part) > 0 && part[0] == '0' {
			part = part[1:]
		}
		taken := min(len(part), limit-len(dst))
		dst, part = append(dst, part[:taken]...), part[taken:]
		dropped += len(part)
		inexact = inexact || len(part) > 0 && bytes.Count(part, []byte{'0'}) < len(part)
	}
	return dst, dropped, inexact
}

// leading is significant for as many digits as fit in 128 bits.
func (n *numeral) leading(base uint64, limit int) (value uint128, dropped int, inexact bool) {
	var buffer [38]byte
	digits, dropped, inexact := n.significant(buffer[:0], limit)
	for _, c := range digits {
		value = value.times(base).add(uint128{0, uint64(digitValue(c))})
	}
	return value, dropped, inexact
}

func (n *numeral) hexadecimal(sign uint16) (x Float, inRange bool) {
	value, dropped, inexact := n.leading(16, 32)
	if value == (uint128{}) {
		return Float{0, sign}, true
	}
	w := newWide(value, 127+n.exp+4*(dropped-len(n.fraction)))
	if inexact {
		w.lo |= 1
	}
	return roundInRange(sign, w)
}

func (n *numeral) decimal(sign uint16) (x Float, inRange bool) {
	exp := n.exp - len(n.fraction)
	value, dropped, inexact := n.leading(10, 38)
	if value.hi == 0 {
		if x, ok := scaleExactly(sign, value.lo, exp); ok {
			return x, true
		}
	}
	if x, ok := scaleNearly(sign, value, exp+dropped, inexact); ok {
		return x, true
	}
	// No value, and no midpoint between two, has this many digits. So the rest can only break a
	// tie, and the work is bounded however long the text is.
	const decisiveDigits = 11600
	digits, dropped, inexact := n.significant(nil, decisiveDigits)
	if inexact {
		digits, dropped = append(digits, '1'), dropped-1
	}
	whole, _ := new(big.Int).SetString(string(digits), 10)
	return scaleBig(sign, whole, exp+dropped)
}

func parseWord(text []byte, sign uint16) (x Float, used int) {
	switch {
	case hasPrefixFold(text, "infinity"):
		return infinity(sign), len("infinity")
	case hasPrefixFold(text, "inf"):
		return infinity(sign), len("inf")
	case !hasPrefixFold(text, "nan"):
		return Float{}, 0
	}
	x = Float{quietNaN, sign | maxField}
	if !hasPrefixFold(text, "nan(") {
		return x, len("nan")
	}
	end := len("nan(")
	for end < len(text) && (digitValue(text[end]) < 36 || text[end] == '_') {
		end++
	}
	if end == len(text) || text[end] != ')' {
		return x, len("nan")
	}
	x.mant |= parsePayload(text[len("nan("):end])
	return x, end + 1
}

// parsePayload reads a C integer literal, which saturates, and gives 0 for anything else.
func parsePayload(text []byte) uint64 {
	base := byte(10)
	if hasPrefixFold(text, "0x") {
		base, text = 16, text[2:]
	} else if hasPrefixFold(text, "0") {
		base = 8
	}
	if len(leadingDigits(text, base)) < len(text) {
		return 0
	}
	payload, _ := strconv.ParseUint(string(text), int(base), 64)
	return payload
}

func hasPrefixFold(text []byte, prefix string) bool {
	if len(text) < len(prefix) {
		return false
	}
	for i := range len(prefix) {
		if c := text[i]; c != prefix[i] && (c-'A' >= 26 || c|lowerCase != prefix[i]) {
			return false
		}
	}
	return true
}
