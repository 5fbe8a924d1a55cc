package rule

import (
	"encoding/binary"
	"unicode/utf8"

	"github.com/tieout/tieout/host/internal/value/datetime"
	"github.com/tieout/tieout/host/internal/value/notation"
	"github.com/tieout/tieout/host/internal/value/text"
)

// AppendLooseKey appends a form shared by cells that differ only in spelling. Dates that swap day
// and month share one too, since a cell alone does not say which comes first; a KeyDiagnosis tells
// them apart.
func AppendLooseKey(dst, cell []byte) []byte {
	cell = text.Trim(cell)
	if len(cell) > 0 && !text.IsDigit(cell[0]) {
		if cell = text.Trim(text.Unguard(cell)); isAnyNull(cell) {
			return dst
		}
		if value, ok := text.Truth(cell); ok && value {
			return append(dst, '1')
		} else if ok {
			return append(dst, '0')
		}
	}
	if len(cell) == 0 {
		return dst
	}
	if text.CountDigits(cell) == len(cell) {
		for len(cell) > 1 && cell[0] == '0' {
			cell = cell[1:]
		}
		return loosenNumber(append(dst, cell...), len(dst))
	}
	if places, ok := plainPlaces(cell); ok && places > 0 {
		for ; places >= 0 && (cell[len(cell)-1] == '0' || places == 0); places-- {
			cell = cell[:len(cell)-1]
		}
		return loosenNumber(append(dst, cell...), len(dst))
	}
	if datetime.MayFit(cell) {
		if t, ok := readAnyLayout(cell); ok {
			return appendLooseTime(dst, t)
		}
	}
	if mayBeNumber(cell) {
		for _, i := range [...]int{0, 1, 2, 3, 4, 5, 6, notation.FirstAccounting, notation.FirstAccounting + 1} {
			if value, err := notation.Common[i].Parse(cell); err == nil {
				return loosenNumber(value.Trim().AppendString(dst), len(dst))
			}
		}
	}
	return text.AppendLoose(dst, cell)
}

// mayBeNumber rules out codes such as 12-345 and 7F3A, and numbers with the letters of a currency.
func mayBeNumber(cell []byte) bool {
	digits := false
	for i, c := range cell {
		switch {
		case text.IsDigit(c):
			digits = true
		case c|0x20 == 'e' && digits, c >= utf8.RuneSelf:
		case c == '-' && digits && i < len(cell)-1 && cell[i-1]|0x20 != 'e', c > '9' && c != '_', c == '/':
			return false
		}
	}
	return digits
}

func readAnyLayout(cell []byte) (datetime.Time, bool) {
	t, ok := datetime.ParseISO(cell)
	for i := 1; !ok && i < datetime.NumCommon; i++ {
		t, ok = datetime.Common()[i].ReadStrictly(cell)
	}
	return t, ok
}

// loosenNumber rewrites the plain number at dst[start:] if it is also a date: 20240301, or a serial
// number of the years 1990 to 2039.
func loosenNumber(dst []byte, start int) []byte {
	number := dst[start:]
	const firstSerial, lastSerial = "32874", "51135"
	var layout *datetime.Layout
	switch {
	case len(number) == len(firstSerial) && firstSerial <= string(number) && string(number) <= lastSerial:
		layout = &datetime.Common()[datetime.NumCommon-1]
	case len(number) == len("20240301") && datetime.MayFit(number):
		layout = &datetime.Common()[datetime.CommonCompact]
	default:
		return dst
	}
	if t, ok := layout.ReadStrictly(number); ok {
		return appendLooseTime(dst[:start], t)
	}
	return dst
}

func appendLooseTime(dst []byte, t datetime.Time) []byte {
	t = t.UTC()
	year, month, day := t.Civil().Date()
	dst = append(dst, 0, byte(year>>8), byte(year), byte(min(int(month), day)), byte(max(int(month), day)))
	return binary.AppendVarint(dst, int64(t.Sub(t.Date())))
}
