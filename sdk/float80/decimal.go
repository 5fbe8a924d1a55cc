package float80

import (
	"math/big"
	"math/bits"
)

// FromDecimal returns the value nearest to digits * 10^exp.
func FromDecimal(digits int64, exp int) Float {
	sign, magnitude := splitSign(digits)
	if x, ok := scaleExactly(sign, magnitude, exp); ok {
		return x
	}
	if x, ok := scaleNearly(sign, uint128{0, magnitude}, exp, false); ok {
		return x
	}
	x, _ := scaleBig(sign, new(big.Int).SetUint64(magnitude), exp)
	return x
}

// maxPow5 is the largest power of five that fits in 64 bits.
const maxPow5 = 27

var pow5 = [maxPow5 + 1]uint64{
	1, 5, 25, 125, 625, 3125, 15625, 78125, 390625, 1953125, 9765625, 48828125, 244140625,
	1220703125, 6103515625, 30517578125, 152587890625, 762939453125, 3814697265625,
	19073486328125, 95367431640625, 476837158203125, 2384185791015625, 11920928955078125,
	59604644775390625, 298023223876953125, 1490116119384765625, 7450580596923828125,
}

// scaleExactly returns digits * 10^exp if one multiplication or division gives it.
func scaleExactly(sign uint16, digits uint64, exp int) (Float, bool) {
	switch {
	case digits == 0:
		return Float{0, sign}, true
	case exp < -maxPow5 || exp > maxPow5:
		return Float{}, false
	case exp >= 0:
		hi, lo := bits.Mul64(digits, pow5[exp])
		return normalize(sign, 127+exp, hi, lo), true
	}
	divisor := pow5[-exp]
	a, b := bits.LeadingZeros64(digits)&63, bits.LeadingZeros64(divisor)&63
	return divide(sign, b-a+exp, digits<<a, divisor<<b), true
}

// scaleNearly returns digits * 10^exp, for nonzero digits, if 128-bit arithmetic proves that the
// result is well inside the normal range and correctly rounded. A number that was cut short keeps
// at least 37 digits.
func scaleNearly(sign uint16, digits uint128, exp int, cutShort bool) (Float, bool) {
	if exp < -maxNearPow10 || exp > maxNearPow10 {
		return Float{}, false
	}
	product := newWide(digits, 127).mul(nearPow10(exp))
	slack := uint64(nearSlack)
	if cutShort {
		slack += 512
	}
	if product.exp <= minExp || product.exp >= bias || nearHalf(product.lo, slack) {
		return Float{}, false
	}
	return round(sign, product.exp, product.hi, product.lo), true
}

// scaleBig returns digits * 10^exp, for positive digits, and whether that is in range.
func scaleBig(sign uint16, digits *big.Int, exp int) (x Float, inRange bool) {
	const beyondRange = 5000
	switch {
	case exp > beyondRange:
		return infinity(sign), false
	case exp < -beyondRange-digits.BitLen()/3:
		return Float{0, sign}, false
	case exp >= 0:
		return roundBig(sign, digits.Mul(digits, bigPow5(exp)), exp, false)
	}
	divisor := bigPow5(-exp)
	shift := max(divisor.BitLen()-digits.BitLen()+130, 0)
	quotient, remainder := digits.QuoRem(digits.Lsh(digits, uint(shift)), divisor, new(big.Int))
	return roundBig(sign, quotient, exp-shift, remainder.Sign() != 0)
}

// roundBig returns n * 2^exp, for a positive n that is a little larger if inexact, and whether
// that is in range.
func roundBig(sign uint16, n *big.Int, exp int, inexact bool) (x Float, inRange bool) {
	top := wideFromBig(n, exp)
	if inexact || n.BitLen()-int(n.TrailingZeroBits()) > 128 {
		top.lo |= 1
	}
	return roundInRange(sign, top)
}

// roundInRange also reports that the result neither overflowed nor is both tiny and inexact.
func roundInRange(sign uint16, w wide) (x Float, inRange bool) {
	x = round(sign, w.exp, w.hi, w.lo)
	carries := w.hi+roundsUp(w.hi, w.lo) == 0
	if w.exp >= minExp || w.exp == minExp-1 && carries {
		return x, x.IsFinite()
	}
	_, lost := shiftRight(w.hi, w.lo, uint(minExp-w.exp))
	return x, lost == 0
}

func bigPow5(n int) *big.Int {
	return new(big.Int).Exp(big.NewInt(5), big.NewInt(int64(n)), nil)
}
