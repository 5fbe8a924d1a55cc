package rule

import (
	"strconv"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/datetime"
	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/host/internal/value/text"
)

// Null is how Normalized spells a null. A form is a null when it is Null and its cell IsNull.
const Null = "None"

// Tags keep the canonical forms of values and of other text apart.
const (
	valueTag = 'v'
	textTag  = 't'
)

// KeyForm returns the readable form in which a cell is matched under a rule that ForKey returned:
// part of cell, or else all of *scratch, which it overwrites.
func (r *Rule) KeyForm(scratch *[]byte, side int, cell []byte) []byte {
	if cell = r.clean(cell); r.on.has(valued) {
		// A number too vast to round keeps all its digits.
		if form, ok, _ := r.appendValue((*scratch)[:0], side, cell); ok {
			*scratch = form
			return form
		}
	}
	if r.on.has(ignoreCase) {
		*scratch = text.AppendFolded((*scratch)[:0], cell)
		return *scratch
	}
	return cell
}

// AppendCanonical appends a form that two cells share only if Equal holds. The converse is true
// but for what is not transitive: tolerances, a currency mark against none, and a cell that only
// one side's notation or layout can read against the same bytes on the other side.
func (r *Rule) AppendCanonical(dst []byte, side int, cell []byte) ([]byte, error) {
	if cell = r.clean(cell); r.on.has(valued) {
		if form, ok, err := r.appendValue(append(dst, valueTag), side, cell); ok {
			return form, err
		}
	}
	return r.appendText(append(dst, textTag), cell), nil
}

func (r *Rule) appendText(dst, cell []byte) []byte {
	if r.on.has(ignoreCase) {
		return text.AppendFolded(dst, cell)
	}
	return append(dst, cell...)
}

// valued are the features that appendValue serves.
const valued = nullWords | booleans | dates | numbers | jsonValues

// appendValue reports false for a clean cell that is only text to the rule.
func (r *Rule) appendValue(dst []byte, side int, cell []byte) (form []byte, ok bool, err error) {
	if r.on.has(nullWords) && text.IsNull(cell) {
		return dst, true, nil
	}
	if r.on.has(booleans) {
		if form, ok = r.appendTruth(dst, cell); ok {
			return form, true, nil
		}
	}
	if r.on.has(dates) {
		if t, ok := r.sides[side].time(cell); ok {
			return r.appendTime(dst, t), true, nil
		}
	}
	if r.on.has(numbers) {
		if form, ok, err = r.appendNumber(dst, side, cell); ok {
			return form, true, err
		}
	}
	if r.on.has(jsonValues) {
		if form, ok = text.AppendJSON(nil, cell); ok {
			return r.appendText(dst, r.clean(form)), true, nil
		}
	}
	return dst, false, nil
}

func (r *Rule) appendTruth(dst, cell []byte) ([]byte, bool) {
	value, ok := text.Truth(cell)
	switch {
	case r.on.has(numbers) && value:
		return append(dst, '1'), ok
	case r.on.has(numbers):
		return append(dst, '0'), ok
	case len(cell) == 1 && cell[0]|1 == '1':
		value, ok = cell[0] == '1', true
	}
	return strconv.AppendBool(dst, value), ok
}

// appendTime writes a midnight as its date, unless the sides' days start at different instants.
func (r *Rule) appendTime(dst []byte, t datetime.Time) []byte {
	left, right := &r.sides[job.Left], &r.sides[job.Right]
	zoned := left.zone != nil || right.zone != nil
	if t.Kind == datetime.Timestamp && (!zoned || left.sameZone(right)) {
		day := t.UTC().Date()
		if zoned {
			year, month, date := t.UTC().Civil().In(left.zone).Date()
			day = left.InZone(datetime.NewDate(year, month, date))
		}
		if day.Equal(t) {
			t = day
		}
	}
	t.Zoned = zoned && t.Kind == datetime.Timestamp
	return t.Append(dst)
}

func (r *Rule) appendNumber(dst []byte, side int, cell []byte) (form []byte, ok bool, err error) {
	const changing = rounding | significance | narrowFloats
	if digits := text.CountDigits(cell); digits == len(cell) && digits > 0 && digits <= decimal.MaxDigits && cell[0] != '0' && !r.on.has(changing) {
		return append(dst, cell...), true, nil
	}
	n := r.sides[side].notation
	value, currency, err := n.Read(cell)
	switch {
	case err == decimal.ErrSyntax:
		name := text.NonFinite(cell)
		return append(dst, name...), name != "", nil
	case err != nil && r.on.has(rounding|significance):
		return append(dst, cell...), true, tooLong(cell)
	case err != nil:
		form, ok = n.AppendCanonical(dst, cell)
		return form, ok, nil
	}
	dst = r.rounded(value).Trim().AppendString(dst)
	// Where only one side can have marks, none can conflict.
	if currency != 0 && r.sides[1-side].notation.Accounting() {
		dst = append(append(dst, ' '), currency.String()...)
	}
	return dst, true, nil
}

func (r *Rule) rounded(value decimal.Decimal) decimal.Decimal {
	if r.on.has(narrowFloats) {
		value = narrow(value)
	}
	switch {
	case r.on.has(rounding):
		return value.Round(r.places)
	case r.on.has(significance):
		return value.RoundSignificant(r.digits)
	}
	return value
}

// Normalized returns the forms in which two cells were compared, for people to read.
func (r *Rule) Normalized(left, right []byte) (leftForm, rightForm string) {
	left, right = r.clean(left), r.clean(right)
	if a, b, ok := r.truths(left, right); r.on.has(booleans) && ok {
		return strconv.FormatBool(a), strconv.FormatBool(b)
	}
	if r.on.has(dates) {
		if a, b, ok := r.times(left, right); ok {
			return a.String(), b.String()
		}
	}
	if r.on.has(numbers) || r.IsNull(left) != r.IsNull(right) {
		a, leftOK := r.numberForm(job.Left, left)
		b, rightOK := r.numberForm(job.Right, right)
		if leftOK && rightOK {
			return a, b
		}
	}
	if r.on.has(jsonValues) {
		if a, b, ok := jsonForms(left, right); ok {
			left, right = a, b
		}
	}
	return r.textForm(left), r.textForm(right)
}

func (r *Rule) numberForm(side int, cell []byte) (string, bool) {
	if r.IsNull(cell) {
		return "0", r.on.has(nullAsZero)
	}
	if _, err := r.sides[side].notation.Parse(cell); err != nil {
		return "", false
	}
	form, _, _ := r.appendNumber(nil, side, cell)
	return string(form), true
}

func (r *Rule) textForm(cell []byte) string {
	if r.IsNull(cell) {
		return Null
	}
	return string(r.appendText(nil, cell))
}
