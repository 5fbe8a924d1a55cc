// Package datetime reads, compares and writes dates, timestamps and times of day.
package datetime

import (
	"cmp"
	"strings"
	"time"
)

// A Kind says which parts a Time has.
type Kind uint8

// The kinds of Time.
const (
	Date Kind = iota
	Timestamp
	TimeOfDay
)

const secondsPerDay = 24 * 60 * 60

// A Time is a date, a timestamp or a time of day as it was written. A date stands for its
// midnight, and a time with no zone is in UTC.
type Time struct {
	wall   int64 // seconds from 1970 on the clock on the wall
	nanos  int32
	offset int32 // seconds east of UTC
	Kind   Kind
	// Zoned is set if the cell or its side gave the time a zone.
	Zoned bool
}

// FromDays returns the date that is n days after 1 January 1970.
func FromDays(n int64) Time { return Time{wall: n * secondsPerDay} }

// NewDate returns a day of the calendar.
func NewDate(year int, month time.Month, day int) Time {
	return FromDays(civilDays(year, int(month), day))
}

// Days counts from 1 January 1970 to the day as written.
func (t Time) Days() int64 { return (t.wall - t.clock()) / secondsPerDay }

func (t Time) clock() int64 { return (t.wall%secondsPerDay + secondsPerDay) % secondsPerDay }

// Date returns the day as written.
func (t Time) Date() Time { return FromDays(t.Days()) }

// Timestamp returns a date as its midnight, and anything else as it is.
func (t Time) Timestamp() Time {
	t.Kind = max(t.Kind, Timestamp)
	return t
}

// AddDays reports false for a result outside the years 1 to 9999.
func (t Time) AddDays(n int64) (later Time, ok bool) {
	const first, last = -719162, 2932896
	days := t.Days()
	t.wall += n * secondsPerDay
	return t, n >= first-days && n <= last-days
}

// UTC returns the same instant as a clock in UTC shows it. A date stays the day that it is.
func (t Time) UTC() Time {
	if t.Kind != Date {
		t.wall -= int64(t.offset)
	}
	if t.offset = 0; t.Kind == TimeOfDay {
		t.wall = t.clock()
	}
	return t
}

// Comparable reports whether both or neither are times of day.
func (t Time) Comparable(u Time) bool { return t.Kind == TimeOfDay == (u.Kind == TimeOfDay) }

func (t Time) secondsAfter(u Time) int64 {
	if t.Kind == u.Kind && t.Kind != Timestamp {
		return t.UTC().wall - u.UTC().wall
	}
	return t.wall - int64(t.offset) - (u.wall - int64(u.offset))
}

// Compare orders instants, and two dates as days. It returns -1, 0 or 1.
func (t Time) Compare(u Time) int {
	return cmp.Or(cmp.Compare(t.secondsAfter(u), 0), cmp.Compare(t.nanos, u.nanos))
}

// Equal reports whether t and u are comparable and the same.
func (t Time) Equal(u Time) bool { return t.Comparable(u) && t.Compare(u) == 0 }

// Sub returns t - u, or more than MaxSpan if they are further apart.
func (t Time) Sub(u Time) time.Duration {
	const limit = int64(MaxSpan/time.Second) + 2
	return time.Duration(min(max(t.secondsAfter(u), -limit), limit))*time.Second + time.Duration(t.nanos-u.nanos)
}

// Nanosecond returns the fraction of the second.
func (t Time) Nanosecond() int { return int(t.nanos) }

// Civil returns the date and time as written.
func (t Time) Civil() time.Time { return time.Unix(t.wall, int64(t.nanos)).UTC() }

// Append appends the one spelling of t's type, in which a time that has a zone is in UTC.
func (t Time) Append(dst []byte) []byte {
	if t = t.UTC(); t.Kind != TimeOfDay {
		year, month, day := t.Civil().Date()
		dst = appendPadded(dst, year, 4)
		dst = appendPadded(append(dst, '-'), int(month), 2)
		if dst = appendPadded(append(dst, '-'), day, 2); t.Kind == Date {
			return dst
		}
		dst = append(dst, ' ')
	}
	seconds := int(t.clock())
	dst = appendPadded(dst, seconds/3600, 2)
	dst = appendPadded(append(dst, ':'), seconds/60%60, 2)
	dst = appendPadded(append(dst, ':'), seconds%60, 2)
	if t.nanos != 0 {
		for dst = appendPadded(append(dst, '.'), int(t.nanos), nanoDigits); dst[len(dst)-1] == '0'; {
			dst = dst[:len(dst)-1]
		}
	}
	if t.Zoned {
		dst = append(dst, "+00"...)
	}
	return dst
}

// String returns the instant in ISO 8601 and UTC, with no time if it is midnight.
func (t Time) String() string {
	t.Zoned = false
	return strings.TrimSuffix(strings.Replace(string(t.Append(nil)), " ", "T", 1), "T00:00:00")
}

// civilDays counts from 1970 to a day of the proleptic Gregorian calendar, in a year from 0.
func civilDays(year, month, day int) int64 {
	// Years start in March, so that the leap day is last, and 400 years early, so that none is negative.
	const daysTo1970 = 719468 + 146097
	y, m := uint(year+400), uint(month)
	if m <= 2 {
		y, m = y-1, m+12
	}
	return int64(365*y+y/4-y/100+y/400+(153*(m-3)+2)/5) + int64(day) - 1 - daysTo1970
}

func isDate(year, month, day int) bool {
	return 1 <= month && month <= 12 && 1 <= day &&
		(day <= 28 || civilDays(year, month, day) < civilDays(year, month+1, 1))
}
