package datetime

import (
	"github.com/tieout/tieout/host/internal/value/text"
)

const nanoDigits = 9

var (
	isoSteps   = steps{{field: year}, {literal: '-'}, {field: month}, {literal: '-'}, {field: day}, {field: clock}}
	monthNames = [...]string{
		"january", "february", "march", "april", "may", "june",
		"july", "august", "september", "october", "november", "december",
	}
	weekdayNames = [...]string{"sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"}
)

// Read falls back on ISO 8601, so that a layout meant for one column does not turn another
// column's ISO dates into text on one side only.
func (l *Layout) Read(cell []byte) (Time, bool) {
	if t, ok := l.ReadStrictly(cell); ok {
		return t, true
	}
	return ParseISO(cell)
}

// ReadStrictly reports false for a cell that does not fit the layout itself, or that names an
// impossible date.
func (l *Layout) ReadStrictly(cell []byte) (Time, bool) {
	switch {
	case l.steps != nil:
		return l.steps.read(cell)
	case l.name == Serial:
		return readSerial(cell)
	}
	return Time{}, false
}

// ParseISO reads a date with an optional time, or a time of day, in ISO 8601 or its usual variants.
func ParseISO(cell []byte) (Time, bool) {
	if len(cell) < len("1:00") || !text.IsDigit(cell[0]) {
		return Time{}, false
	}
	r := reader{rest: cell}
	if cell[1] == ':' || cell[2] == ':' {
		r.parts[year], r.parts[month], r.parts[day] = 1970, 1, 1
		if !r.clock() {
			return Time{}, false
		}
		t, ok := r.time()
		t.Kind = TimeOfDay
		return t, ok
	}
	if !r.paddedDate() {
		return isoSteps.read(cell)
	}
	if !r.field(clock, false) {
		return Time{}, false
	}
	return r.time()
}

func (s steps) read(cell []byte) (Time, bool) {
	r := reader{rest: cell}
	r.parts[month], r.parts[day] = 1, 1
	for i, step := range s {
		if step.field == literal {
			if !r.literal(step.literal) {
				return Time{}, false
			}
			continue
		}
		// Fields that touch, as in YYYYMMDD, can be told apart only by their widths.
		padded := i+1 < len(s) && s[i+1].field.isDigits() || i > 0 && s[i-1].field.isDigits()
		if !r.field(step.field, padded) {
			return Time{}, false
		}
		if step.field == second && !s[i:].has(fraction) && !r.optionalFraction() {
			return Time{}, false
		}
	}
	return r.time()
}

// time puts the parts together, once the whole cell is consumed.
func (r *reader) time() (Time, bool) {
	p := &r.parts
	if p[meridiem] != 0 {
		if p[hour] < 1 || p[hour] > 12 {
			return Time{}, false
		}
		p[hour] = p[hour]%12 + 12*(p[meridiem]-1)
	}
	if len(r.rest) > 0 || !isDate(p[year], p[month], p[day]) || p[hour] > 23 || p[minute] > 59 || p[second] > 59 {
		return Time{}, false
	}
	days := civilDays(p[year], p[month], max(p[day], p[yearDay]))
	t := FromDays(days)
	if p[yearDay] != 0 && days >= civilDays(p[year]+1, 1, 1) || p[weekday] != 0 && int(t.Civil().Weekday()) != p[weekday]-1 {
		return Time{}, false
	}
	t.wall += int64(p[hour]*3600 + p[minute]*60 + p[second])
	if t.nanos = int32(p[fraction]); r.zoned {
		t.offset, t.Zoned = int32(p[zone]), true
	}
	if r.timed || r.zoned {
		t.Kind = Timestamp
	}
	return t, true
}
