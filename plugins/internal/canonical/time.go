package canonical

import "time"

const (
	// UTC follows a time that has a zone, which is always converted to UTC.
	UTC = "+00"
	// Infinity, with or without a minus, is the date or timestamp beyond all others.
	Infinity = "infinity"

	secondsPerDay = 86400
)

// Date spells a count of days since 1970-01-01.
func Date(dst []byte, days int64) []byte {
	year, month, day := time.Unix(days*secondsPerDay, 0).UTC().Date()
	digits := eightDigits(uint64(month)*100+uint64(day)) | zeroChars
	return appendWord(Year(dst, year), '-'|digits>>32&0xffff<<8|'-'<<24|digits>>48<<32, 6)
}

// Year spells a year in at least four digits. The year before 1 is 0, as in ISO 8601.
func Year(dst []byte, year int) []byte {
	dst, magnitude := sign(dst, int64(year))
	if magnitude > 9999 {
		return Uint(dst, magnitude)
	}
	return appendWord(dst, (eightDigits(magnitude)|zeroChars)>>32, 4)
}

// Time spells a time of day or a duration. A fraction of a second has no trailing zeros.
func Time(dst []byte, seconds, nanos int64) []byte {
	if seconds < 0 || nanos < 0 {
		dst, seconds, nanos = append(dst, '-'), -seconds, -nanos
	}
	hours := uint64(seconds / 3600)
	if hours > 99 {
		dst = Uint(dst, hours/100)
	}
	digits := eightDigits(hours%100*10000+uint64(seconds/60%60*100+seconds%60)) | zeroChars
	dst = appendWord(dst, digits>>16&0xffff|':'<<16|digits>>32&0xffff<<24|':'<<40|digits>>48<<48, 8)
	if nanos == 0 {
		return dst
	}
	dst = append(dst, '.', byte('0'+nanos/e8))
	return trimFraction(appendWord(dst, eightDigits(uint64(nanos%e8))|zeroChars, 8))
}

// Timestamp spells a moment counted from 1970-01-01 00:00:00. Either part may be negative.
func Timestamp(dst []byte, seconds, nanos int64) []byte {
	carry, nanos := floorDivide(nanos, 1e9)
	days, seconds := floorDivide(seconds+carry, secondsPerDay)
	return Time(append(Date(dst, days), ' '), seconds, nanos)
}

func floorDivide(n, by int64) (quotient, remainder int64) {
	if n%by < 0 {
		return n/by - 1, n%by + by
	}
	return n / by, n % by
}
