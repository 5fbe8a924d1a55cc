package rule

import (
	"strconv"
	"strings"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/decimal"
)

// Null is how Normalized spells a null. A form is a null when it is Null and its cell IsNull.
const Null = "None"

// Tags keep the canonical forms of different kinds of value apart.
const (
	nullTag   = '0'
	dateTag   = 'd'
	numberTag = 'n'
	textTag   = 't'
)

var zero, one = []byte("0"), []byte("1")

// AppendCanonical appends a form that two cells share when Equal holds, leaving aside tolerances
// and nulls as zero, which are not transitive. For the same reason, a cell that only one side's
// notation or layout can read differs from the same bytes on the other side.
func (r *Rule) AppendCanonical(dst []byte, side int, cell []byte) ([]byte, error) {
	cell = r.trimmed(cell)
	if r.nullEqual && isNullWord(cell) {
		return append(dst, nullTag), nil
	}
	if value, ok := truthWord(cell); r.boolean && ok {
		if cell = zero; value {
			cell = one
		}
	}
	if r.dates {
		if at, ok := r.layouts[side].readOrISO(cell); ok {
			return at.append(append(dst, dateTag)), nil
		}
	}
	if r.numeric {
		if form, err := r.appendNumber(append(dst, numberTag), side, cell); err != decimal.ErrSyntax {
			return form, err
		}
	}
	if r.ignoreCase {
		return appendFolded(append(dst, textTag), cell), nil
	}
	return append(append(dst, textTag), cell...), nil
}

func (r *Rule) appendNumber(dst []byte, side int, cell []byte) ([]byte, error) {
	n := r.notations[side]
	var buffer [48]byte
	if r.round {
		value, err := n.parse(cell)
		if err == decimal.ErrLimit {
			return dst, tooLong(cell)
		} else if err != nil {
			return dst, err
		}
		n, cell = notation{}, value.Round(r.places).AppendString(buffer[:0])
	}
	dst, ok := n.appendCanonical(dst, cell)
	if !ok {
		return dst, decimal.ErrSyntax
	}
	return dst, nil
}

// Normalized returns the forms in which two cells were compared, for people to read.
func (r *Rule) Normalized(left, right []byte) (leftForm, rightForm string) {
	left, right = r.trimmed(left), r.trimmed(right)
	if a, b, ok := r.truths(left, right); r.boolean && ok {
		return strconv.FormatBool(a), strconv.FormatBool(b)
	}
	if r.dates {
		if a, b, ok := r.instants(left, right); ok {
			return a.String(), b.String()
		}
	}
	if r.numeric || r.IsNull(left) != r.IsNull(right) {
		a, leftOK := r.numberForm(job.Left, left)
		b, rightOK := r.numberForm(job.Right, right)
		if leftOK && rightOK {
			return a, b
		}
	}
	return r.textForm(left), r.textForm(right)
}

func (r *Rule) numberForm(side int, cell []byte) (string, bool) {
	if r.IsNull(cell) {
		return "0", r.nullZero
	}
	value, err := r.notations[side].parse(cell)
	if r.round {
		value = value.Round(r.places)
	}
	form := value.String()
	if value.Scale() > 0 {
		form = strings.TrimSuffix(strings.TrimRight(form, "0"), ".")
	}
	return form, err == nil
}

func (r *Rule) textForm(cell []byte) string {
	if r.IsNull(cell) {
		return Null
	}
	var scratch []byte
	return string(r.Key(&scratch, cell))
}
