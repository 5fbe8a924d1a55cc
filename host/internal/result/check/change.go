package check

import (
	"bytes"
	"math"
	"math/big"

	"github.com/tieout/tieout/sdk/float80"
)

// A change is one result of one group on both sides.
//
// Results are binary80, so 1.10 less 1.09 is not quite 0.01, and a long sum of cents is off in
// its last bits. A change therefore carries the doubt that rounding leaves, and a limit within
// that doubt counts as met.
type change struct {
	before, after, difference float80.Float
	baselineDoubt, doubt      float80.Float
}

const (
	// twoRoundings is twice the greatest relative error of one step in binary80.
	twoRoundings = 0x1p-63
	// maxDoubt keeps a cent visible in any total.
	maxDoubt = 0.001
	// residue is what amounts that cancel each other are taken to leave behind.
	residue = 2.5e-10
	// A result that has at most exactDigits is a decimal in its own right, not the work of rounding.
	exactDigits = 15
)

// newChange reads results in round-trip digits that were made of at most rows values a side.
func newChange(before, after []byte, rows [2]int64) (c change, err error) {
	if c.before, err = float80.Parse(before); err != nil {
		return c, err
	}
	if c.after, err = float80.Parse(after); err != nil {
		return c, err
	}
	c.difference = c.after.Sub(c.before)
	if finite(c.difference) {
		c.baselineDoubt = doubtOf(c.before, before, rows[0])
		c.doubt = least(c.baselineDoubt.Add(doubtOf(c.after, after, rows[1])), float80.FromFloat64(maxDoubt))
	}
	return c, nil
}

func doubtOf(x float80.Float, text []byte, rows int64) float80.Float {
	step := x.Abs().Mul(float80.FromFloat64(twoRoundings))
	if significantDigits(text) <= exactDigits {
		return step
	}
	doubt := step.Mul(float80.FromInt64(rows + 1))
	// Of small results, only those with empty low bits are what large amounts left behind.
	const smallResult, lowBits = 1e-4, 1<<12 - 1
	if _, mantissa := x.Bits(); mantissa&lowBits == 0 || order(x.Abs(), float80.FromFloat64(smallResult)) > 0 {
		doubt = doubt.Add(float80.FromFloat64(residue))
	}
	return doubt
}

func significantDigits(text []byte) int {
	digits, _, _ := bytes.Cut(text, []byte("e"))
	digits = bytes.Trim(digits, "-0.")
	return len(digits) - bytes.Count(digits, []byte("."))
}

func least(x, y float80.Float) float80.Float {
	if order(x, y) < 0 {
		return x
	}
	return y
}

// unavailable returns why the change cannot be held against a limit, or "".
func (c change) unavailable(percent bool) string {
	switch {
	case c.difference.IsNaN():
		return "no difference is available"
	case !percent:
		return ""
	case !finite(c.difference):
		return "no percentage of an infinite result"
	case order(c.before.Abs(), c.baselineDoubt) <= 0:
		return "no percentage of a zero baseline"
	}
	return ""
}

// excess is how far the size of the change lies beyond a limit, in the limit's own unit. It is
// negative within the limit.
func (c change) excess(l limit) (excess float80.Float, admitted bool) {
	unit := float80.FromInt64(1)
	if l.percent {
		unit = c.before.Abs().Div(float80.FromInt64(100))
	}
	bound := l.nearest.Mul(unit)
	if excess = c.difference.Abs().Sub(bound); l.floor {
		excess = excess.Neg()
	}
	boundDoubt := least(bound.Mul(float80.FromFloat64(4*twoRoundings)), float80.FromFloat64(maxDoubt))
	return excess.Div(unit), order(excess, c.doubt.Add(boundDoubt)) <= 0
}

// decimal returns a finite number without the digits that are in doubt.
func (c change) decimal(x float80.Float) string {
	const widest = 30
	doubt := c.doubt.Float64()
	if size := math.Abs(x.Float64()); !finite(x) || doubt == 0 || size > 1e30 {
		return x.String()
	}
	places := max(int(-math.Log10(doubt)), 0)
	if places > widest {
		return x.String()
	}
	exact, _ := new(big.Rat).SetString(x.String())
	return trimZeros(exact.FloatString(min(places, max(exactDigits-int(math.Log10(max(math.Abs(x.Float64()), 1e-30))), 3))))
}

// spell returns the change in the units of the limits.
func (c change) spell(ls limits) string {
	difference := c.decimal(c.difference)
	if !ls.hasPercent() || c.unavailable(true) != "" {
		return difference
	}
	share, _ := new(big.Rat).SetString(difference)
	baseline, _ := new(big.Rat).SetString(c.decimal(c.before))
	if baseline.Sign() == 0 {
		baseline.SetString(c.before.String())
	}
	percent := ls.spellPercent(share.Quo(share, baseline).Mul(share, big.NewRat(100, 1)))
	if ls[0].percent {
		return percent
	}
	return difference + " or " + percent
}

// span returns the two results.
func (c change) span() string { return c.decimal(c.before) + " -> " + c.decimal(c.after) }
