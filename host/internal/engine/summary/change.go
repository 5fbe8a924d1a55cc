package summary

import (
	"fmt"

	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/float80"
)

// The commonest presence and state of rank.
const (
	matched      = "matched"
	notRequested = "not_requested"
)

// The states of a difference or a percentage.
const (
	available         = "available"
	notMatched        = "not_matched"
	unordered         = "unordered"
	zeroBaseline      = "zero_baseline"
	nonfiniteBaseline = "nonfinite_baseline"
	nonfiniteAfter    = "nonfinite_after"
)

// A measure is a difference or a percentage. Its value means something only if it is available.
type measure struct {
	value float80.Float
	state string
}

func difference(before, after float80.Float) measure {
	if d := after.Sub(before); !d.IsNaN() {
		return measure{d, available}
	}
	return measure{state: unordered}
}

// percentage rounds after each step.
func percentage(before, after, difference float80.Float) measure {
	switch {
	case before.IsZero():
		return measure{state: zeroBaseline}
	case !before.IsFinite():
		return measure{state: nonfiniteBaseline}
	case !after.IsFinite():
		return measure{state: nonfiniteAfter}
	}
	return measure{difference.Div(before).Mul(float80.FromInt64(100)), available}
}

// checkOverflow refuses a change between finite values that is not finite.
func checkOverflow(before, after float80.Float) error {
	if moderate(before) && moderate(after) || !before.IsFinite() || !after.IsFinite() {
		return nil
	}
	d := after.Sub(before)
	var stage string
	switch {
	case d.IsInf():
		stage = "subtraction"
	case !percentage(before, after, d).value.IsInf():
		return nil
	case d.Div(before).IsInf():
		stage = "division"
	default:
		stage = "multiplication"
	}
	return fmt.Errorf("%w: the change overflows binary80 in its %s", sdk.ErrRefused, stage)
}

// moderate values are too near 1 for a change between two of them to overflow.
func moderate(x float80.Float) bool {
	const bias, reach = 16383, 8000
	signExp, _ := x.Abs().Bits()
	return bias-reach < signExp && signExp < bias+reach
}

// changed counts two NaNs as the same.
func changed(before, after float80.Float) bool {
	order, ordered := before.Cmp(after)
	return order != 0 || !ordered && before.IsNaN() != after.IsNaN()
}
