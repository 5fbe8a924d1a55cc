package ops

import (
	"math"
	"slices"

	"github.com/tieout/tieout/sdk/float80"
)

// This file states the operations as plainly as possible, one value at a time and in software.

type float = float80.Float

func whole(n int) float { return float80.FromInt64(int64(n)) }

func sumOf(x []float, term func(i int) float) (sum float) {
	for i := range x {
		sum = sum.Add(term(i))
	}
	return sum
}

func meanOf(x []float, term func(float) float) float {
	return sumOf(x, func(i int) float { return term(x[i]) }).Div(whole(len(x)))
}

func mean(x []float) float { return meanOf(x, func(v float) float { return v }) }

func centralMoment(x []float, power int) float {
	m := mean(x)
	return meanOf(x, func(v float) float {
		product := v.Sub(m)
		for range power - 1 {
			product = product.Mul(v.Sub(m))
		}
		return product
	})
}

func sorted(x []float) []float {
	if len(x) < 2 {
		return slices.Clone(x)
	}
	var merged []float
	left, right := sorted(x[:len(x)/2]), sorted(x[len(x)/2:])
	for len(left) > 0 && len(right) > 0 {
		from := &left
		if right[0].Less(left[0]) {
			from = &right
		}
		merged, *from = append(merged, (*from)[0]), (*from)[1:]
	}
	return slices.Concat(merged, left, right)
}

func median(x []float) float {
	s, half := sorted(x), len(x)/2
	if len(s)%2 == 1 {
		return s[half]
	}
	return s[half-1].Add(s[half]).Div(whole(2))
}

func percentile(x []float, share float64) float {
	s := sorted(x)
	if len(s) == 1 {
		return s[0]
	}
	at, fraction := math.Modf(float64(float64(len(s)-1) * share))
	return s[int(at)].Add(s[int(at)+1].Sub(s[int(at)]).Mul(float80.FromFloat64(fraction)))
}

func leader(x []float, beats func(a, b float) bool) float {
	best := x[0]
	for _, v := range x {
		if beats(v, best) {
			best = v
		}
	}
	return best
}

func runs(x []float) (all [][]float) {
	s := sorted(x)
	for i, v := range s {
		if i == 0 || v.Less(s[i-1]) || s[i-1].Less(v) {
			all = append(all, nil)
		}
		all[len(all)-1] = append(all[len(all)-1], v)
	}
	return all
}

func byLength(a, b []float) int { return len(a) - len(b) }
func last(x []float) float      { return x[len(x)-1] }

// reference returns results for a group with at least one value. Pairs are x with itself.
func reference(x []float) map[string]float {
	s, m, centre, m2 := sorted(x), mean(x), median(x), centralMoment(x, 2)
	var deviations []float
	for _, v := range s {
		deviations = append(deviations, centre.Sub(v).Abs())
	}
	results := map[string]float{
		"sum":      sumOf(x, func(i int) float { return x[i] }),
		"mean":     m,
		"geomean":  meanOf(x, float.Log).Exp(),
		"rms":      meanOf(x, func(v float) float { return v.Mul(v) }).Sqrt(),
		"min":      leader(x, float.Less),
		"absmax":   leader(x, func(a, b float) bool { return b.Abs().Less(a.Abs()) }),
		"median":   centre,
		"perc":     percentile(x, 0.95),
		"iqr":      percentile(x, 0.75).Sub(percentile(x, 0.25)),
		"trimmean": mean(s),
		"mode":     last(slices.MaxFunc(runs(x), byLength)),
		"antimode": last(slices.MinFunc(runs(x), byLength)),
		"madraw":   median(deviations),
		"pvar":     m2,
		"pcov":     m2,
		"dotprod":  sumOf(x, func(i int) float { return x[i].Mul(x[i]) }),
	}
	if len(x) > 1 {
		results["pskew"] = centralMoment(x, 3).Div(m2.Mul(m2).Mul(m2).Sqrt())
		results["pkurt"] = centralMoment(x, 4).Div(m2.Mul(m2)).Sub(whole(3))
	}
	return results
}
