package notation

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/host/internal/value/text"
)

const dashes = "-\u2212\u2013\u2014"

// affixes are what stands around the digits of an amount.
type affixes struct {
	currency Currency
	// signs counts minus, plus, CR, DR and a pair of parentheses alike: an amount has at most one.
	signs          int
	negative, dash bool
	opened, closed int
}

func (n Notation) readAccounting(cell []byte) (decimal.Decimal, Currency, error) {
	start, end := 0, len(cell)
	for start < end && !text.IsDigit(cell[start]) {
		start++
	}
	for end > start && !text.IsDigit(cell[end-1]) {
		end--
	}
	// The point is the number's in $.50, and the mark's in Rs.50.
	if 0 < start && start < end && cell[start-1] == n.DecimalMark() && (start == 1 || !text.IsLetter(cell[start-2])) {
		start--
	}
	var a affixes
	if !a.read(cell[:start], false) || !a.read(cell[end:], true) || a.signs > 1 || a.opened != a.closed {
		return decimal.Decimal{}, 0, decimal.ErrSyntax
	}
	if start == end && a.dash {
		return decimal.Decimal{}, a.currency, nil
	}
	value, err := n.parseBare(cell[start:end])
	if a.negative {
		value = value.Neg()
	}
	return value, a.currency, err
}

// read takes what stands before the digits, or after them.
func (a *affixes) read(rest []byte, after bool) bool {
	for len(rest) > 0 {
		c, size := utf8.DecodeRune(rest)
		switch {
		case !endsWord(c):
			if size = bytes.IndexFunc(rest, endsWord); size < 0 {
				size = len(rest)
			}
			if !a.word(rest[:size], after) {
				return false
			}
		case c == '(' && !after:
			a.opened++
			a.sign(true)
		case c == ')' && after:
			a.closed++
		case c == '(' || c == ')':
			return false
		case !unicode.IsSpace(c):
			a.dash = c != '+'
			a.sign(a.dash)
		}
		rest = rest[size:]
	}
	return true
}

func endsWord(c rune) bool {
	return c == '(' || c == ')' || c == '+' || unicode.IsSpace(c) || strings.ContainsRune(dashes, c)
}

func (a *affixes) sign(negative bool) {
	a.signs++
	a.negative = negative
}

func (a *affixes) word(word []byte, after bool) bool {
	if credit := text.IsWord(word, "cr"); after && (credit || text.IsWord(word, "dr")) {
		a.sign(credit)
		return true
	}
	if a.currency != 0 {
		return false
	}
	a.currency = currencyOf(word)
	return a.currency != 0
}
