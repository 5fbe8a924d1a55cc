// Package rule decides when two cells count as equal, and tells why others do not.
package rule

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/decimal"
)

// A Rule compares the cells of one column. It is immutable, so goroutines may share it.
type Rule struct {
	trim, ignoreCase    bool
	nullEqual, nullZero bool
	boolean             bool

	numeric   bool
	notations [2]notation
	// tolerant is set when unequal numbers may pass, by a tolerance or by rounding.
	tolerant            bool
	tolerance, relative decimal.Decimal
	round               bool
	places              int

	dates       bool
	layouts     [2]layout // nil for ISO 8601 alone
	sidesDiffer bool
}

// New validates rules and prepares them for use.
func New(rules job.Rules) (*Rule, error) {
	r := &Rule{
		trim: rules.Trim, ignoreCase: rules.IgnoreCase, boolean: rules.Boolean,
		nullEqual: rules.NullEqual, nullZero: rules.NullAsZero,
		round: rules.Round, places: rules.DecimalPlaces,
		tolerant: rules.Round || rules.Tolerance != "" || rules.RelativeTolerance != "",
		dates:    rules.DateLayout != [2]string{},
	}
	if r.nullZero && !r.nullEqual {
		return nil, errors.New("a null can count as zero only when nulls are equal: add --null-equal")
	}
	if max(r.places, -r.places) > decimal.MaxDigits {
		return nil, fmt.Errorf("cannot round to %d decimal places: %w", r.places, decimal.ErrLimit)
	}
	var err error
	if r.tolerance, err = parseTolerance(rules.Tolerance); err != nil {
		return nil, err
	}
	if r.relative, err = parseTolerance(rules.RelativeTolerance); err != nil {
		return nil, err
	}
	for side := range r.notations {
		if r.notations[side], err = newNotation(rules.DecimalComma[side], rules.Thousands[side]); err != nil {
			return nil, err
		}
		if r.layouts[side], err = compileLayout(rules.DateLayout[side]); err != nil {
			return nil, err
		}
	}
	r.numeric = rules.Numeric || r.tolerant || r.notations != [2]notation{}
	r.sidesDiffer = r.notations[0] != r.notations[1] || rules.DateLayout[0] != rules.DateLayout[1]
	return r, nil
}

func parseTolerance(text string) (decimal.Decimal, error) {
	if text == "" {
		return decimal.Decimal{}, nil
	}
	value, err := decimal.Parse([]byte(text))
	if err == decimal.ErrLimit {
		return value, fmt.Errorf("tolerance %s: %w", quote([]byte(text)), err)
	}
	if err != nil || value.Sign() < 0 {
		return value, fmt.Errorf("a tolerance is a number of at least 0, such as 0.01, not %q", text)
	}
	return value, nil
}

// TouchesKeys reports whether Key ever changes a cell.
func (r *Rule) TouchesKeys() bool { return r.trim || r.ignoreCase }

// SidesDiffer reports whether the sides spell numbers or dates differently, so that equal bytes
// may be unequal values.
func (r *Rule) SidesDiffer() bool { return r.sidesDiffer }

// Key returns the form in which a key cell is matched: part of cell, or else all of *scratch,
// which it overwrites.
func (r *Rule) Key(scratch *[]byte, cell []byte) []byte {
	cell = r.trimmed(cell)
	if !r.ignoreCase || isFoldedASCII(cell) {
		return cell
	}
	*scratch = appendFolded((*scratch)[:0], cell)
	return *scratch
}

func (r *Rule) trimmed(cell []byte) []byte {
	if r.trim {
		return trim(cell)
	}
	return cell
}

// IsNull reports whether the rule treats cell as a null.
func (r *Rule) IsNull(cell []byte) bool { return r.nullEqual && isNullWord(r.trimmed(cell)) }

// Equal reports whether two cells agree. It fails only when a tolerance or rounding would need
// arithmetic on a number past decimal.MaxDigits.
func (r *Rule) Equal(left, right []byte) (bool, error) {
	left, right = r.trimmed(left), r.trimmed(right)
	if r.nullEqual {
		if leftNull, rightNull := isNullWord(left), isNullWord(right); leftNull || rightNull {
			return r.equalToNull(left, right, leftNull, rightNull)
		}
	}
	if r.boolean {
		if a, b, ok := r.truths(left, right); ok {
			return a == b, nil
		}
	}
	if r.dates {
		if a, b, ok := r.instants(left, right); ok {
			return a == b, nil
		}
	}
	if r.numeric {
		if equal, err := r.equalNumbers(left, right); err != decimal.ErrSyntax {
			return equal, err
		}
	}
	return bytes.Equal(left, right) || r.ignoreCase && equalFolded(left, right), nil
}

func (r *Rule) equalToNull(left, right []byte, leftNull, rightNull bool) (bool, error) {
	if leftNull == rightNull || !r.nullZero {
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
	a, leftWord := truthWord(left)
	b, rightWord := truthWord(right)
	switch {
	case leftWord && !rightWord:
		b, ok = r.notations[job.Right].truth(right)
	case rightWord && !leftWord:
		a, ok = r.notations[job.Left].truth(left)
	default:
		ok = leftWord
	}
	return a, b, ok
}

func (r *Rule) instants(left, right []byte) (a, b instant, ok bool) {
	if a, ok = r.layouts[job.Left].readOrISO(left); ok {
		b, ok = r.layouts[job.Right].readOrISO(right)
	}
	return a, b, ok
}

// equalNumbers returns decimal.ErrSyntax unless both cells are numbers.
func (r *Rule) equalNumbers(left, right []byte) (bool, error) {
	a, leftErr := r.notations[job.Left].parse(left)
	if leftErr == decimal.ErrSyntax {
		return false, leftErr
	}
	b, rightErr := r.notations[job.Right].parse(right)
	if rightErr == decimal.ErrSyntax {
		return false, rightErr
	}
	if leftErr == nil && rightErr == nil {
		return a.Cmp(b) == 0 || r.tolerant && r.near(a, b), nil
	}
	// An identifier such as 12e45678 reads as a vast number, and should not stop the run.
	x, _ := r.notations[job.Left].appendCanonical(nil, left)
	y, _ := r.notations[job.Right].appendCanonical(nil, right)
	if equal := bytes.Equal(x, y); equal || !r.tolerant {
		return equal, nil
	}
	if leftErr != nil {
		return false, tooLong(left)
	}
	return false, tooLong(right)
}

func (r *Rule) near(a, b decimal.Decimal) bool {
	gap := a.Sub(b).Abs()
	if gap.Cmp(r.tolerance) <= 0 {
		return true
	}
	if !r.relative.IsZero() && (gap.Cmp(a.Abs().Mul(r.relative)) <= 0 || gap.Cmp(b.Abs().Mul(r.relative)) <= 0) {
		return true
	}
	return r.round && a.Round(r.places).Cmp(b.Round(r.places)) == 0
}

func tooLong(cell []byte) error { return fmt.Errorf("%s: %w", quote(cell), decimal.ErrLimit) }
