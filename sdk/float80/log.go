package float80

import (
	"math"
	"math/bits"
	"sync"
)

// Log and Exp work in signed 128-bit fixed point with this many bits of fraction. When their error
// leaves the rounding in doubt, they start again with as many bits as it takes.
const fixedBits = 112

// Log returns the natural logarithm of x.
func (x Float) Log() Float {
	switch {
	case x.IsZero():
		return Inf(-1)
	case x.IsNaN() || x == Inf(1):
		return x
	case x.Signbit():
		return NaN()
	case x == Float{topBit, bias}:
		return Float{}
	}
	// With x = 2^exp * m and a factor k/1024 close to 1/m, ln x = exp*ln 2 + ln(1024/k) + ln(1+z).
	mant, exp := x.unpack()
	tables := logTables()
	k := tables.factor[mant>>54&511]
	series, slack := logNearOne(mant, uint64(k))
	sum := tables.timesLn2(exp).add(tables.log[k-512]).add(series)

	negative := sum.signMask()
	w := newWide(sum.negatedIf(negative), 127-fixedBits)
	slack += 2*uint64(max(exp, -exp)) + 8
	shift := 127 - fixedBits - w.exp
	if shift+bits.Len64(slack) > 62 || nearHalf(w.lo, slack<<(shift&63)) {
		return preciseLog(mant, exp)
	}
	return round(uint16(negative)&signBit, w.exp, w.hi, w.lo)
}

// logNearOne returns ln(1+z) for z = mant*k/2^73 - 1, which is under 2^-9 in size, and a bound on
// the part of its error that grows with z.
func logNearOne(mant, k uint64) (log uint128, slack uint64) {
	const one = math.MaxUint64
	hi, lo := bits.Mul64(mant, k)
	negative := uint64(int64(hi-512) >> 63)
	z := lo ^ negative - negative // |z| * 2^73
	var square uint128            // z^2 * 2^146
	square.hi, square.lo = bits.Mul64(z, z)
	// ln(1+z) = z - z^2/2 + z^3 * (1/3 - z/4 + ...), where 64 bits are enough for the bracket.
	w := square.hi >> 18
	even := one/3 + mulHigh64(w, one/5+mulHigh64(w, one/7+mulHigh64(w, one/9)))
	odd := mulHigh64(z, one/4+mulHigh64(w, one/6+mulHigh64(w, one/8+mulHigh64(w, one/10)))) >> 9
	bracket := even - (odd ^ negative - negative)
	cubic := square.mulHigh(uint128{mulHigh64(z, bracket), 0}).down(155 - fixedBits)
	log = uint128{0, z}.up(fixedBits - 73).add(cubic).negatedIf(negative)
	return log.sub(square.down(147 - fixedBits)), square.hi >> 38
}

// Exp returns e to the power x.
func (x Float) Exp() Float {
	const hugeExp, tinyExp = 14, -66
	exp := x.field() - bias
	switch {
	case x.IsNaN():
		return x
	case exp >= hugeExp && x.Signbit():
		return Float{}
	case exp >= hugeExp:
		return Inf(1)
	case exp < tinyExp:
		return Float{topBit, bias}
	}
	// With x = n*ln 2 + r and 0 <= r < 1, e^x = 2^n * e^r.
	tables := logTables()
	n := int(math.Floor(x.Float64()/math.Ln2 - 0.01))
	var r uint128
	r.hi, r.lo = shiftRight(x.mant, 0, uint(127-fixedBits-exp))
	r = r.negatedIf(-uint64(x.sign() >> 15)).sub(tables.timesLn2(n)).up(128 - fixedBits)
	var sum uint128
	for i := len(tables.taylor) - 1; i >= 0; i-- {
		sum = sum.mulHigh(r).add(tables.taylor[i])
	}
	const slack = 1 << 34 // n times the error of ln 2, with room to spare
	w := newWide(sum, n+1)
	if w.exp < minExp || nearHalf(w.lo, slack) {
		return preciseExp(x, n)
	}
	return round(0, w.exp, w.hi, w.lo)
}

type tables struct {
	factor [512]uint16  // k, by the nine bits that follow the top of a significand
	log    [513]uint128 // ln(1024/k), from k = 512
	taylor [26]uint128  // 2^126 / i!
}

func (t *tables) timesLn2(n int) uint128 {
	negative := uint64(n >> 63)
	return t.log[0].times(uint64(n) ^ negative - negative).negatedIf(negative)
}

var logTables = sync.OnceValue(func() *tables {
	t := new(tables)
	for i := range t.factor {
		t.factor[i] = uint16((2<<20/(1025+2*i) + 1) / 2)
	}
	// On either side of 1, the logarithm must not be a small difference of large terms.
	t.factor[0], t.factor[511] = 1024, 512

	var sum uint128 // in units of 2^-128
	for k := uint64(1023); k >= 512; k-- {
		// ln((k+1)/k) = 2 atanh(1/q)
		q := 2*k + 1
		power := uint128{math.MaxUint64, math.MaxUint64}.over(q).up(1)
		for n := uint64(1); power != (uint128{}); n += 2 {
			sum, power = sum.add(power.over(n)), power.over(q*q)
		}
		t.log[k-512] = sum.down(128 - fixedBits)
	}

	t.taylor[0] = uint128{1 << 62, 0}
	for i := 1; i < len(t.taylor); i++ {
		t.taylor[i] = t.taylor[i-1].over(uint64(i))
	}
	return t
})
