package datetime

import (
	"bytes"

	"github.com/tieout/tieout/host/internal/value/text"
)

// A reader collects the parts of one cell. Each method consumes one and reports success.
type reader struct {
	rest []byte
	// parts holds seconds east of UTC for zone, and counts from 1 for weekday and meridiem.
	parts [clock]int
	// timed and zoned say that the cell has an hour, and a zone.
	timed, zoned bool
}

func (r *reader) skip(c byte) bool {
	if len(r.rest) == 0 || r.rest[0] != c {
		return false
	}
	r.rest = r.rest[1:]
	return true
}

// literal lets one space stand for several, as days padded with a space need.
func (r *reader) literal(c byte) bool {
	found := r.skip(c)
	if c == ' ' {
		r.rest = bytes.TrimLeft(r.rest, " ")
	}
	return found
}

func (r *reader) word(word string) bool {
	if !text.StartsWith(r.rest, word) {
		return false
	}
	r.rest = r.rest[len(word):]
	return true
}

func (r *reader) digits(f field, least, most int) bool {
	n, value := 0, 0
	for ; n < most && n < len(r.rest) && text.IsDigit(r.rest[n]); n++ {
		value = value*10 + int(r.rest[n]-'0')
	}
	r.parts[f], r.rest = value, r.rest[n:]
	return n >= least
}

func (r *reader) field(f field, padded bool) bool {
	switch f {
	case year:
		return r.digits(year, 4, 4)
	case shortYear:
		ok := r.digits(year, 2, 2)
		r.parts[year] = 1969 + (r.parts[year]+31)%100 // 69 to 99 are 19xx, as in POSIX
		return ok
	case yearDay:
		return r.digits(yearDay, 1, 3) && r.parts[yearDay] > 0
	case fraction:
		return r.fraction()
	case monthName:
		return r.name(month, monthNames[:])
	case weekday:
		return r.name(weekday, weekdayNames[:])
	case meridiem:
		return r.meridiem()
	case zone:
		r.zoned = r.zone()
		return r.zoned
	case clock:
		return len(r.rest) == 0 || (r.literal(' ') || r.word("t")) && r.clock()
	case hour:
		r.timed = true
	}
	if padded {
		return r.digits(f, 2, 2)
	}
	return r.digits(f, 1, 2)
}

func (r *reader) name(f field, names []string) bool {
	if len(r.rest) == 0 || !text.IsLetter(r.rest[0]) {
		return false
	}
	first := r.rest[0] | 0x20
	for i, name := range names {
		if name[0] == first && (r.word(name) || name == "september" && r.word("sept") || r.word(name[:3])) {
			r.parts[f] = i + 1
			return true
		}
	}
	return false
}

func (r *reader) fraction() bool {
	before := len(r.rest)
	ok := r.digits(fraction, 1, nanoDigits)
	for range nanoDigits - (before - len(r.rest)) {
		r.parts[fraction] *= 10
	}
	r.rest = bytes.TrimLeft(r.rest, "0")
	return ok
}

func (r *reader) optionalFraction() bool {
	if len(r.rest) > 1 && text.IsDigit(r.rest[1]) && (r.skip('.') || r.skip(',')) {
		return r.fraction()
	}
	return true
}

func (r *reader) meridiem() bool {
	switch {
	case r.word("am"):
		r.parts[meridiem] = 1
	case r.word("pm"):
		r.parts[meridiem] = 2
	}
	return r.parts[meridiem] != 0
}

func (r *reader) zone() bool {
	if r.word("z") || r.word("utc") || r.word("gmt") {
		return true
	}
	sign := 1
	if r.skip('-') {
		sign = -1
	} else if !r.skip('+') {
		return false
	}
	if !r.digits(zone, 2, 2) {
		return false
	}
	hours, minutes := r.parts[zone], 0
	if r.skip(':') || text.CountDigits(r.rest) > 0 {
		if !r.digits(zone, 2, 2) {
			return false
		}
		minutes = r.parts[zone]
	}
	r.parts[zone] = sign * (hours*60 + minutes) * 60
	return hours < 24 && minutes < 60
}

func (r *reader) clock() bool {
	if !r.paddedClock() && !r.looseClock() {
		return false
	}
	if len(r.rest) == 0 {
		return true
	}
	for _, suffix := range [...]field{meridiem, zone} {
		rest := r.rest
		if r.skip(' '); !r.field(suffix, false) {
			r.rest = rest
		}
	}
	return true
}

func (r *reader) looseClock() bool {
	return r.field(hour, false) && r.skip(':') && r.digits(minute, 2, 2) &&
		(!r.skip(':') || r.digits(second, 2, 2) && r.optionalFraction())
}

// paddedClock is the short way through the commonest end, hh:mm:ss.
func (r *reader) paddedClock() bool {
	c := r.rest
	if len(c) != 8 || c[2] != ':' || c[5] != ':' || max(c[0]-'0', c[1]-'0', c[3]-'0', c[4]-'0', c[6]-'0', c[7]-'0') > 9 {
		return false
	}
	r.parts[hour], r.parts[minute], r.parts[second], r.timed, r.rest = twoDigits(c), twoDigits(c[3:]), twoDigits(c[6:]), true, nil
	return true
}

func twoDigits(c []byte) int { return int(c[0]-'0')*10 + int(c[1]-'0') }

// paddedDate is the short way through the commonest start, YYYY-MM-DD.
func (r *reader) paddedDate() bool {
	c := r.rest
	if len(c) < 10 || c[4] != '-' || c[7] != '-' {
		return false
	}
	r.parts[year], r.parts[month], r.parts[day], r.rest = twoDigits(c)*100+twoDigits(c[2:]), twoDigits(c[5:]), twoDigits(c[8:]), c[10:]
	return max(c[0]-'0', c[1]-'0', c[2]-'0', c[3]-'0', c[5]-'0', c[6]-'0', c[8]-'0', c[9]-'0') <= 9
}
