package rule

import (
	"bytes"
	"fmt"
	"math"
	"strconv"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/datetime"
	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/host/internal/value/text"
)

var zero = []byte("0")

// Equal reports whether two cells agree. It fails only when a tolerance or rounding would need
// arithmetic on a number past decimal.MaxDigits.
func (r *Rule) Equal(left, right []byte) (bool, error) {
	left, right = r.clean(left), r.clean(right)
	if r.on.has(nullWords) {
		if leftNull, rightNull := text.IsNull(left), text.IsNull(right); leftNull || rightNull {
			return r.equalToNull(left, right, leftNull, rightNull)
		}
	}
	if r.on.has(booleans) {
		if a, b, ok := r.truths(left, right); ok {
			return a == b, nil
		}
	}
	if r.on.has(dates) {
		if a, b, ok := r.times(left, right); ok {
			return a.Equal(b) || r.on.has(timeTolerance) && a.Sub(b).Abs() <= r.span, nil
		}
	}
	if r.on.has(numbers) {
		if equal, err := r.equalNumbers(left, right); err != decimal.ErrSyntax {
			return equal, err
		}
	}
	if r.equalText(left, right) {
		return true, nil
	}
	if r.on.has(jsonValues) {
		a, b, ok := jsonForms(left, right)
		return ok && r.equalText(r.clean(a), r.clean(b)), nil
	}
	return false, nil
}

func (r *Rule) equalText(left, right []byte) bool {
	return string(left) == string(right) || r.on.has(ignoreCase) && text.EqualFolded(left, right)
}

// clean applies the features that need no other cell and no side.
func (r *Rule) clean(cell []byte) []byte {
	if r.on.has(trim) {
		cell = text.Trim(cell)
	}
	if r.on.has(cleaning &^ trim) {
		return r.cleanFurther(cell)
	}
	return cell
}

func (r *Rule) cleanFurther(cell []byte) []byte {
	if r.on.has(unpad) {
		cell = bytes.TrimRight(cell, " ")
	}
	if r.on.has(unguard) {
		if cell = text.Unguard(cell); r.on.has(trim) {
			cell = text.Trim(cell)
		}
	}
	if r.on.has(nullTexts) && r.sides[job.Left].isNullText(cell) {
		return cell[:0]
	}
	if r.on.has(unicodeForms) {
		return text.Composed(cell)
	}
	return cell
}

// IsNull reports whether the rule treats cell as a null.
func (r *Rule) IsNull(cell []byte) bool { return r.on.has(nullWords) && text.IsNull(r.clean(cell)) }

func (r *Rule) equalToNull(left, right []byte, leftNull, rightNull bool) (bool, error) {
	if leftNull == rightNull || !r.on.has(nullAsZero) {
		return leftNull == rightNull, nil
	}
	if leftNull {
		left = zero
	} else {
		right = zero
	}
	equal, err := r.equalNumbers(left, right)
	if err == decimal.ErrSyntax {
		return false, nil
	}
	return equal, err
}

// truths reads both cells as booleans, of which one at least must be a word.
func (r *Rule) truths(left, right []byte) (a, b, ok bool) {
	a, leftWord := text.Truth(left)
	b, rightWord := text.Truth(right)
	switch {
	case leftWord && !rightWord:
		b, ok = r.sides[job.Right].truth(right)
	case rightWord && !leftWord:
		a, ok = r.sides[job.Left].truth(left)
	default:
		ok = leftWord
	}
	return a, b, ok
}

func (r *Rule) times(left, right []byte) (a, b datetime.Time, ok bool) {
	if a, ok = r.sides[job.Left].time(left); ok {
		b, ok = r.sides[job.Right].time(right)
	}
	return a, b, ok && a.Comparable(b)
}

func jsonForms(left, right []byte) (a, b []byte, ok bool) {
	if a, ok = text.AppendJSON(nil, left); ok {
		b, ok = text.AppendJSON(nil, right)
	}
	return a, b, ok
}

// equalNumbers returns decimal.ErrSyntax unless both cells are numbers.
func (r *Rule) equalNumbers(left, right []byte) (bool, error) {
	a, leftMark, leftErr := r.sides[job.Left].notation.Read(left)
	if leftErr == decimal.ErrSyntax {
		if name := text.NonFinite(left); name != "" {
			return name == text.NonFinite(right), nil
		}
		return false, leftErr
	}
	b, rightMark, rightErr := r.sides[job.Right].notation.Read(right)
	switch {
	case rightErr == decimal.ErrSyntax:
		return false, rightErr
	case leftMark.Conflicts(rightMark):
		return false, nil
	case leftErr == nil && rightErr == nil:
		return a.Cmp(b) == 0 || r.near(a, b), nil
	}
	// An identifier such as 12e45678 reads as a vast number, and should not stop the run.
	x, leftOK := r.sides[job.Left].notation.AppendCanonical(nil, left)
	y, rightOK := r.sides[job.Right].notation.AppendCanonical(nil, right)
	equal := leftOK && rightOK && bytes.Equal(x, y) || bytes.Equal(left, right)
	switch {
	case equal || !r.on.has(tolerances|rounding|significance):
		return equal, nil
	case leftErr != nil:
		return false, tooLong(left)
	}
	return false, tooLong(right)
}

func (r *Rule) near(a, b decimal.Decimal) bool {
	if r.on.has(narrowFloats) {
		if a, b = narrow(a), narrow(b); a.Cmp(b) == 0 {
			return true
		}
	}
	if r.on.has(tolerances) {
		gap := a.Sub(b).Abs()
		if gap.Cmp(r.tolerance) <= 0 ||
			!r.relative.IsZero() && (gap.Cmp(a.Abs().Mul(r.relative)) <= 0 || gap.Cmp(b.Abs().Mul(r.relative)) <= 0) {
			return true
		}
	}
	return r.on.has(rounding) && a.Round(r.places).Cmp(b.Round(r.places)) == 0 ||
		r.on.has(significance) && a.RoundSignificant(r.digits).Cmp(b.RoundSignificant(r.digits)) == 0
}

// narrow returns the shortest spelling of the 4-byte float that d becomes, or d if there is none.
func narrow(d decimal.Decimal) decimal.Decimal {
	var buffer [32]byte
	wide, _ := strconv.ParseFloat(string(d.AppendString(buffer[:0])), 64)
	if math.IsInf(float64(float32(wide)), 0) {
		return d
	}
	d, _ = decimal.Parse(strconv.AppendFloat(buffer[:0], float64(float32(wide)), 'e', -1, 32))
	return d
}

func tooLong(cell []byte) error { return fmt.Errorf("%s: %w", text.Quote(cell), decimal.ErrLimit) }
