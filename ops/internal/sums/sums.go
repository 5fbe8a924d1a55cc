// Package sums holds the operations that need only running totals.
package sums

import (
	"github.com/tieout/tieout/ops/internal/series"
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/float80"
)

type float = float80.Float

// Operations returns the family.
func Operations() []sdk.Operation {
	one := float80.FromInt64(1)
	square := func(x float) float { return x.Mul(x) }
	return []sdk.Operation{
		{Name: "sum", Help: "total, added in input order",
			New: fromTotal(func(sum, _ float) float { return sum })},
		{Name: "mean", Help: "arithmetic mean",
			New: fromTotal(float.Div)},
		{Name: "wmean", Help: "weighted mean of VALUE:WEIGHT", Paired: true,
			New: func(call *sdk.Call) sdk.Accumulator { return &weightedMean{call: call} }},
		{Name: "geomean", Help: "geometric mean", Transform: float.Log,
			New: fromTotal(func(sum, n float) float { return sum.Div(n).Exp() })},
		{Name: "harmmean", Help: "harmonic mean", Transform: one.Div,
			New: fromTotal(func(sum, n float) float { return n.Div(sum) })},
		{Name: "ms", Help: "mean of the squares", Transform: square,
			New: fromTotal(float.Div)},
		{Name: "rms", Help: "root of the mean of the squares", Transform: square,
			New: fromTotal(func(sum, n float) float { return sum.Div(n).Sqrt() })},
	}
}

// A total finishes each group from its sum and count. With no values, every mean is 0/0: NaN.
type total struct {
	call   *sdk.Call
	totals *series.Totals
	shared bool // a sibling does the adding
	finish func(sum, n float) float
}

func fromTotal(finish func(sum, n float) float) func(*sdk.Call) sdk.Accumulator {
	return func(call *sdk.Call) sdk.Accumulator {
		for _, sibling := range call.Siblings {
			if other, ok := sibling.(*total); ok {
				return &total{totals: other.totals, shared: true, finish: finish}
			}
		}
		return &total{call: call, totals: new(series.Totals), finish: finish}
	}
}

func (t *total) Add(values *sdk.Values) (int, error) {
	if !t.shared {
		if err := t.totals.Add(t.call, values); err != nil {
			return 0, err
		}
	}
	return len(values.Groups), nil
}

func (t *total) Result(group int) (float, error) {
	sum, count := t.totals.At(group)
	return t.finish(sum, float80.FromInt64(count)), nil
}
