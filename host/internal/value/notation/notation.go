// Package notation reads numbers as people write them: with a decimal comma, with thousands
// separators, or in the forms of accounting.
package notation

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/host/internal/value/text"
	"github.com/tieout/tieout/sdk"
)

// A Notation is one way to write numbers. The zero value has a point and no separators.
type Notation struct {
	comma, accounting bool
	thousands         rune
}

// New returns the notation with a decimal comma or point and a thousands separator, which may be
// empty or the word "space". A point as the separator implies the comma.
func New(comma bool, thousands string) (Notation, error) {
	if thousands == "" {
		return Notation{comma: comma}, nil
	}
	if thousands == "space" {
		thousands = " "
	}
	c, size := utf8.DecodeRuneInString(thousands)
	switch c = plainSeparator(c); {
	case size != len(thousands) || !strings.ContainsRune(",. '_", c):
		return Notation{}, fmt.Errorf("a thousands separator is one of , . ' _ or space, not %q", thousands)
	case c == ',' && comma:
		return Notation{}, errors.New("a comma cannot be both the decimal mark and the thousands separator of one side")
	}
	return Notation{comma: comma || c == '.', thousands: c}, nil
}

// FromSample returns the notation in which a number such as 1.234,5 is written. A lone point or
// comma is the decimal mark, unless three digits follow it and it could be either.
func FromSample(sample string) (Notation, error) {
	var found []Notation
	for _, n := range Common[:FirstAccounting] {
		if value, err := n.Parse([]byte(sample)); err == nil && (value.Scale() > 0 || strings.ContainsRune(sample, n.thousands)) {
			found = append(found, n)
		}
	}
	if len(found) == 0 || slices.ContainsFunc(found, func(n Notation) bool { return n.comma != found[0].comma }) {
		return Notation{}, fmt.Errorf("%q shows no one notation; write a sample such as '1,234.5', '1.234,5', '1 234,5' or '1''234.5'", sample)
	}
	return found[0], nil
}

// plainSeparator maps the typographic separators that locales use to the ones that people type.
func plainSeparator(c rune) rune {
	switch c {
	case '\u00a0', '\u2009', '\u202f':
		return ' '
	case '’':
		return '\''
	}
	return c
}

// WithAccounting returns n with the forms of accounting too.
func (n Notation) WithAccounting() Notation {
	n.accounting = true
	return n
}

// Accounting reports whether n reads the forms of accounting.
func (n Notation) Accounting() bool { return n.accounting }

// DecimalMark returns what stands before the fraction.
func (n Notation) DecimalMark() byte {
	if n.comma {
		return ','
	}
	return '.'
}

func (n Notation) separator() rune {
	switch {
	case n.thousands != 0 || !n.accounting:
		return n.thousands
	case n.comma:
		return '.'
	}
	return ','
}

// Settings returns those that select n for a side, which is "left", "right" or empty for both.
func (n Notation) Settings(side string) []sdk.Setting {
	var settings []sdk.Setting
	if n.accounting {
		settings = append(settings, sdk.Setting{Name: "accounting", Side: side})
	}
	if n.comma {
		settings = append(settings, sdk.Setting{Name: "decimal-comma", Side: side})
	}
	if n.thousands != 0 {
		value := strings.Replace(string(n.thousands), " ", "space", 1)
		settings = append(settings, sdk.Setting{Name: "thousands", Value: value, Side: side})
	}
	return settings
}

// Extends reports whether adding n's settings to those that selected stated would select n.
func (n Notation) Extends(stated Notation) bool {
	return (n.comma || !stated.comma) && (n.accounting || !stated.accounting) &&
		(stated.thousands == 0 || stated.thousands == n.thousands)
}

// Read returns the number in cell and any currency mark. Only accounting allows padding.
// It fails with decimal.ErrSyntax or decimal.ErrLimit.
func (n Notation) Read(cell []byte) (decimal.Decimal, Currency, error) {
	value, err := n.parseBare(cell)
	if err == decimal.ErrSyntax && n.accounting {
		return n.readAccounting(cell)
	}
	return value, 0, err
}

// Parse is Read without the currency.
func (n Notation) Parse(cell []byte) (decimal.Decimal, error) {
	value, _, err := n.Read(cell)
	return value, err
}

func (n Notation) parseBare(cell []byte) (decimal.Decimal, error) {
	if !n.comma {
		if value, err := decimal.Parse(cell); err != decimal.ErrSyntax || n.separator() == 0 {
			return value, err
		}
	}
	var buffer [48]byte
	return decimal.Parse(n.appendPlain(buffer[:0], cell))
}

// AppendCanonical is decimal.AppendCanonical in this notation, for numbers too vast to Read.
func (n Notation) AppendCanonical(dst, cell []byte) ([]byte, bool) {
	var buffer [48]byte
	return decimal.AppendCanonical(dst, n.appendPlain(buffer[:0], cell))
}

// appendPlain writes cell to the empty dst with a point and no separators. It returns nil if a mark
// is out of place.
func (n Notation) appendPlain(dst, cell []byte) []byte {
	if len(cell) > 0 && (cell[0] == '-' || cell[0] == '+') {
		dst, cell = append(dst, cell[0]), cell[1:]
	}
	dst, rest, ok := n.appendWhole(dst, cell)
	if !ok || n.comma && len(rest) > 0 && rest[0] == '.' {
		return nil
	}
	if n.comma && len(rest) > 0 && rest[0] == ',' {
		dst, rest = append(dst, '.'), rest[1:]
	}
	return append(dst, rest...)
}

// appendWhole copies the digits before the decimal mark. Groups must be of three, or of two
// before a last group of three, as in India.
func (n Notation) appendWhole(dst, cell []byte) (digits, rest []byte, ok bool) {
	first := text.CountDigits(cell)
	dst, rest = append(dst, cell[:first]...), cell[first:]
	middle, last, separator := 0, 0, n.separator()
	for len(rest) > 0 && separator != 0 {
		c, size := utf8.DecodeRune(rest)
		if plainSeparator(c) != separator {
			break
		}
		group := text.CountDigits(rest[size:])
		if group < 2 || group > 3 || middle != 0 && middle != last {
			return dst, rest, false
		}
		middle, last = last, group
		dst, rest = append(dst, rest[size:size+group]...), rest[size+group:]
	}
	if middle == 0 {
		middle = 3
	}
	return dst, rest, last == 0 || last == 3 && first > 0 && first <= middle && cell[0] != '0'
}
