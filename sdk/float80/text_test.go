package float80

import (
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
)

func checkParse(t *testing.T, text string) {
	t.Helper()
	ratio, _ := new(big.Rat).SetString(text)
	want := nearest(new(big.Float).SetPrec(uint(400 + 4*len(text))).SetRat(ratio))
	got, err := Parse([]byte(text))
	if got != want || err != nil && want.field() > 1 && want.IsFinite() {
		t.Fatalf("%.60s: got %#v, %v, want %#v", text, got, err, want)
	}
}

func TestParseAgreesWithBig(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for i := range 30000 {
		digits, exp := 1+r.Int64()>>(1+r.IntN(62)), r.IntN(70)-35
		if i%20 == 0 {
			exp = r.IntN(10000) - 5000
		}
		text := fmt.Sprintf("%de%d", digits, exp)
		checkParse(t, text)
		if got, _ := Parse([]byte(text)); FromDecimal(-digits, exp) != got.Neg() {
			t.Fatalf("FromDecimal of -%s: got %#v, want %#v", text, FromDecimal(-digits, exp), got.Neg())
		}
		checkParse(t, fmt.Sprintf("%d.%d%de%d", digits, r.Uint64(), r.Uint32(), exp))
		checkParse(t, fmt.Sprintf("0x%x.%x%xp%d", digits, r.Uint64(), r.Uint32(), 3*exp))
	}
}

func TestParseBreaksTiesByTheLastDigit(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	for range 500 {
		x := Float{r.Uint64() | topBit, uint16(bias - 100 + r.IntN(200))}
		midpoint := new(big.Float).SetPrec(65).Add(exact(x), exact(Float{topBit, x.signExp - 64}))
		text := midpoint.Text('f', 200)
		checkParse(t, text)
		checkParse(t, text+"1")
		checkParse(t, midpoint.Text('e', 18+r.IntN(30)))
	}
}

func TestParseLongText(t *testing.T) {
	zeros := strings.Repeat("0", 1_000_000)
	const midpoint = "18446744073709551617" // 2^64 + 1
	for _, c := range [][2]string{
		{midpoint + "." + zeros, "18446744073709551616"},
		{midpoint + "." + zeros + "1", "18446744073709551618"},
		{"0." + zeros + "25e1000001", "2.5"},
		{"1" + zeros + "e-" + zeros + "1000000", "1"},
		{"0x1.0000000000000001" + zeros + "1", "0x1.0000000000000002"},
		{"0e" + strings.Repeat("9", 1000), "0"},
	} {
		if got := mustParse(t, c[0]); got != mustParse(t, c[1]) {
			t.Errorf("%.30s: got %v, want %s", c[0], got, c[1])
		}
	}
}

func TestParsePrefix(t *testing.T) {
	for _, c := range []struct {
		text string
		used int
		err  error
	}{
		{"", 0, ErrSyntax}, {"-", 0, ErrSyntax}, {",", 0, ErrSyntax}, {"e5", 0, ErrSyntax}, {"+-1", 0, ErrSyntax},
		{" \t\r+5,", 6, nil}, {",5 ", 2, nil}, {"1.5", 1, nil}, {"1e", 1, nil}, {"1e+", 1, nil},
		{"0x", 1, nil}, {"0x,p1", 1, nil}, {"0X1eP", 4, nil}, {"INFINIT", 3, nil}, {"-Infinity", 9, nil},
		{"nan(", 3, nil}, {"nan(a_1)", 8, nil}, {"nan(-)", 3, nil},
		{"1e4933", 6, ErrRange}, {"1e-4940", 7, ErrRange}, {"1e-99999999999999999999", 23, ErrRange},
		{"0x1p-16445", 10, nil}, {"0x1p-16446", 10, ErrRange}, {"0x1p99999999999", 15, ErrRange},
		{"0x1,ffffffffffffffffp-16383", 27, nil}, {"0x1,fffffffffffffffep-16383", 27, ErrRange},
	} {
		if _, used, err := ParsePrefix([]byte(c.text), ','); used != c.used || !errors.Is(err, c.err) {
			t.Errorf("%q: got %d, %v, want %d, %v", c.text, used, err, c.used, c.err)
		}
	}
}

