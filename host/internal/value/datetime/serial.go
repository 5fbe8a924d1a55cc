package datetime

import (
	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/host/internal/value/text"
)

// serialOf1970 is a spreadsheet's number for 1 January 1970.
const serialOf1970 = 25569

// MayBeSerial reports whether cell starts as the serial numbers of 1927 to 2173 do. No others are
// read, so that small numbers stay numbers.
func MayBeSerial(cell []byte) bool {
	const digits = 5
	return len(cell) >= digits && cell[0] != '0' && text.CountDigits(cell) == digits
}

// readSerial rounds a time to the millisecond, which is all that a spreadsheet keeps.
func readSerial(cell []byte) (Time, bool) {
	var buffer [32]byte
	if !MayBeSerial(cell) || len(cell) > len(buffer) {
		return Time{}, false
	}
	number := append(buffer[:0], cell...)
	if len(number) > 5 && number[5] == ',' {
		number[5] = '.'
	}
	days, err := decimal.Parse(number)
	if err != nil || days.Scale() != max(len(number)-6, 0) {
		return Time{}, false
	}
	millis, _ := days.Mul(decimal.FromInt(secondsPerDay * 1000)).Round(0).Int64()
	t := Time{wall: millis/1000 - serialOf1970*secondsPerDay, nanos: int32(millis % 1000 * 1e6)}
	if t.clock() != 0 || t.nanos != 0 {
		t.Kind = Timestamp
	}
	return t, true
}
