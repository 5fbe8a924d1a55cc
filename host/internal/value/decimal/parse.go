package decimal

import (
	"bytes"
	"errors"
	"fmt"
	"math/big"
	"strconv"

	"github.com/tieout/tieout/sdk"
)

// MaxDigits bounds the digits that Parse accepts on each side of the point, once any exponent is
// written out. It is enough for every float64 written in full.
const MaxDigits = 2000

// maxExponentDigits keeps an exponent within an int. Text with a longer one is not a number.
const maxExponentDigits = 18

var (
	// ErrSyntax is what Parse returns for text that is not a number.
	ErrSyntax = errors.New("not a number")
	// ErrLimit is what Parse returns for a number past MaxDigits. It wraps sdk.ErrRefused.
	ErrLimit error = limitError{}
)

type limitError struct{}

func (limitError) Unwrap() error { return sdk.ErrRefused }
func (limitError) Error() string {
	return fmt.Sprintf("exact arithmetic is limited to %d digits on each side of the point", MaxDigits)
}

// Parse reads an optional sign, digits with an optional point, and an optional exponent.
// The result keeps the scale as written.
func Parse(text []byte) (Decimal, error) {
	if len(text) == 0 || text[0] > '9' {
		return Decimal{}, ErrSyntax
	}
	if len(text) > smallDigits {
		return parseInFull(text)
	}
	start := 0
	if text[0] == '-' {
		start = 1
	}
	var coefficient int64
	point := -1
	for i := start; i < len(text); i++ {
		switch digit := text[i] - '0'; {
		case digit <= 9:
			coefficient = coefficient*10 + int64(digit)
		case text[i] == '.' && point < 0:
			point = i
		case i > 0 && text[i]|0x20 != 'e':
			return Decimal{}, ErrSyntax
		default:
			return parseInFull(text)
		}
	}
	digits, scale := len(text)-start, 0
	if point >= 0 {
		digits, scale = digits-1, len(text)-1-point
	}
	if digits == 0 {
		return Decimal{}, ErrSyntax
	}
	if start == 1 {
		coefficient = -coefficient
	}
	return Decimal{small: coefficient, scale: scale}, nil
}

// A numeral is a number taken apart but not evaluated.
type numeral struct {
	negative        bool
	whole, fraction []byte // whole has no leading zeros
	exponent        int
}

func cutSign(text []byte) (negative bool, rest []byte) {
	if len(text) > 0 && (text[0] == '-' || text[0] == '+') {
		return text[0] == '-', text[1:]
	}
	return false, text
}

func cutDigits(text []byte) (digits, rest []byte) {
	n := 0
	for n < len(text) && text[n]-'0' <= 9 {
		n++
	}
	return text[:n], text[n:]
}

func scan(text []byte) (n numeral, ok bool) {
	n.negative, text = cutSign(text)
	n.whole, text = cutDigits(text)
	if len(text) > 0 && text[0] == '.' {
		n.fraction, text = cutDigits(text[1:])
	}
	if len(n.whole)+len(n.fraction) == 0 {
		return n, false
	}
	n.whole = bytes.TrimLeft(n.whole, "0")
	if len(text) == 0 {
		return n, true
	}
	if text[0]|0x20 != 'e' {
		return n, false
	}
	negative, text := cutSign(text[1:])
	digits, text := cutDigits(text)
	if len(text) > 0 || len(digits) == 0 || len(digits) > maxExponentDigits {
		return n, false
	}
	n.exponent = int(accumulate(0, digits))
	if negative {
		n.exponent = -n.exponent
	}
	return n, true
}

func accumulate(value int64, digits []byte) int64 {
	for _, digit := range digits {
		value = value*10 + int64(digit-'0')
	}
	return value
}

func parseInFull(text []byte) (Decimal, error) {
	n, ok := scan(text)
	if !ok {
		return Decimal{}, ErrSyntax
	}
	d := Decimal{scale: len(n.fraction) - n.exponent}
	if d.scale > MaxDigits || len(n.whole)+n.exponent > MaxDigits {
		return Decimal{}, ErrLimit
	}
	if len(n.whole)+len(n.fraction) <= smallDigits {
		d.small = accumulate(accumulate(0, n.whole), n.fraction)
	} else {
		coefficient, _ := new(big.Int).SetString(string(n.whole)+string(n.fraction), 10)
		d = fromBig(coefficient, d.scale)
	}
	if n.negative {
		d = d.Neg()
	}
	return d.WithScale(0), nil
}

// AppendCanonical appends a form that two numbers share exactly when their values are equal, and
// reports whether text is a number. It does no arithmetic, so MaxDigits does not apply.
func AppendCanonical(dst, text []byte) ([]byte, bool) {
	n, ok := scan(text)
	if !ok {
		return dst, false
	}
	whole, fraction := n.whole, bytes.TrimRight(n.fraction, "0")
	exponent := n.exponent - len(fraction)
	if len(fraction) == 0 {
		whole = bytes.TrimRight(whole, "0")
		exponent += len(n.whole) - len(whole)
	}
	if len(whole) == 0 {
		if fraction = bytes.TrimLeft(fraction, "0"); len(fraction) == 0 {
			return append(dst, '0'), true
		}
	}
	if n.negative {
		dst = append(dst, '-')
	}
	dst = append(append(dst, whole...), fraction...)
	if exponent != 0 {
		dst = strconv.AppendInt(append(dst, 'e'), int64(exponent), 10)
	}
	return dst, true
}
