package check

import (
	"math"
	"math/big"

	"github.com/tieout/tieout/host/internal/engine/summary"
	"github.com/tieout/tieout/sdk/float80"
)

// A change is how far one figure of one group moved. A limit within its margin counts as met.
type change struct {
	// before, after and difference are nil where they are not finite, and floats then tell.
	before, after, difference, margin *big.Rat
	floats                            [2]float80.Float
}

func changeOf(c *summary.Change) change {
	made := change{before: c.Values[0], after: c.Values[1], margin: c.Margin, floats: c.Floats}
	if made.before != nil && made.after != nil {
		made.difference = new(big.Rat).Sub(made.after, made.before)
	}
	return made
}

func (c change) floatDifference() float80.Float { return c.floats[1].Sub(c.floats[0]) }

// unavailable returns why the change cannot be held against a limit, or "".
func (c change) unavailable(percent bool) string {
	switch {
	case c.difference == nil && c.floatDifference().IsNaN():
		return "no difference is available"
	case !percent:
		return ""
	case c.difference == nil:
		return "no percentage of an infinite result"
	case new(big.Rat).Abs(c.before).Cmp(c.margin) <= 0:
		return "no percentage of a zero baseline"
	}
	return ""
}

// excess is roughly how far the size of the change lies beyond a limit, in the limit's own unit,
// and negative within it. Admitted is exact.
func (c change) excess(l limit) (excess float80.Float, admitted bool) {
	if c.difference == nil && l.floor {
		return float80.Inf(-1), true
	} else if c.difference == nil {
		return float80.Inf(1), false
	}
	bound, unit := l.exact, new(big.Rat)
	if l.percent {
		unit.Quo(unit.Abs(c.before), hundred())
		bound = new(big.Rat).Mul(bound, unit)
	}
	over := new(big.Rat).Abs(c.difference)
	if over.Sub(over, bound); l.floor {
		over.Neg(over)
	}
	admitted = over.Cmp(c.margin) <= 0
	if unit.Sign() != 0 {
		over.Quo(over, unit)
	}
	rough, _ := over.Float64()
	return float80.FromFloat64(rough), admitted
}

func hundred() *big.Rat { return big.NewRat(100, 1) }

// text writes a figure in decimals, without the digits that lie within the margin.
func (c change) text(x *big.Rat, fallback float80.Float) string {
	const widest, significant = 40, 20
	if x == nil {
		return fallback.String()
	}
	rough, _ := new(big.Rat).Abs(x).Float64()
	places, ends := x.FloatPrec()
	if margin, _ := c.margin.Float64(); margin > 0 {
		places = max(int(-math.Log10(margin)), 0)
	} else if !ends {
		places = max(significant-int(math.Log10(max(rough, 1e-30))), 0)
	}
	if places > widest || rough > 1e40 {
		return fallback.String()
	}
	return trimZeros(x.FloatString(places))
}

// describe returns the change in the units of the limits.
func (c change) describe(ls limits) string {
	difference := c.text(c.difference, c.floatDifference())
	if !ls.hasPercent() || c.unavailable(true) != "" {
		return difference
	}
	share := new(big.Rat)
	if share.Abs(c.difference).Cmp(c.margin) > 0 {
		share.Mul(share.Quo(c.difference, c.before), hundred())
	} else {
		share.SetInt64(0)
	}
	if ls[0].percent {
		return ls.formatPercent(share)
	}
	return difference + " or " + ls.formatPercent(share)
}

// span returns the two figures.
func (c change) span() string {
	return c.text(c.before, c.floats[0]) + " -> " + c.text(c.after, c.floats[1])
}
