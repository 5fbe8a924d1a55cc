package main

import (
	"math"
	"strings"
	"time"

	"github.com/xuri/nfp"

	"github.com/tieout/tieout/plugins/internal/canonical"
)

// A numberKind says what a cell's format makes of its number. Zero is a plain number.
type numberKind uint8

const (
	hasDate numberKind = 1 << iota
	hasTime
	elapsed
)

// builtInKind knows the formats that a workbook need not spell out. Those from 27 to 36 and from
// 50 on are East Asian and Thai.
func builtInKind(id int) numberKind {
	between := func(low, high int) bool { return low <= id && id <= high }
	switch {
	case id == 22 || id == 77:
		return hasDate | hasTime
	case id == 46 || id == 79:
		return elapsed
	case between(18, 21), between(32, 35), between(45, 47), between(75, 80):
		return hasTime
	case between(14, 17), between(27, 36), between(50, 58), between(71, 81):
		return hasDate
	}
	return 0
}

// customKind goes by the first section of a format, which is the one for positive numbers.
func customKind(code string) (kind numberKind) {
	const maxCodeBytes = 1024 // Excel allows 255 characters
	parser := nfp.NumberFormatParser()
	sections := parser.Parse(code[:min(len(code), maxCodeBytes)])
	if len(sections) == 0 {
		return 0
	}
	monthsOrMinutes := false
	for _, token := range sections[0].Items {
		letters := strings.ToLower(token.TValue)
		switch {
		case token.TType == nfp.TokenTypeElapsedDateTimes:
			return elapsed
		case token.TType != nfp.TokenTypeDateTimes:
		case strings.ContainsAny(letters, "hs/"):
			kind |= hasTime
		case letters == "m" || letters == "mm":
			monthsOrMinutes = true
		case strings.ContainsAny(letters, "ymde"):
			kind |= hasDate
		}
	}
	if kind == 0 && monthsOrMinutes {
		return hasDate
	}
	return kind
}

const (
	millisPerDay = 86_400_000
	// The serial numbers of 1970-01-01 in the two date systems, and of the day after 9999-12-31.
	unixEpoch1900, unixEpoch1904, endOfDates = 25569, 24107, 2958466
	// The 1900 system counts a day that never was.
	falseLeapDay = 60
)

// spellNumber spells a number as the date or time that its format shows. A format that hides the
// time or the date does not drop it. Times are rounded to the millisecond, as in Excel.
func spellNumber(dst []byte, x float64, kind numberKind, date1904 bool) []byte {
	if kind == 0 || !(math.Abs(x) < endOfDates) {
		return canonical.Float(dst, x, 64)
	}
	millis := int64(math.Round(x * millisPerDay))
	if kind == elapsed || kind == hasTime && millis <= millisPerDay {
		return canonical.Time(dst, millis/1000, millis%1000*1e6)
	}
	serial := int64(math.Floor(float64(millis) / millisPerDay))
	switch {
	case date1904:
		dst = canonical.Date(dst, serial-unixEpoch1904)
	case serial == falseLeapDay:
		dst = append(dst, "1900-02-29"...)
	case serial > 0 && serial < falseLeapDay:
		dst = canonical.Date(dst, serial+1-unixEpoch1900)
	default:
		dst = canonical.Date(dst, serial-unixEpoch1900)
	}
	if millis -= serial * millisPerDay; millis == 0 && kind == hasDate {
		return dst
	}
	return canonical.Time(append(dst, ' '), millis/1000, millis%1000*1e6)
}

// spellISO spells a cell that holds an ISO 8601 date or time instead of a serial number.
func spellISO(dst []byte, text string, kind numberKind) []byte {
	text = strings.TrimSuffix(text, "Z")
	if t, err := time.Parse(time.TimeOnly, strings.TrimPrefix(text, "T")); err == nil {
		return canonical.Time(dst, int64(t.Hour()*3600+t.Minute()*60+t.Second()), int64(t.Nanosecond()))
	}
	t, err := time.Parse("2006-01-02T15:04:05", text)
	if err != nil {
		return append(dst, text...)
	}
	if kind == hasDate && t.Equal(t.Truncate(24*time.Hour)) {
		return canonical.Date(dst, t.Unix()/86400)
	}
	return canonical.Timestamp(dst, t.Unix(), int64(t.Nanosecond()))
}
