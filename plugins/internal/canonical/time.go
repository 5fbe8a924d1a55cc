package canonical

import (
	"bytes"

	"github.com/tieout/tieout/sdk"
)

const (
	// UTC follows a time that has a zone, which is always converted to UTC.
	UTC = "+00"
	// Infinity, with or without a minus, is the date or timestamp beyond all others.
	Infinity = "infinity"

	secondsPerDay = 86400
)

// Date appends a count of days since 1970-01-01.
func Date(dst []byte, days int64) []byte { return sdk.AppendDate(dst, days) }

// Year appends a year in at least four digits. The year before 1 is 0, as in ISO 8601.
func Year(dst []byte, year int) []byte {
	if year < 0 {
		dst, year = append(dst, '-'), -year
	}
	return twoDigits(atLeastTwoDigits(dst, int64(year/100)), int64(year%100))
}

// Time appends a time of day or a duration. A fraction of a second has no trailing zeros.
func Time(dst []byte, seconds, nanos int64) []byte {
	if seconds < 0 || nanos < 0 {
		dst, seconds, nanos = append(dst, '-'), -seconds, -nanos
	}
	dst = atLeastTwoDigits(dst, seconds/3600)
	dst = twoDigits(append(dst, ':'), seconds/60%60)
	dst = twoDigits(append(dst, ':'), seconds%60)
	if nanos == 0 {
		return dst
	}
	// The leading 1 keeps the fraction's zeros, and the point takes its place.
	point := len(dst)
	dst = Int(dst, 1e9+nanos)
	dst[point] = '.'
	return bytes.TrimRight(dst, "0")
}

// Timestamp appends a moment counted from 1970-01-01 00:00:00. Either part may be negative.
func Timestamp(dst []byte, seconds, nanos int64) []byte {
	carry, nanos := floorDivide(nanos, 1e9)
	days, seconds := floorDivide(seconds+carry, secondsPerDay)
	return Time(append(Date(dst, days), ' '), seconds, nanos)
}

func twoDigits(dst []byte, n int64) []byte { return append(dst, byte('0'+n/10), byte('0'+n%10)) }

func atLeastTwoDigits(dst []byte, n int64) []byte {
	if n > 99 {
		return Int(dst, n)
	}
	return twoDigits(dst, n)
}

func floorDivide(n, by int64) (quotient, remainder int64) {
	if n%by < 0 {
		return n/by - 1, n%by + by
	}
	return n / by, n % by
}
