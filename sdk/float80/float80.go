// Package float80 implements the 80-bit extended floating-point format of the x87 in software,
// with the same bits on every CPU. Every function rounds once, to nearest with ties to even.
//
// An invalid step gives a positive NaN. A NaN operand passes through with its sign; of two, the
// larger payload survives, and on a tie the positive one.
package float80

import (
	"math"
	"math/bits"
)

// A Float is a binary80 value, and its zero value is +0. The == operator compares bits; use Cmp
// to compare values.
type Float struct {
	// The order is the x87's, so that assembly can load a Float.
	mant    uint64
	signExp uint16
}

const (
	signBit  = 0x8000
	maxField = 0x7FFF // the exponent field of infinities and NaNs
	bias     = 16383
	minExp   = 1 - bias
	topBit   = 1 << 63
	quietNaN = 3 << 62
)

// FromBits returns the value with the given sign-and-exponent word and significand. Encodings
// that the x87 never produces are normalised, and NaNs are made quiet.
func FromBits(signExp uint16, mant uint64) Float {
	x := Float{mant, signExp}
	switch field := x.field(); {
	case field == maxField && mant != topBit:
		x.mant |= quietNaN
	case (field == 0) == (mant >= topBit):
		return normalize(x.sign(), max(field, 1)-bias, mant, 0)
	}
	return x
}

// Bits returns the sign-and-exponent word and the significand, whose integer bit is explicit.
func (x Float) Bits() (signExp uint16, mant uint64) { return x.signExp, x.mant }

// Inf returns positive infinity if sign >= 0, and negative infinity otherwise.
func Inf(sign int) Float { return infinity(signOf(sign < 0)) }

// NaN returns the positive NaN with no payload.
func NaN() Float { return Float{quietNaN, maxField} }

// FromInt64 returns n, exactly.
func FromInt64(n int64) Float {
	if n == 0 {
		return Float{}
	}
	sign, magnitude := splitSign(n)
	shift := bits.LeadingZeros64(magnitude)
	return Float{magnitude << (shift & 63), sign | uint16(bias+63-shift)}
}

// FromFloat64 returns f, exactly.
func FromFloat64(f float64) Float {
	raw := math.Float64bits(f)
	sign, field, fraction := uint16(raw>>48)&signBit, int(raw>>52&0x7FF), raw<<12>>1
	switch field {
	case 0:
		return normalize(sign, -1022, fraction, 0)
	case 0x7FF:
		return FromBits(sign|maxField, topBit|fraction)
	}
	return Float{topBit | fraction, sign | uint16(field-1023+bias)}
}

// Float64 returns the nearest float64.
func (x Float) Float64() float64 {
	sign := uint64(x.sign()) << 48
	exp := x.field() - bias
	switch {
	case x.IsNaN():
		return math.Float64frombits(sign | 0x7FF<<52 | x.mant<<1>>12)
	case exp > 1023:
		return math.Float64frombits(sign | 0x7FF<<52)
	}
	kept, rest := shiftRight(x.mant, 0, uint(11+max(-1022-exp, 0)))
	// The integer bit, and any carry out of it, add to the exponent field.
	return math.Float64frombits(sign | (uint64(max(exp+1022, 0))<<52 + kept + roundsUp(kept, rest)))
}

// IsNaN reports whether x is not a number.
func (x Float) IsNaN() bool { return x.field() == maxField && x.mant != topBit }

// IsInf reports whether x is an infinity of either sign.
func (x Float) IsInf() bool { return x.field() == maxField && x.mant == topBit }

// IsFinite reports whether x is neither an infinity nor a NaN.
func (x Float) IsFinite() bool { return x.field() != maxField }

// IsZero reports whether x is a zero of either sign.
func (x Float) IsZero() bool { return x.mant == 0 }

// Signbit reports whether the sign of x is negative, as it is for -0.
func (x Float) Signbit() bool { return x.sign() != 0 }

// Neg returns x with the other sign.
func (x Float) Neg() Float { return Float{x.mant, x.signExp ^ signBit} }

// Abs returns x with a positive sign.
func (x Float) Abs() Float { return Float{x.mant, x.signExp &^ signBit} }

// Cmp returns -1, 0 or +1 as x is less than, equal to or greater than y. The two zeros are equal.
// If either is a NaN it returns 0 and false.
func (x Float) Cmp(y Float) (order int, ordered bool) {
	switch {
	case x.IsNaN() || y.IsNaN():
		return 0, false
	case x == y || x.mant|y.mant == 0:
		return 0, true
	case x.sign() != y.sign() && x.Signbit(), x.sign() == y.sign() && x.smaller(y) != x.Signbit():
		return -1, true
	}
	return 1, true
}

// Less reports whether x < y, which is false if either is a NaN.
func (x Float) Less(y Float) bool {
	order, _ := x.Cmp(y)
	return order < 0
}

// smaller compares magnitudes.
func (x Float) smaller(y Float) bool {
	_, borrow := bits.Sub64(x.mant, y.mant, 0)
	return x.field()-y.field()-int(borrow) < 0
}

func (x Float) sign() uint16 { return x.signExp & signBit }
func (x Float) field() int   { return int(x.signExp &^ signBit) }

// unpack gives a finite nonzero magnitude as mant * 2^(exp-63), with the top bit of mant set.
func (x Float) unpack() (mant uint64, exp int) {
	if x.mant >= topBit {
		return x.mant, x.field() - bias
	}
	shift := bits.LeadingZeros64(x.mant)
	return x.mant << shift, minExp - shift
}

func infinity(sign uint16) Float { return Float{topBit, sign | maxField} }

func signOf(negative bool) uint16 {
	if negative {
		return signBit
	}
	return 0
}

func splitSign(n int64) (sign uint16, magnitude uint64) {
	mask := n >> 63
	return uint16(mask) & signBit, uint64(n ^ mask - mask)
}
