package rule

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A layout is the sequence of fields and literal bytes that spells a date.
type layout []step

type step struct {
	field   field
	literal byte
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

// compileLayout reads strftime directives (%d/%m/%Y) or a picture (DD/MM/YYYY).
func compileLayout(text string) (layout, error) {
	if text == "" || strings.EqualFold(text, "iso") {
		return nil, nil
	}
	compile := compilePicture
	if strings.Contains(text, "%") {
		compile = compileDirectives
	}
	l, err := compile(text)
	if err == nil {
		err = l.check()
	}
	if err != nil {
		return nil, fmt.Errorf("date layout %q %w; write one like DD/MM/YYYY or %%d/%%m/%%Y %%H:%%M:%%S", text, err)
	}
	if !l.has(hour) && !l.has(zone) {
		l = append(l, step{field: clock})
	}
	return l, nil
}

func (l layout) has(fields ...field) bool {
	return slices.ContainsFunc(l, func(s step) bool { return slices.Contains(fields, s.field) })
}

// check refuses a layout that would overlook part of a cell.
func (l layout) check() error {
	if !l.has(year, shortYear) || !l.has(month, monthName, yearDay) {
		return errors.New("needs a year and a month")
	}
	var seen [clock]bool
	for _, s := range l {
		parts := []field{s.field}
		switch s.field {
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

func compileDirectives(text string) (layout, error) {
	fields := map[byte]field{
		'Y': year, 'y': shortYear, 'm': month, 'd': day, 'e': day, 'j': yearDay, 'b': monthName, 'B': monthName,
		'a': weekday, 'A': weekday, 'H': hour, 'I': hour, 'M': minute, 'S': second, 'f': fraction,
		'p': meridiem, 'z': zone, 'Z': zone,
	}
	text = strings.NewReplacer("%%", "%%", "%F", "%Y-%m-%d", "%T", "%H:%M:%S", "%D", "%m/%d/%y", "%R", "%H:%M",
		"%-", "%", "%:z", "%z").Replace(text)
	var l layout
	for i := 0; i < len(text); i++ {
		if text[i] != '%' {
			l = append(l, step{literal: text[i]})
			continue
		}
		if i++; i == len(text) {
			return nil, errors.New("ends in %")
		}
		f, known := fields[text[i]]
		if !known && text[i] != '%' {
			return nil, fmt.Errorf("has the unknown directive %q", text[i-1:i+1])
		}
		l = append(l, step{f, text[i]})
	}
	return l, nil
}

// pictureWords are tried in order, in any letter case.
var pictureWords = [...]struct {
	word  string
	field field
}{
	{"yyyy", year}, {"yy", shortYear},
	{"month", monthName}, {"mon", monthName}, {"mmmm", monthName}, {"mmm", monthName},
	{"mi", minute}, {"mm", month}, {"m", month},
	{"dddd", weekday}, {"ddd", weekday}, {"dd", day}, {"d", day},
	{"hh24", hour}, {"hh12", hour}, {"hh", hour}, {"h", hour},
	{"s", second}, {"f", fraction},
	{"am/pm", meridiem}, {"am", meridiem}, {"pm", meridiem}, {"a", meridiem},
	{"z", zone}, {"x", zone},
}

func compilePicture(text string) (layout, error) {
	var l layout
	previous := literal
	for rest := []byte(text); len(rest) > 0; {
		c := rest[0]
		if !isLetter(c) || c == 'T' {
			if c != '\'' { // as in yyyy-MM-dd'T'HH:mm
				l = append(l, step{literal: c})
			}
			rest = rest[1:]
			continue
		}
		f, size := pictureField(rest)
		switch {
		case size == 0:
			return nil, fmt.Errorf("has the unknown letter %q", c)
		case f == month && previous == hour:
			f = minute
		case f == second && previous == second:
			f = fraction
		}
		l, previous, rest = append(l, step{field: f}), f, rest[size:]
	}
	return l, nil
}

func pictureField(text []byte) (f field, size int) {
	for _, p := range pictureWords {
		if !startsWithWord(text, p.word) {
			continue
		}
		size = len(p.word)
		for len(p.word) == 1 && size < len(text) && text[size] == text[0] {
			size++
		}
		return p.field, size
	}
	return literal, 0
}
