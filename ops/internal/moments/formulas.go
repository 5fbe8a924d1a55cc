package moments

import (
	"github.com/tieout/tieout/ops/internal/series"
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/float80"
)

func whole(n int) float { return float80.FromInt64(int64(n)) }

func variance(x *sdk.Numbers, lost int) float {
	return series.CentredPowers(x, series.Mean(x), false).Squares.Div(whole(x.Len() - lost))
}

func covariance(x, y *sdk.Numbers, lost int) float {
	return series.CentredProducts(x, y, series.Mean(x), series.Mean(y)).Div(whole(x.Len() - lost))
}

func pearson(x, y *sdk.Numbers, lost int) float {
	return covariance(x, y, lost).Div(variance(x, lost).Sqrt().Mul(variance(y, lost).Sqrt()))
}

func dotProduct(x, y *sdk.Numbers) float { return series.CentredProducts(x, y, float{}, float{}) }

// A shape holds the second, third and fourth central moments of n values.
type shape struct {
	n          int
	m2, m3, m4 float
}

func ofShape(formula func(shape) float) func(*sdk.Numbers) float {
	return func(x *sdk.Numbers) float {
		sums, n := series.CentredPowers(x, series.Mean(x), true), whole(x.Len())
		return formula(shape{x.Len(), sums.Squares.Div(n), sums.Cubes.Div(n), sums.Fourths.Div(n)})
	}
}

// plus returns n + k.
func (s shape) plus(k int) float { return whole(s.n + k) }

func (s shape) skewness() float { return s.m3.Div(s.m2.Mul(s.m2).Mul(s.m2).Sqrt()) }

func (s shape) sampleSkewness() float {
	return s.skewness().Mul(s.plus(0).Mul(s.plus(-1)).Sqrt().Div(s.plus(-2)))
}

func (s shape) kurtosis() float { return s.m4.Div(s.m2.Mul(s.m2)).Sub(whole(3)) }

func (s shape) sampleKurtosis() float {
	return s.kurtosis().Mul(s.plus(1)).Add(whole(6)).Mul(s.plus(-1).Div(s.plus(-2).Mul(s.plus(-3))))
}

func (s shape) jarqueBera() float {
	skew, kurt := s.skewness(), s.kurtosis()
	return chiSquaredTail(skew.Mul(skew).Add(kurt.Mul(kurt).Div(whole(4))).Mul(s.plus(0)).Div(whole(6)))
}

func (s shape) dagostinoPearson() float {
	n := s.plus(0)
	k := float80.FromFloat64(6 * float64(s.n) * float64(s.n-1)) // rounded as a float64, by definition
	skewError := k.Div(s.plus(-2).Mul(s.plus(1)).Mul(s.plus(3))).Sqrt()
	kurtError := whole(2).Mul(skewError).Mul(n.Mul(n).Sub(whole(1)).Div(s.plus(-3).Mul(s.plus(5))).Sqrt())
	a, b := s.sampleSkewness().Div(skewError), s.sampleKurtosis().Div(kurtError)
	return chiSquaredTail(a.Mul(a).Add(b.Mul(b)))
}

// chiSquaredTail is the upper tail for two degrees of freedom.
func chiSquaredTail(statistic float) float {
	if statistic.IsNaN() {
		return float80.NaN()
	}
	return whole(1).Sub(whole(1).Sub(statistic.Div(whole(-2)).Exp()))
}
