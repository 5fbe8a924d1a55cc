package notation

import (
	"bytes"
	"slices"

	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/host/internal/value/text"
)

// Common holds the notations to try on a cell, simplest first.
var Common = [...]Notation{
	{}, {thousands: ','}, {comma: true}, {comma: true, thousands: '.'},
	{thousands: ' '}, {comma: true, thousands: ' '}, {thousands: '\''}, {thousands: '_'},
	FirstAccounting: {accounting: true}, {accounting: true, comma: true},
	{accounting: true, thousands: ' '}, {accounting: true, comma: true, thousands: ' '}, {accounting: true, thousands: '\''},
}

// FirstAccounting is where the notations of accounting start in Common.
const FirstAccounting = 8

// Fitting returns the notations that read every cell that is not null, simplest first, leaving out
// those that give the same values as an earlier one.
func Fitting(cells []string) []Notation {
	var fitting []Notation
	var seen [][]decimal.Decimal
	for _, n := range Common {
		values, ok := n.readAll(cells)
		if ok && !slices.ContainsFunc(seen, func(earlier []decimal.Decimal) bool {
			return slices.CompareFunc(earlier, values, decimal.Decimal.Cmp) == 0
		}) {
			fitting, seen = append(fitting, n), append(seen, values)
		}
	}
	return fitting
}

func (n Notation) readAll(cells []string) (values []decimal.Decimal, ok bool) {
	for _, cell := range cells {
		if cell := text.Trim([]byte(cell)); !text.IsNull(cell) {
			value, err := n.Parse(cell)
			if err != nil {
				return nil, false
			}
			values = append(values, value)
		}
	}
	return values, true
}

// GroupedByPoints returns an amount such as 1.200, if the points of all amounts may group thousands
// and something says that they do: whole amounts that lack the .000 of a fixed scale beside a
// fraction that kept its last zero, or a decimal comma among the other cells of the same rows.
func GroupedByPoints(amounts, others [][]byte) (example []byte) {
	points := Notation{comma: true, thousands: '.'}
	var whole, keptZero bool
	for _, cell := range amounts {
		cell = text.Trim(cell)
		switch _, err := points.Parse(cell); {
		case text.IsNull(cell):
		case err != nil:
			return nil
		case bytes.IndexByte(cell, '.') >= 0:
			if last := cell[len(cell)-1]; example == nil || last == '0' && !keptZero {
				example, keptZero = cell, last == '0'
			}
		case text.CountDigits(bytes.TrimLeft(cell, "+-")) > 3:
			return nil
		default:
			whole = whole || string(cell) != "0"
		}
	}
	if whole && keptZero || slices.ContainsFunc(others, func(cell []byte) bool {
		_, asComma := points.Parse(cell)
		_, asPoint := Notation{thousands: ','}.Parse(cell)
		return asComma == nil && asPoint != nil && bytes.IndexByte(cell, ',') >= 0
	}) {
		return example
	}
	return nil
}

// IsAbbreviated reports whether cell has the form 7.30128E+16, in which a spreadsheet saves a
// number of LongDigits or more.
func IsAbbreviated(cell []byte) bool {
	n := len(cell)
	if n < len("1E+11") || cell[n-3] != '+' || cell[n-4]|0x20 != 'e' || string(cell[n-2:]) < "11" {
		return false
	}
	_, err := decimal.Parse(cell)
	return err == nil
}

// LongDigits is the length from which a spreadsheet abbreviates a whole number.
const LongDigits = 12
