package main

import (
	"cmp"
	"math"
	"strings"
	"time"

	"github.com/tieout/tieout/plugins/internal/canonical"
)

const (
	millisPerDay = 86_400_000
	// The serial numbers of 1970-01-01 in the two date systems, and of the day after 9999-12-31.
	unixEpoch1900, unixEpoch1904, endOfDates = 25569, 24107, 2958466
	// The 1900 system counts a day that never was.
	falseLeapDay = 60
)

// appendSerial appends a serial number as the date or time that its format shows. A format that hides the
// time or the date does not drop it. Times are rounded to the millisecond, as in Excel.
func appendSerial(dst []byte, x float64, kind numberKind, date1904 bool) []byte {
	if !(math.Abs(x) < endOfDates) {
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
	return appendClock(dst, millis-serial*millisPerDay, kind)
}

// appendClock appends the time of day to a date.
func appendClock(dst []byte, millis int64, kind numberKind) []byte {
	if millis == 0 && kind == hasDate {
		return dst
	}
	return canonical.Time(append(dst, ' '), millis/1000, millis%1000*1e6)
}

// appendISO appends a cell that holds ISO 8601 text, just as if it held the serial number.
func appendISO(dst []byte, text string, kind numberKind, date1904 bool) []byte {
	local := strings.Replace(strings.Replace(strings.TrimSuffix(text, "Z"), " ", "T", 1), ",", ".", 1)
	if span, ok := parseTimeOfDay(local); ok {
		return appendSerial(dst, span.Hours()/24, cmp.Or(kind&elapsed, hasTime), date1904)
	}
	for _, layout := range []string{"2006-01-02T15:04:05", time.DateOnly, "2006-01-02T15:04", "2006-01-02T15", time.RFC3339} {
		t, err := time.Parse(layout, local)
		if err != nil {
			continue
		}
		t = t.UTC().Round(time.Millisecond)
		if layout == time.RFC3339 {
			return append(canonical.Timestamp(dst, t.Unix(), int64(t.Nanosecond())), "+00"...)
		}
		if kind == 0 && layout == time.DateOnly {
			kind = hasDate
		}
		day := t.Truncate(24 * time.Hour)
		days, millis := day.Unix()/86400, t.Sub(day).Milliseconds()
		serial := days + unixEpoch1900
		if date1904 {
			serial = days + unixEpoch1904
		}
		if kind == elapsed || kind == hasTime && (t.Year() < 1900 || serial == 0) {
			if kind == hasTime {
				serial = 0
			}
			return appendSerial(dst, float64(serial)+float64(millis)/millisPerDay, kind, date1904)
		}
		return appendClock(canonical.Date(dst, days), millis, kind)
	}
	return append(dst, text...)
}

// parseTimeOfDay reads a time without a date, or a duration such as PT1H30M.
func parseTimeOfDay(text string) (time.Duration, bool) {
	if duration, found := strings.CutPrefix(text, "PT"); found {
		span, err := time.ParseDuration(strings.ToLower(duration))
		return span, err == nil
	}
	for _, layout := range []string{time.TimeOnly, "15:04"} {
		if t, err := time.Parse(layout, strings.TrimPrefix(text, "T")); err == nil {
			return t.Sub(t.Truncate(24 * time.Hour)), true
		}
	}
	return 0, false
}
