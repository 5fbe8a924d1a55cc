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

// tenths holds 10^-1, 10^-2 and so on, truncated.
var tenths = [...]wide{
	{uint128{0xCCCCCCCCCCCCCCCC, 0xCCCCCCCCCCCCCCCC}, -4},
	{uint128{0xA3D70A3D70A3D70A, 0x3D70A3D70A3D70A3}, -7},
	{uint128{0x83126E978D4FDF3B, 0x645A1CAC083126E9}, -10},
	{uint128{0xD1B71758E219652B, 0xD3C36113404EA4A8}, -14},
	{uint128{0xA7C5AC471B478423, 0x0FCF80DC33721D53}, -17},
	{uint128{0x8637BD05AF6C69B5, 0xA63F9A49C2C1B10F}, -20},
	{uint128{0xD6BF94D5E57A42BC, 0x3D32907604691B4C}, -24},
	{uint128{0xABCC77118461CEFC, 0xFDC20D2B36BA7C3D}, -27},
	{uint128{0x89705F4136B4A597, 0x31680A88F8953030}, -30},
	{uint128{0xDBE6FECEBDEDD5BE, 0xB573440E5A884D1B}, -34},
	{uint128{0xAFEBFF0BCB24AAFE, 0xF78F69A51539D748}, -37},
	{uint128{0x8CBCCC096F5088CB, 0xF93F87B7442E45D3}, -40},
	{uint128{0xE12E13424BB40E13, 0x2865A5F206B06FB9}, -44},
	{uint128{0xB424DC35095CD80F, 0x538484C19EF38C94}, -47},
	{uint128{0x901D7CF73AB0ACD9, 0x0F9D37014BF60A10}, -50},
	{uint128{0xE69594BEC44DE15B, 0x4C2EBE687989A9B3}, -54},
	{uint128{0xB877AA3236A4B449, 0x09BEFEB9FAD487C2}, -57},
	{uint128{0x9392EE8E921D5D07, 0x3AFF322E62439FCF}, -60},
	{uint128{0xEC1E4A7DB69561A5, 0x2B31E9E3D06C32E5}, -64},
	{uint128{0xBCE5086492111AEA, 0x88F4BB1CA6BCF584}, -67},
	{uint128{0x971DA05074DA7BEE, 0xD3F6FC16EBCA5E03}, -70},
	{uint128{0xF1C90080BAF72CB1, 0x5324C68B12DD6338}, -74},
	{uint128{0xC16D9A0095928A27, 0x75B7053C0F178293}, -77},
	{uint128{0x9ABE14CD44753B52, 0xC4926A9672793542}, -80},
	{uint128{0xF79687AED3EEC551, 0x3A83DDBD83F52204}, -84},
}

// scaleExactly returns digits * 10^exp if one multiplication is sure to give it.
func scaleExactly(sign uint16, digits uint64, exp int) (Float, bool) {
	switch {
	case digits == 0:
		return Float{0, sign}, true
	case uint(exp) <= maxPow5:
		hi, lo := bits.Mul64(digits, pow5[exp])
		return normalize(sign, 127+exp, hi, lo), true
	case uint(-exp-1) >= uint(len(tenths)):
		return Float{}, false
	}
	// A quotient by 5^25 or less lies at least 2^-60 of a last place from any midpoint, and this
	// product is off by less than 2^-62 of one.
	tenth, shift := &tenths[-exp-1], bits.LeadingZeros64(digits)&63
	hi, lo := bits.Mul64(digits<<shift, tenth.hi)
	below, _ := bits.Mul64(digits<<shift, tenth.lo)
	lo, carry := bits.Add64(lo, below, 0)
	hi += carry
	low := hi>>63 ^ 1
	hi, lo = hi<<low|lo>>63&low, lo<<low
	exp = tenth.exp + 64 - shift - int(low)
	if mant := hi + lo>>63; mant != 0 {
		return Float{mant, sign | uint16(exp+bias)}, true
	}
	return Float{topBit, sign | uint16(exp+1+bias)}, true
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
