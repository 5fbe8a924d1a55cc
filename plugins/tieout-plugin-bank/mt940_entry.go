package main

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// takeMovement starts an entry from the first line of a :61:.
func (p *mt940Parser) takeMovement(value string) (err error) {
	parts := p.movementForm.FindStringSubmatch(value)
	if parts == nil {
		return fmt.Errorf("%.60q is not an entry", value)
	}
	valueDay, entryDay, mark, figure, references := parts[1], strings.TrimSpace(parts[2]), parts[3], parts[4], parts[5]
	e := &entry{line: p.line, account: p.account, currency: p.currency}
	if e.date, e.valueDate, err = entryDates(valueDay, entryDay); err != nil {
		return err
	}
	if e.amount, err = parseAmount(figure, mark == "D" || mark == "RC"); err != nil {
		return err
	}
	own, banks, _ := strings.Cut(references, "//")
	if e.reference, e.bankReference = strings.TrimSpace(own), strings.TrimSpace(banks); e.reference == "NONREF" {
		e.reference = ""
	}
	p.entry, p.movement = e, p.movement.plus(e.amount)
	return nil
}

// entryDates reads a value date, YYMMDD, and an entry date, MMDD or nothing, which takes the year
// that brings it nearest.
func entryDates(valueDay, entryDay string) (date, valueDate string, err error) {
	const firstYear = 1980
	year, _ := strconv.Atoi(valueDay[:2]) // these are digits
	year = firstYear + (year+100-firstYear%100)%100
	value, ok := dateIn(year, valueDay[2:])
	if !ok {
		return "", "", fmt.Errorf("%q is not a date", valueDay)
	}
	var nearest time.Time
	for _, year := range []int{year, year - 1, year + 1} {
		booked, ok := dateIn(year, cmp.Or(entryDay, valueDay[2:]))
		if !ok {
			return "", "", fmt.Errorf("%q is not a month and a day", entryDay)
		}
		if nearest.IsZero() || booked.Sub(value).Abs() < nearest.Sub(value).Abs() {
			nearest = booked
		}
	}
	return nearest.Format(time.DateOnly), value.Format(time.DateOnly), nil
}

// dateIn reads MMDD. Interest is reckoned in months of 30 days, so February may end with the 30th.
func dateIn(year int, monthDay string) (time.Time, bool) {
	if monthDay == "0229" || monthDay == "0230" {
		return time.Date(year, time.March, 0, 0, 0, 0, 0, time.UTC), true
	}
	t, err := time.Parse("20060102", strconv.Itoa(year)+monthDay)
	return t, err == nil
}

// endEntry passes on the entry, if there is one, with what its :86: fields say.
func (p *mt940Parser) endEntry() error {
	e := p.entry
	if e == nil {
		return nil
	}
	var texts []string
	for _, lines := range p.information {
		subfields, party := p.subfields(strings.Join(lines, ""))
		if subfields == nil {
			subfields = lines
		}
		texts, e.counterparty = append(texts, subfields...), cmp.Or(e.counterparty, party)
	}
	e.text = joinText(texts...)
	p.entry, p.information, p.informationBytes = nil, nil, 0
	return p.out.add(e)
}

// subfields splits a structured :86:, which has ?NN marks after a code of three digits. It returns
// nil for any other.
func (p *mt940Parser) subfields(field string) (texts []string, counterparty string) {
	const codeDigits = 3
	marks := p.subfield.FindAllStringIndex(field, -1)
	if marks == nil || marks[0][0] > codeDigits || strings.Trim(field[:marks[0][0]], "0123456789") != "" {
		return nil, ""
	}
	previous := ""
	for i, mark := range marks {
		number, text := field[mark[0]+1:mark[1]], field[mark[1]:]
		if i+1 < len(marks) {
			text = field[mark[1]:marks[i+1][0]]
		}
		if number == "32" || number == "33" {
			counterparty += text
		}
		if previous == "32" && number == "33" {
			texts[len(texts)-1] += text
		} else {
			texts = append(texts, text)
		}
		previous = number
	}
	return texts, strings.TrimSpace(counterparty)
}
