// Package order holds the operations that depend on the sorted order of a group's values.
package order

import (
	"sync"

	"github.com/tieout/tieout/ops/internal/series"
	"github.com/tieout/tieout/ops/internal/store"
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/float80"
)

type float = float80.Float

// Operations returns the family.
func Operations() []sdk.Operation {
	percent := &sdk.Param{Default: whole(95), Min: whole(1), Max: whole(100), Whole: true}
	share := &sdk.Param{Max: float80.FromFloat64(0.5)}
	family := []sdk.Operation{
		{Name: "median", Help: "middle value", New: statisticOf(median)},
		{Name: "q1", Help: "first quartile", New: statisticOf(func(s *sample) float { return percentile(s, 25) })},
		{Name: "q3", Help: "third quartile", New: statisticOf(func(s *sample) float { return percentile(s, 75) })},
		{Name: "iqr", Help: "q3 minus q1",
			New: statisticOf(func(s *sample) float { return percentile(s, 75).Sub(percentile(s, 25)) })},
		{Name: "perc", Help: "percentile; perc:N takes 1 to 100 (default 95)", Param: percent,
			New: statisticOf(func(s *sample) float { return percentile(s, s.call.Param.Float64()) })},
		{Name: "trimmean", Help: "mean without the ends; trimmean:P drops a share of 0 to 0.5 from each", Param: share,
			New: statisticOf(trimmedMean)},
		{Name: "mode", Help: "most frequent value", New: statisticOf(func(s *sample) float { return mode(s, 1) })},
		{Name: "antimode", Help: "least frequent value", New: statisticOf(func(s *sample) float { return mode(s, -1) })},
		{Name: "madraw", Help: "median absolute deviation", New: statisticOf(medianDeviation)},
		{Name: "mad", Help: "madraw scaled by 1.4826",
			New: statisticOf(func(s *sample) float { return medianDeviation(s).Mul(float80.FromFloat64(1.4826)) })},
	}
	for i := range family {
		family[i].Holistic = true
	}
	return family
}

type statistic struct {
	store.Keeper
	formula func(*sample) float // of at least one value
	scratch sync.Pool
}

func statisticOf(formula func(*sample) float) func(*sdk.Call) sdk.Accumulator {
	return func(call *sdk.Call) sdk.Accumulator {
		return &statistic{store.NewKeeper(call, 1), formula, sync.Pool{New: func() any { return &sample{call: call} }}}
	}
}

func (a *statistic) Result(group int) (float, error) {
	s := a.scratch.Get().(*sample)
	defer a.scratch.Put(s)
	s.load(a.Columns[0], group)
	if s.err != nil || s.Len() == 0 {
		return float80.NaN(), s.err
	}
	result := a.formula(s)
	return result, s.err
}

func whole(n int) float { return float80.FromInt64(int64(n)) }

func median(s *sample) float {
	low, high := s.neighbours((s.Len() - 1) / 2)
	if s.Len()%2 == 1 {
		return low
	}
	return low.Add(high).Div(whole(2))
}

func percentile(s *sample, percent float64) float {
	if s.Len() == 1 || percent == 100 {
		last, _ := s.neighbours(s.Len() - 1)
		return last
	}
	// The position is a float64 by definition; the conversion forbids fusing the next subtraction.
	position := float64(float64(s.Len()-1) * (percent / 100))
	low, high := s.neighbours(int(position))
	return low.Add(high.Sub(low).Mul(float80.FromFloat64(position - float64(int(position)))))
}

func trimmedMean(s *sample) float {
	if s.call.Param == float80.FromFloat64(0.5) {
		return median(s)
	}
	product := s.call.Param.Mul(whole(s.Len()))
	cut := int(product.Float64())
	if product.Less(whole(cut)) {
		cut--
	}
	s.sort()
	return series.Mean(&sdk.Numbers{Packed: s.Packed[cut : s.Len()-cut], Floats: s.Floats})
}

// mode returns the last member of the first longest run, or of the first shortest if weight is -1.
func mode(s *sample, weight int) float {
	s.sort()
	bestEnd, bestLength, start := 0, 0, 0
	for end := 1; end <= s.Len(); end++ {
		if end < s.Len() && !s.differ(end-1, end) {
			continue
		}
		if start == 0 || weight*(end-start) > weight*bestLength {
			bestEnd, bestLength = end, end-start
		}
		start = end
	}
	x, _ := s.At(bestEnd - 1)
	return x
}

func medianDeviation(s *sample) float {
	centre := median(s)
	if s.hasNaN || !centre.IsFinite() {
		s.sort() // some deviation may be a NaN, and then their order matters
	}
	s.replace(func(x float) float { return centre.Sub(x).Abs() })
	return median(s)
}
