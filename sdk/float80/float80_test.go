package float80

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func exact(x Float) *big.Float {
	f := new(big.Float).SetUint64(x.mant)
	f.SetMantExp(f, max(x.field(), 1)-bias-63)
	if x.Signbit() {
		f.Neg(f)
	}
	return f
}

// nearest rounds with math/big alone.
func nearest(f *big.Float) Float {
	sign, size := signOf(f.Signbit()), new(big.Float).Abs(f)
	smallestNormal := exact(Float{topBit, 1})
	if size.Cmp(smallestNormal) < 0 {
		// Beside the smallest normal value, 64 bits end where the subnormals do.
		sum := new(big.Float).SetPrec(64).Add(size, smallestNormal)
		mant, _ := sum.SetMantExp(sum.Sub(sum, smallestNormal), 16445).Uint64()
		return Float{mant, sign | uint16(mant>>63)}
	}
	exp := size.SetPrec(64).MantExp(size) - 1
	if exp > bias {
		return infinity(sign)
	}
	mant, _ := size.SetMantExp(size, 64).Uint64()
	return Float{mant, sign | uint16(exp+bias)}
}

// randomFloat favours the significands and exponents at which rounding is delicate.
func randomFloat(r *rand.Rand) Float {
	mants := [...]uint64{r.Uint64(), r.Uint64(), r.Uint64() << r.IntN(64), r.Uint64() >> r.IntN(64), ^(r.Uint64() >> r.IntN(64))}
	fields := [...]int{bias - 70 + r.IntN(140), bias - 2 + r.IntN(4), r.IntN(maxField), max(r.IntN(90)-20, 0), maxField - 1 - r.IntN(3)}
	mant, field := mants[r.IntN(len(mants))]|topBit, fields[r.IntN(len(fields))]
	if field == 0 {
		mant >>= 1 + r.IntN(63)
	}
	return Float{mant, signOf(r.IntN(2) == 0) | uint16(field)}
}

func mustParse(t *testing.T, text string) Float {
	t.Helper()
	x, err := Parse([]byte(text))
	if err != nil {
		t.Fatalf("%.40q: %v", text, err)
	}
	return x
}

func TestArithmeticAgreesWithBig(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 60000 {
		x, y := randomFloat(r), randomFloat(r)
		a, b := exact(x), exact(y)
		check := func(name string, got Float, want *big.Float) {
			if got != nearest(want) {
				t.Fatalf("%s of %#v and %#v: got %#v, want %#v", name, x, y, got, nearest(want))
			}
		}
		wide := func() *big.Float { return new(big.Float).SetPrec(300) }
		check("sum", x.Add(y), wide().Add(a, b))
		check("difference", x.Sub(y), wide().Sub(a, b))
		check("product", x.Mul(y), wide().Mul(a, b))
		check("quotient", x.Div(y), wide().Quo(a, b))
		check("root", x.Abs().Sqrt(), wide().Sqrt(wide().Abs(a)))
		if order, ordered := x.Cmp(y); order != a.Cmp(b) || !ordered {
			t.Fatalf("%#v against %#v: got %d", x, y, order)
		}
		want, _ := a.Float64()
		if got := x.Float64(); math.Float64bits(got) != math.Float64bits(want) {
			t.Fatalf("%#v as float64: got %v, want %v", x, got, want)
		}
		if !math.IsInf(want, 0) {
			check("float64", FromFloat64(want), big.NewFloat(want))
		}
		n := int64(x.mant) >> r.IntN(64)
		check("integer", FromInt64(n), wide().SetInt64(n))
		check("bits", FromBits(x.Bits()), a)
	}
}

func TestSpecialValues(t *testing.T) {
	unary := func(f func(Float) Float) func(x, _ Float) Float { return func(x, _ Float) Float { return f(x) } }
	steps := map[string]func(x, y Float) Float{
		"+": Float.Add, "-": Float.Sub, "*": Float.Mul, "/": Float.Div,
		"sqrt": unary(Float.Sqrt), "log": unary(Float.Log), "exp": unary(Float.Exp),
	}
	for _, c := range [][4]string{
		{"inf", "-", "inf", "nan"}, {"-inf", "+", "-inf", "-inf"}, {"1", "-", "inf", "-inf"},
		{"-0", "*", "inf", "nan"}, {"-0", "/", "0", "nan"}, {"inf", "/", "-inf", "nan"},
		{"-1", "/", "0", "-inf"}, {"-1", "/", "inf", "-0"}, {"-0", "*", "3", "-0"},
		{"-0", "+", "-0", "-0"}, {"-0", "+", "0", "0"}, {"-2", "+", "2", "0"}, {"-0", "-", "0", "-0"}, {"0", "+", "-3", "-3"},
		{"1", "-", "-nan", "-nan"}, {"-nan", "+", "nan", "nan"}, {"nan", "*", "-nan", "nan"}, {"inf", "+", "-nan", "-nan"},
		{"nan(1)", "+", "-nan(0x2)", "-nan(2)"}, {"nan(010)", "/", "-nan(09)", "nan(8)"},
		{"-0", "sqrt", "0", "-0"}, {"-1", "sqrt", "0", "nan"}, {"inf", "sqrt", "0", "inf"},
		{"-0", "log", "0", "-inf"}, {"-1", "log", "0", "nan"}, {"1", "log", "0", "0"}, {"-nan", "log", "0", "-nan"},
		{"2", "log", "0", "0.693147180559945309417232121458"}, {"1e-300", "log", "0", "-690.775527898213705205397436405"},
		{"1", "exp", "0", "2.71828182845904523536028747135"}, {"-10", "exp", "0", "4.53999297624848515355915155606e-5"},
		{"-0", "exp", "0", "1"}, {"-inf", "exp", "0", "0"}, {"12000", "exp", "0", "inf"}, {"-12000", "exp", "0", "0"},
		{"-11398.8", "exp", "0", "0x1p-16445"},
	} {
		if got := steps[c[1]](mustParse(t, c[0]), mustParse(t, c[2])); got != mustParse(t, c[3]) {
			t.Errorf("%s %s %s: got %v, want %s", c[0], c[1], c[2], got, c[3])
		}
	}
}

// bigExp squares its way up from a tiny argument, which shares no step with Exp.
func bigExp(x *big.Float) *big.Float {
	const halvings, precision = 40, 320
	small := new(big.Float).SetMantExp(x, -halvings)
	sum, term := new(big.Float).SetPrec(precision), big.NewFloat(1).SetPrec(precision)
	for i := 1.0; i < 14; i++ {
		sum.Add(sum, term)
		term.Quo(term.Mul(term, small), big.NewFloat(i))
	}
	for range halvings {
		sum.Mul(sum, sum)
	}
	return sum
}

func TestLogAndExpRoundCorrectly(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 6000 {
		x := randomFloat(r).Abs()
		got := x.Log()
		// One Newton step from a nearly right answer doubles its digits.
		power := bigExp(exact(got))
		want := nearest(power.Add(power.Sub(power.Quo(exact(x), power), big.NewFloat(1)), exact(got)))
		if got != want || !got.IsZero() && preciseLog(x.unpack()) != want {
			t.Fatalf("log %#v: got %#v, want %#v", x, got, want)
		}

		x.signExp = signOf(r.IntN(2) == 0) | uint16(bias+13-r.IntN(1+r.IntN(90)))
		x.mant |= topBit
		if got, want := x.Exp(), nearest(bigExp(exact(x))); got != want {
			t.Fatalf("exp %#v: got %#v, want %#v", x, got, want)
		}
	}
}
