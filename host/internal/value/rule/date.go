package rule

import (
	"bytes"
	"encoding/binary"
	"strings"
	"time"
)

// An instant is a point in time. A date is its midnight, and a time with no zone is in UTC.
type instant struct {
	seconds int64
	nanos   int
}

func (t instant) append(dst []byte) []byte {
	return binary.AppendUvarint(binary.AppendVarint(dst, t.seconds), uint64(t.nanos))
}

func (t instant) time() time.Time { return time.Unix(t.seconds, int64(t.nanos)).UTC() }

func (t instant) String() string {
	return strings.TrimSuffix(t.time().Format("2006-01-02T15:04:05.999999999"), "T00:00:00")
}

var (
	isoLayout  = layout{{field: year}, {literal: '-'}, {field: month}, {literal: '-'}, {field: day}, {field: clock}}
	monthNames = [...]string{
		"january", "february", "march", "april", "may", "june",
		"july", "august", "september", "october", "november", "december",
	}
	weekdayNames = [...]string{"sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"}
)

// readOrISO falls back on ISO 8601, so that a layout meant for one column does not turn another
// column's ISO dates into text on one side only.
func (l layout) readOrISO(cell []byte) (instant, bool) {
	if l != nil {
		if at, ok := l.read(cell); ok {
			return at, true
		}
	}
	return isoLayout.read(cell)
}

// read reports false for a cell that does not fit, or that names an impossible date.
func (l layout) read(cell []byte) (instant, bool) {
	d := dateReader{rest: cell}
	d.parts[month], d.parts[day] = 1, 1
	for i, s := range l {
		if s.field == literal {
			if !d.literal(s.literal) {
				return instant{}, false
			}
			continue
		}
		// Fields that touch, as in YYYYMMDD, can be told apart only by their widths.
		padded := i+1 < len(l) && l[i+1].field.isDigits() || i > 0 && l[i-1].field.isDigits()
		if !d.field(s.field, padded) {
			return instant{}, false
		}
		if s.field == second && !l[i:].has(fraction) && !d.optionalFraction() {
			return instant{}, false
		}
	}
	if len(d.rest) > 0 {
		return instant{}, false
	}
	return d.instant()
}

// A dateReader collects the parts of one cell. Each method consumes one and reports success.
type dateReader struct {
	rest []byte
	// parts holds seconds east of UTC for zone, and counts from 1 for weekday and meridiem.
	parts [clock]int
}

func (d *dateReader) skip(c byte) bool {
	if len(d.rest) == 0 || d.rest[0] != c {
		return false
	}
	d.rest = d.rest[1:]
	return true
}

// literal lets one space stand for several, as days padded with a space need.
func (d *dateReader) literal(c byte) bool {
	found := d.skip(c)
	if c == ' ' {
		d.rest = bytes.TrimLeft(d.rest, " ")
	}
	return found
}

func (d *dateReader) word(word string) bool {
	if !startsWithWord(d.rest, word) {
		return false
	}
	d.rest = d.rest[len(word):]
	return true
}

func (d *dateReader) digits(f field, least, most int) bool {
	n, value := 0, 0
	for ; n < most && n < len(d.rest) && isDigit(d.rest[n]); n++ {
		value = value*10 + int(d.rest[n]-'0')
	}
	d.parts[f], d.rest = value, d.rest[n:]
	return n >= least
}

func (d *dateReader) field(f field, padded bool) bool {
	switch f {
	case year:
		return d.digits(year, 4, 4)
	case shortYear:
		ok := d.digits(year, 2, 2)
		d.parts[year] = 1969 + (d.parts[year]+31)%100 // 69 to 99 are 19xx, as in POSIX
		return ok
	case yearDay:
		return d.digits(yearDay, 1, 3) && d.parts[yearDay] > 0
	case fraction:
		return d.fraction()
	case monthName:
		return d.name(month, monthNames[:])
	case weekday:
		return d.name(weekday, weekdayNames[:])
	case meridiem:
		return d.meridiem()
	case zone:
		return d.zone()
	case clock:
		return len(d.rest) == 0 || d.clock()
	}
	if padded {
		return d.digits(f, 2, 2)
	}
	return d.digits(f, 1, 2)
}

func (d *dateReader) name(f field, names []string) bool {
	if len(d.rest) == 0 || !isLetter(d.rest[0]) {
		return false
	}
	first := lowerASCII(d.rest[0])
	for i, name := range names {
		if name[0] == first && (d.word(name) || name == "september" && d.word("sept") || d.word(name[:3])) {
			d.parts[f] = i + 1
			return true
		}
	}
	return false
}

func (d *dateReader) fraction() bool {
	const nanoDigits = 9
	before := len(d.rest)
	ok := d.digits(fraction, 1, nanoDigits)
	for range nanoDigits - (before - len(d.rest)) {
		d.parts[fraction] *= 10
	}
	d.rest = bytes.TrimLeft(d.rest, "0")
	return ok
}

func (d *dateReader) optionalFraction() bool {
	if len(d.rest) > 1 && isDigit(d.rest[1]) && (d.skip('.') || d.skip(',')) {
		return d.fraction()
	}
	return true
}

func (d *dateReader) meridiem() bool {
	switch {
	case d.word("am"):
		d.parts[meridiem] = 1
	case d.word("pm"):
		d.parts[meridiem] = 2
	}
	return d.parts[meridiem] != 0
}

func (d *dateReader) zone() bool {
	if d.word("z") || d.word("utc") || d.word("gmt") {
		return true
	}
	sign := 1
	if d.skip('-') {
		sign = -1
	} else if !d.skip('+') {
		return false
	}
	if !d.digits(zone, 2, 2) {
		return false
	}
	hours, minutes := d.parts[zone], 0
	if d.skip(':') || countDigits(d.rest) > 0 {
		if !d.digits(zone, 2, 2) {
			return false
		}
		minutes = d.parts[zone]
	}
	d.parts[zone] = sign * (hours*60 + minutes) * 60
	return hours < 24 && minutes < 60
}

func (d *dateReader) clock() bool {
	if !d.literal(' ') && !d.word("t") {
		return false
	}
	if !d.digits(hour, 1, 2) || !d.skip(':') || !d.digits(minute, 2, 2) {
		return false
	}
	if d.skip(':') && (!d.digits(second, 2, 2) || !d.optionalFraction()) {
		return false
	}
	for _, suffix := range [...]field{meridiem, zone} {
		rest := d.rest
		if d.skip(' '); !d.field(suffix, false) {
			d.rest = rest
		}
	}
	return true
}

func (d *dateReader) instant() (instant, bool) {
	p := &d.parts
	if p[meridiem] != 0 {
		if p[hour] < 1 || p[hour] > 12 {
			return instant{}, false
		}
		p[hour] = p[hour]%12 + 12*(p[meridiem]-1)
	}
	if p[month] < 1 || p[month] > 12 || p[hour] > 23 || p[minute] > 59 || p[second] > 59 {
		return instant{}, false
	}
	// time.Date carries a surplus of days into the next month or year, which gives it away.
	t := time.Date(p[year], time.Month(p[month]), max(p[day], p[yearDay]), p[hour], p[minute], p[second], 0, time.UTC)
	possible := p[day] >= 1 && p[day] <= 28 || t.Day() == p[day]
	if p[yearDay] != 0 {
		possible = t.Year() == p[year]
	}
	if p[weekday] != 0 && int(t.Weekday()) != p[weekday]-1 {
		possible = false
	}
	return instant{t.Unix() - int64(p[zone]), p[fraction]}, possible
}