func TestAppendAgreesWithBig(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	for i := range 30000 {
		x := randomFloat(r)
		if i%200 != 0 { // math/big is slow with extreme exponents
			x = Float{x.mant | topBit, x.sign() | uint16(bias-120+r.IntN(240))}
		}
		if i%2 == 1 {
			x = FromDecimal([]int64{1 + r.Int64N(1e6), 5, 25, 9995, 1e18 - 1, 0}[r.IntN(6)], r.IntN(40)-20)
		}
		verb, precision := "efg"[r.IntN(3)], r.IntN(25)
		want := exact(x).Text(verb, precision)
		if verb == 'g' {
			want = generalForm(exact(x), max(precision, 1))
		}
		if got := string(x.Append(nil, verb, precision)); got != want {
			t.Fatalf("%%.%d%c of %#v: got %s, want %s", precision, verb, x, got, want)
		}
		if back := mustParse(t, x.String()); back != x {
			t.Fatalf("%#v came back from %v as %#v", x, x, back)
		}
	}
}

func TestEverydayNumbersAgreeWithBig(t *testing.T) {
	r := rand.New(rand.NewPCG(6, 6))
	for range 40000 {
		power := int64(1)
		for range r.IntN(19) {
			power *= 10
		}
		digits := []int64{power, power - 1, power + 5, r.Int64N(power), r.Int64N(power)*5 + 5}[r.IntN(5)]
		x, precision := FromDecimal(digits*int64(1-2*r.IntN(2)), -r.IntN(1+r.IntN(18))), 1+r.IntN(17)
		if got, want := string(x.Append([]byte("="), 'g', precision)), "="+generalForm(exact(x), precision); got != want {
			t.Fatalf("%%.%dg of %#v: got %s, want %s", precision, x, got, want)
		}
	}
}

// generalForm is C's %g, which math/big's differs from.
func generalForm(f *big.Float, precision int) string {
	digits, exponent, _ := strings.Cut(f.Text('e', precision-1), "e")
	exp, _ := new(big.Int).SetString(exponent, 10)
	if e := int(exp.Int64()); e >= -4 && e < precision {
		digits, exponent = f.Text('f', precision-1-e), ""
	} else {
		exponent = "e" + exponent
	}
	if strings.Contains(digits, ".") {
		digits = strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
	}
	return digits + exponent
}

func TestHexadecimalLayout(t *testing.T) {
	for _, c := range []struct {
		value     string
		precision int
		want      string
	}{
		{"1", -1, "0x8p-3"}, {"-0", -1, "-0x0p+0"}, {"0", 2, "0x0.00p+0"}, {"0.1", -1, "0xc.ccccccccccccccdp-7"},
		{"15.5", 0, "0x1p+4"}, {"8.5", 0, "0x8p+0"}, {"3", 17, "0xc.00000000000000000p-2"},
		{"0x1p-16445", -1, "0x0.000000000000001p-16385"},
	} {
		if got := string(mustParse(t, c.value).Append(nil, 'a', c.precision)); got != c.want {
			t.Errorf("%s to %d places: got %s, want %s", c.value, c.precision, got, c.want)
		}
	}
}

func TestStringIsShortAndPlain(t *testing.T) {
	for _, text := range []string{"0", "-0", "0.1", "-1234.56", "100000000000000000000", "1e+21", "0.0000001", "1e-08", "18446744073709551615", "-inf", "nan"} {
		if got := mustParse(t, text).String(); got != text {
			t.Errorf("got %s, want %s", got, text)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"0.1", "-1e4932", "0x1.8p-16440", " +inf", "123456789012345678901234567890123456789012"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if x, err := Parse([]byte(text)); err == nil && !x.IsNaN() && mustParse(t, x.String()) != x {
			t.Errorf("%q does not come back from %v", text, x)
		}
	})
}
