package datetime

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout/tieout/host/internal/value/text"
)

// The layouts that have a name.
const (
	ISO = "iso"
	// Serial is a spreadsheet's count of days, in which 45352.5 is noon on 1 March 2024.
	Serial = "serial"
)

// A Layout is one way to write dates. The zero value is ISO 8601.
type Layout struct {
	name  string
	steps steps
}

// Name returns the text that the layout was compiled from, which is empty for ISO.
func (l *Layout) Name() string { return l.name }

// steps are the fields and literal bytes of a layout.
type steps []step

type step struct {
	field   field
	literal byte
	// width is how many digits or letters a Format writes.
	width int
}

type field uint8

const (
	literal field = iota
	year
	shortYear
	month
	day
	yearDay
	hour
	minute
	second
	fraction // the last field that is written in digits
	monthName
	weekday
	meridiem
	zone
	// clock is an optional time of day in any usual spelling. It ends a layout that has no hour.
	clock
)

func (f field) isDigits() bool { return f != literal && f <= fraction }

// Compile reads strftime directives (%d/%m/%Y), a picture (DD/MM/YYYY), ISO or Serial.
func Compile(layout string) (Layout, error) {
	switch strings.ToLower(layout) {
	case "", ISO:
		return Layout{}, nil
	case Serial:
		return Layout{name: Serial}, nil
	}
	s, err := compileSteps(layout)
	if err == nil {
		err = s.check()
	}
	if !s.has(hour, zone) {
		s = append(s, step{field: clock})
	}
	return Layout{layout, s}, describe(layout, err)
}

func compileSteps(layout string) (steps, error) {
	if strings.Contains(layout, "%") {
		return compileDirectives(layout)
	}
	return compilePicture(layout)
}

func describe(layout string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("date layout %q %w; write one like DD/MM/YYYY or %%d/%%m/%%Y %%H:%%M:%%S", layout, err)
}

func (s steps) has(fields ...field) bool {
	return slices.ContainsFunc(s, func(step step) bool { return slices.Contains(fields, step.field) })
}

// check refuses a layout that would overlook part of a cell.
func (s steps) check() error {
	if !s.has(year, shortYear) || !s.has(month, monthName, yearDay) {
		return errors.New("needs a year and a month")
	}
	var seen [clock]bool
	for _, step := range s {
		parts := []field{step.field}
		switch step.field {
		case literal:
			continue
		case shortYear:
			parts[0] = year
		case monthName:
			parts[0] = month
		case yearDay:
			parts = []field{month, day}
		}
		for _, part := range parts {
			if seen[part] {
				return errors.New("has the same part twice")
			}
			seen[part] = true
		}
	}
	return nil
}

// directives keep their letter in place of a literal.
var directives = [...]step{
	{year, 'Y', 4}, {shortYear, 'y', 2}, {month, 'm', 2}, {day, 'd', 2}, {day, 'e', 1}, {yearDay, 'j', 3},
	{monthName, 'b', 3}, {monthName, 'B', 0}, {weekday, 'a', 3}, {weekday, 'A', 0},
	{hour, 'H', 2}, {hour, 'I', 2}, {minute, 'M', 2}, {second, 'S', 2}, {fraction, 'f', 6},
	{meridiem, 'p', 0}, {zone, 'z', 0}, {zone, 'Z', 0}, {literal, '%', 0},
}

func compileDirectives(layout string) (steps, error) {
	layout = strings.NewReplacer("%%", "%%", "%F", "%Y-%m-%d", "%T", "%H:%M:%S", "%D", "%m/%d/%y", "%R", "%H:%M",
		"%:z", "%z").Replace(layout)
	var s steps
	for i := 0; i < len(layout); i++ {
		if layout[i] != '%' {
			s = append(s, step{literal: layout[i]})
			continue
		}
		unpadded := strings.HasPrefix(layout[i:], "%-")
		if unpadded {
			i++
		}
		if i++; i == len(layout) {
			return nil, errors.New("ends in %")
		}
		at := slices.IndexFunc(directives[:], func(d step) bool { return d.literal == layout[i] })
		if at < 0 {
			return nil, fmt.Errorf("has the unknown directive %q", layout[i-1:i+1])
		}
		if s = append(s, directives[at]); unpadded && directives[at].field.isDigits() {
			s[len(s)-1].width = 1
		}
	}
	return s, nil
}

// pictureWords are tried in order, in any letter case. A word of one letter may be repeated.
var pictureWords = [...]struct {
	word  string
	field field
	width int
}{
	{"yyyy", year, 4}, {"yy", shortYear, 2},
	{"month", monthName, 0}, {"mon", monthName, 3}, {"mmmm", monthName, 0}, {"mmm", monthName, 3},
	{"mi", minute, 2}, {"mm", month, 2}, {"m", month, 1},
	{"dddd", weekday, 0}, {"ddd", weekday, 3}, {"dd", day, 2}, {"d", day, 1},
	{"hh24", hour, 2}, {"hh12", hour, 2}, {"hh", hour, 2}, {"h", hour, 1},
	{"s", second, 1}, {"f", fraction, 1},
	{"am/pm", meridiem, 0}, {"am", meridiem, 0}, {"pm", meridiem, 0}, {"a", meridiem, 0},
	{"z", zone, 0}, {"x", zone, 0},
}

func compilePicture(layout string) (steps, error) {
	var s steps
	previous := literal
	for rest := []byte(layout); len(rest) > 0; {
		c := rest[0]
		if !text.IsLetter(c) || c == 'T' {
			if c != '\'' { // as in yyyy-MM-dd'T'HH:mm
				s = append(s, step{literal: c})
			}
			rest = rest[1:]
			continue
		}
		next, size := pictureStep(rest)
		switch {
		case size == 0:
			return nil, fmt.Errorf("has the unknown letter %q", c)
		case next.field == month && previous == hour:
			next.field = minute
		case next.field == second && previous == second:
			next.field = fraction
		}
		s, previous, rest = append(s, next), next.field, rest[size:]
	}
	return s, nil
}

func pictureStep(picture []byte) (s step, size int) {
	for _, p := range pictureWords {
		if !text.StartsWith(picture, p.word) {
			continue
		}
		s, size = step{field: p.field, width: p.width}, len(p.word)
		for len(p.word) == 1 && size < len(picture) && picture[size] == picture[0] {
			size++
			s.width = min(size, nanoDigits)
		}
		return s, size
	}
	return step{}, 0
}
