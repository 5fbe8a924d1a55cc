package float80

import (
	"math"
	"math/bits"
)

// Add returns x + y.
func (x Float) Add(y Float) Float {
	// Which operand is larger, and whether the signs differ, are as good as random in a column of
	// data, so neither is a branch.
	_, borrow := bits.Sub64(x.mant, y.mant, 0)
	swap := uint64((x.field() - y.field() - int(borrow)) >> 63)
	mants, words := (x.mant^y.mant)&swap, (x.signExp^y.signExp)&uint16(swap)
	x, y = Float{x.mant ^ mants, x.signExp ^ words}, Float{y.mant ^ mants, y.signExp ^ words}
	switch {
	case !x.IsFinite():
		return addNonFinite(x, y)
	case x.mant == 0:
		return Float{0, x.signExp & y.signExp}
	}
	field := max(x.field(), 1)
	// Both move one bit down, which leaves room for a carry.
	gap := uint(field-max(y.field(), 1)) + 1
	hi, lo := y.mant>>(gap&63), y.mant<<(-gap&63)
	if gap > 63 {
		hi, lo = shiftRight(y.mant, 0, gap)
	}
	subtract := uint64((x.signExp ^ y.signExp) >> 15)
	lo, carry := bits.Add64(x.mant<<63, lo^-subtract, subtract)
	hi, _ = bits.Add64(x.mant>>1, hi^-subtract, carry)
	if hi|lo == 0 {
		return Float{}
	}
	return normalize(x.sign(), field-bias+1, hi, lo)
}

func addNonFinite(larger, smaller Float) Float {
	switch {
	case larger.IsNaN():
		return survivingNaN(larger, smaller)
	case smaller == larger.Neg():
		return NaN()
	}
	return larger
}

// Sub returns x - y. A NaN keeps its sign.
func (x Float) Sub(y Float) Float {
	if y.IsNaN() {
		return survivingNaN(x, y)
	}
	return x.Add(y.Neg())
}

// Mul returns x * y.
func (x Float) Mul(y Float) Float {
	sign := x.sign() ^ y.sign()
	if !x.IsFinite() || !y.IsFinite() {
		switch {
		case x.IsNaN() || y.IsNaN():
			return survivingNaN(x, y)
		case x.IsZero() || y.IsZero():
			return NaN()
		}
		return infinity(sign)
	}
	hi, lo := bits.Mul64(x.mant, y.mant)
	return normalize(sign, max(x.field(), 1)+max(y.field(), 1)-2*bias+1, hi, lo)
}

// Div returns x / y.
func (x Float) Div(y Float) Float {
	sign := x.sign() ^ y.sign()
	if !x.IsFinite() || !y.IsFinite() || x.IsZero() || y.IsZero() {
		switch {
		case x.IsNaN() || y.IsNaN():
			return survivingNaN(x, y)
		case x.Abs() == y.Abs():
			return NaN()
		case x.IsInf() || y.IsZero():
			return infinity(sign)
		}
		return Float{0, sign}
	}
	a, aExp := x.unpack()
	b, bExp := y.unpack()
	_, less := bits.Sub64(a, b, 0)
	halve := (less ^ 1) & 1
	quotient, remainder := divide(a>>halve, a&halve<<63, b)
	// A quotient of two 64-bit numbers is never exactly halfway between two others.
	_, overHalf := bits.Sub64(b-remainder, remainder, 0)
	return round(sign, aExp-bExp-int(less), quotient, overHalf<<63|sticky(remainder))
}

// reciprocals has (2^128-1)/d - 2^64 for each divisor d whose significant bits are its top eight.
var reciprocals = func() (table [128]uint64) {
	for i := range table {
		d := topBit | uint64(i)<<56
		table[i], _ = bits.Div64(^d, math.MaxUint64, d)
	}
	return table
}()

// divide is bits.Div64 for a divisor with its top bit set. A small count, as in most means, goes by
// Möller and Granlund's reciprocal, since many CPUs divide slowly.
func divide(hi, lo, d uint64) (quotient, remainder uint64) {
	if d<<8 != 0 {
		return bits.Div64(hi, lo, d)
	}
	quotient, fraction := bits.Mul64(reciprocals[d>>56&127], hi)
	fraction, carry := bits.Add64(fraction, lo, 0)
	quotient += hi + carry + 1
	remainder = lo - quotient*d
	_, over := bits.Sub64(fraction, remainder, 0)
	if quotient, remainder = quotient-over, remainder+d&-over; remainder >= d {
		return quotient + 1, remainder - d
	}
	return quotient, remainder
}

// Sqrt returns the square root of x.
func (x Float) Sqrt() Float {
	switch {
	case x.IsNaN() || x.IsZero() || x == Inf(1):
		return x
	case x.Signbit():
		return NaN()
	}
	hi, exp := x.unpack()
	var lo uint64
	if exp&1 == 0 {
		hi, lo = hi>>1, hi<<63
	}
	root := floorSqrt(hi, lo)
	squareHi, squareLo := bits.Mul64(root, root)
	restLo, borrow := bits.Sub64(lo, squareLo, 0)
	if hi-squareHi-borrow != 0 || restLo > root {
		return round(0, exp>>1, root, topBit|1)
	}
	return round(0, exp>>1, root, 0)
}

// floorSqrt returns the integer root of a 128-bit number of at least 2^126.
func floorSqrt(hi, lo uint64) uint64 {
	// Newton's steps fall to the root from any guess above it.
	root := uint64(math.MaxUint64)
	if guess := uint64(math.Sqrt(float64(hi))*(1<<24)) + 64; guess < 1<<56 {
		root = guess << 8
	}
	for hi < root {
		quotient, _ := bits.Div64(hi, lo, root)
		if quotient >= root {
			break
		}
		root = quotient + (root-quotient)/2
	}
	return root
}

func survivingNaN(x, y Float) Float {
	if !x.IsNaN() || y.IsNaN() && (y.mant > x.mant || y.mant == x.mant && x.Signbit()) {
		return y
	}
	return x
}
