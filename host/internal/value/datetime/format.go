package datetime

import (
	"strconv"
	"strings"
	"time"
)

// A Format writes times. It is a layout that need not have every part of a date.
type Format struct {
	steps steps
}

// CompileFormat reads a layout as Compile does.
func CompileFormat(layout string) (Format, error) {
	if strings.EqualFold(layout, ISO) {
		layout = "YYYY-MM-DD"
	}
	s, err := compileSteps(layout)
	return Format{s}, describe(layout, err)
}

// Append appends t as it was written, in its own zone.
func (f Format) Append(dst []byte, t Time) []byte {
	civil := t.Civil()
	for _, s := range f.steps {
		switch s.field {
		case literal:
			dst = append(dst, s.literal)
		case monthName:
			dst = appendName(dst, civil.Month().String(), s.width)
		case weekday:
			dst = appendName(dst, civil.Weekday().String(), s.width)
		case meridiem:
			dst = civil.AppendFormat(dst, "PM")
		case zone:
			dst = append(dst, FormatOffset(time.Duration(t.offset)*time.Second)...)
		case fraction:
			dst = appendPadded(dst, int(t.nanos), nanoDigits)[:len(dst)+min(s.width, nanoDigits)]
		default:
			dst = appendPadded(dst, f.number(s, civil), s.width)
		}
	}
	return dst
}

func (f Format) number(s step, t time.Time) int {
	switch s.field {
	case year:
		return t.Year()
	case shortYear:
		return t.Year() % 100
	case month:
		return int(t.Month())
	case day:
		return t.Day()
	case yearDay:
		return t.YearDay()
	case minute:
		return t.Minute()
	case second:
		return t.Second()
	}
	if s.literal == 'I' || f.steps.has(meridiem) {
		return (t.Hour()+11)%12 + 1
	}
	return t.Hour()
}

// appendName appends the first width letters of name, or all if width is 0.
func appendName(dst []byte, name string, width int) []byte {
	if width > 0 {
		name = name[:width]
	}
	return append(dst, name...)
}

func appendPadded(dst []byte, n, width int) []byte {
	if width == 2 && uint(n) < 100 {
		return append(dst, byte('0'+n/10), byte('0'+n%10))
	}
	for limit := 10; width > 1; limit, width = limit*10, width-1 {
		if n < limit {
			dst = append(dst, '0')
		}
	}
	return strconv.AppendInt(dst, int64(n), 10)
}
