package rule

import (
	"bytes"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/datetime"
	"github.com/tieout/tieout/host/internal/value/text"
)

// plainlyDiffer recognises at a glance the commonest pairs that have no diagnosis: other words,
// and other digits in an amount, a code or a date. Looking for every kind in them would take
// longer than all else that is done for a changed cell.
func (r *Rule) plainlyDiffer(a, b []byte) bool {
	if len(a) == 0 || len(b) == 0 || r.on.has(dates|nullTexts) || r.IsNull(b) {
		return false
	}
	if text.IsLetter(a[0]) && text.IsLetter(b[0]) {
		if a[0]|0x20 == b[0]|0x20 {
			return sameShape(a, b) && !datetime.MayFit(a) && !r.sides[job.Left].notation.Accounting()
		}
		_, leftWord := text.Truth(text.Trim(a))
		_, rightWord := text.Truth(text.Trim(b))
		return (!leftWord || !rightWord) && !datetime.MayFit(a)
	}
	if isBareISO(a) {
		return sameShape(a, b)
	}
	places, ok := plainPlaces(a)
	if other, otherOK := plainPlaces(b); !ok || !otherOK || places != other {
		return false
	}
	// Three places may be a group of thousands, and a whole number may be a date or have been cut.
	return len(a) == len(b) || places != 0 && places != 3 ||
		places == 0 && !bytes.HasPrefix(a, b) && !bytes.HasPrefix(b, a) && !mayBeDates(a, b)
}

// sameShape reports whether two cells differ only in which digits they have.
func sameShape(a, b []byte) bool {
	if len(a) != len(b) {
		return false
	}
	for i, c := range a {
		if c != b[i] && (!text.IsDigit(c) || !text.IsDigit(b[i])) {
			return false
		}
	}
	return true
}

// plainPlaces counts the places of a short number that has one spelling at its scale.
func plainPlaces(cell []byte) (places int, ok bool) {
	digits := bytes.TrimPrefix(cell, []byte("-"))
	whole := text.CountDigits(digits)
	if whole == 0 || len(cell) > floatDigits || digits[0] == '0' && (whole > 1 || len(digits) < len(cell)) {
		return 0, false
	}
	if whole == len(digits) {
		return 0, true
	}
	places = text.CountDigits(digits[whole+1:])
	return places, digits[whole] == '.' && places > 0 && whole+1+places == len(digits)
}

// isBareTimestamp reports whether a cell has the shape of 2024-01-02 03:04:05.
func isBareTimestamp(cell []byte) bool {
	return len(cell) == 19 && isBareISO(cell[:10]) && cell[13] == ':' && cell[16] == ':'
}
