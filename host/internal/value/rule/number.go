package rule

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/tieout/tieout/host/internal/value/decimal"
)

// A notation is one way to spell numbers. The zero value has a point and no separators.
type notation struct {
	comma     bool
	thousands rune
}

// commonNotations are those that a diagnosis tries, simplest first.
var commonNotations = [...]notation{
	{}, {false, ','}, {true, 0}, {true, '.'}, {false, ' '}, {true, ' '}, {false, '\''}, {false, '_'},
}

func newNotation(comma bool, thousands string) (notation, error) {
	if thousands == "" {
		return notation{comma: comma}, nil
	}
	if thousands == "space" {
		thousands = " "
	}
	c, size := utf8.DecodeRuneInString(thousands)
	switch c = plainSeparator(c); {
	case size != len(thousands) || !strings.ContainsRune(",. '_", c):
		return notation{}, fmt.Errorf("a thousands separator is one of , . ' _ or space, not %q", thousands)
	case c == ',' && comma:
		return notation{}, errors.New("a comma cannot be both the decimal mark and the thousands separator of one side")
	}
	return notation{comma: comma || c == '.', thousands: c}, nil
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

// options returns the flags that select n; prefix is "--", "--left-" or "--right-".
func (n notation) options(prefix string) []string {
	var words []string
	if n.comma {
		words = append(words, prefix+"decimal-comma")
	}
	switch n.thousands {
	case 0:
	case ' ':
		words = append(words, prefix+"thousands space")
	case '\'':
		words = append(words, prefix+`thousands "'"`)
	default:
		words = append(words, prefix+"thousands "+string(n.thousands))
	}
	return words
}

// extends reports whether adding n's flags to those that selected stated would select n.
func (n notation) extends(stated notation) bool {
	return (n.comma || !stated.comma) && (stated.thousands == 0 || stated.thousands == n.thousands)
}

func (n notation) parse(cell []byte) (decimal.Decimal, error) {
	if n == (notation{}) {
		return decimal.Parse(cell)
	}
	var buffer [48]byte
	return decimal.Parse(n.respell(buffer[:0], cell))
}

func (n notation) appendCanonical(dst, cell []byte) ([]byte, bool) {
	if n == (notation{}) {
		return decimal.AppendCanonical(dst, cell)
	}
	var buffer [48]byte
	return decimal.AppendCanonical(dst, n.respell(buffer[:0], cell))
}

// respell writes cell to the empty dst with a point and no separators. It returns nil if a mark
// is out of place.
func (n notation) respell(dst, cell []byte) []byte {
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
func (n notation) appendWhole(dst, cell []byte) (digits, rest []byte, ok bool) {
	first := countDigits(cell)
	dst, rest = append(dst, cell[:first]...), cell[first:]
	middle, last := 0, 0
	for len(rest) > 0 && n.thousands != 0 {
		c, size := utf8.DecodeRune(rest)
		if plainSeparator(c) != n.thousands {
			break
		}
		group := countDigits(rest[size:])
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

func countDigits(text []byte) int {
	n := 0
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	return n
}

// truth reads the numbers 1 and 0 as booleans.
func (n notation) truth(cell []byte) (value, ok bool) {
	number, err := n.parse(cell)
	value = number.Cmp(decimal.FromInt(1)) == 0
	return value, err == nil && (value || number.IsZero())
}

// Amount reads a cell that is to be summed. Blanks and null words are blank whatever the rule.
func (r *Rule) Amount(side int, cell []byte) (value decimal.Decimal, blank bool, err error) {
	cell = trim(cell)
	switch value, err = r.notations[side].parse(cell); {
	case err == nil:
		return value, false, nil
	case isNullWord(cell):
		return value, true, nil
	case err == decimal.ErrLimit:
		return value, false, tooLong(cell)
	}
	return value, false, r.notAnAmount(side, cell)
}

// DecimalMark returns what stands before the fraction in one side's numbers.
func (r *Rule) DecimalMark(side int) byte {
	if r.notations[side].comma {
		return ','
	}
	return '.'
}

func (r *Rule) notAnAmount(side int, cell []byte) error {
	var fixes []string
	var values []decimal.Decimal
	for _, n := range commonNotations {
		value, err := n.parse(cell)
		if err != nil || !n.extends(r.notations[side]) || len(values) > 0 && values[0].Cmp(value) == 0 || len(values) > 1 {
			continue
		}
		values = append(values, value)
		fixes = append(fixes, fmt.Sprintf("; %s reads it as %s", strings.Join(n.options(sidePrefixes[side]), " "), value))
	}
	return fmt.Errorf("%s is not a number%s", quote(cell), strings.Join(fixes, ""))
}
