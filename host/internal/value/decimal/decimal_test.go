package decimal

import (
	"bytes"
	"errors"
	"math"
	"math/big"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tieout/tieout/sdk"
)

func exact(t rapid.TB, text string) *big.Rat {
	value, ok := new(big.Rat).SetString(text)
	if !ok {
		t.Fatalf("%q is not a number", text)
	}
	return value
}

func draw(t *rapid.T) (Decimal, *big.Rat) {
	text := rapid.OneOf(
		rapid.StringMatching(`[-+]?[0-9]{1,22}(\.[0-9]{0,22})?(e[-+]?[0-9]{1,2})?`),
		rapid.StringMatching(`-?[0-9]{0,3}\.[059]{1,3}`),
		rapid.StringMatching(`-?(922337203685477580[6-9]|461168601842738790[34]|1|0)`),
	).Draw(t, "number")
	d, err := Parse([]byte(text))
	if err != nil {
		t.Fatalf("Parse(%q): %v", text, err)
	}
	return d, exact(t, text)
}

func TestArithmeticAgreesWithRationals(t *testing.T) {
	for range 20 {
		rapid.Check(t, func(t *rapid.T) {
			a, x := draw(t)
			b, y := draw(t)
			places := rapid.IntRange(0, 24).Draw(t, "places")
			decoded, rest := Decode(append(a.Append(nil), '!'))
			for name, c := range map[string]struct {
				got  Decimal
				want *big.Rat
			}{
				"sum": {a.Add(b), new(big.Rat).Add(x, y)}, "difference": {a.Sub(b), new(big.Rat).Sub(x, y)},
				"negated sum": {a.Add(b).Neg().Abs(), new(big.Rat).Abs(new(big.Rat).Add(x, y))},
				"product":     {a.Mul(b), new(big.Rat).Mul(x, y)}, "padded": {a.WithScale(places), x},
				"rounded": {a.Round(places), exact(t, x.FloatString(places))}, "decoded": {decoded, x},
			} {
				if exact(t, c.got.String()).Cmp(c.want) != 0 || c.got.Sign() != c.want.Sign() || c.got.IsZero() != (c.want.Sign() == 0) {
					t.Fatalf("%s is %s, want %s", name, c.got, c.want.FloatString(50))
				}
			}
			if a.Cmp(b) != x.Cmp(y) || string(rest) != "!" || decoded.Scale() != a.Scale() {
				t.Fatalf("Cmp is %d; decoding left %q at scale %d", a.Cmp(b), rest, decoded.Scale())
			}
		})
	}
}

func TestDivisionAgreesWithRationals(t *testing.T) {
	for range 20 {
		rapid.Check(t, func(t *rapid.T) {
			a, x := draw(t)
			b, y := draw(t)
			got, ok := a.Quo(b)
			if ok == b.IsZero() {
				t.Fatalf("dividing by %s gives %v", b, ok)
			} else if !ok {
				return
			}
			want := strings.TrimSuffix(strings.TrimRight(new(big.Rat).Quo(x, y).FloatString(QuotientScale), "0"), ".")
			if got.String() != want && (want != "-0" || got.String() != "0") {
				t.Fatalf("got %s, want %s", got, want)
			}
		})
	}
}

func TestShortening(t *testing.T) {
	for text, want := range map[string][3]string{
		"1234.5": {"1230", "1234.5", "1234.5"}, "-0.0012350": {"-0.00124", "0.00", "-0.001235"}, "0.00": {"0.00", "0.00", "0"},
		"999.699": {"1000", "999.69", "999.699"}, "-12345678901234567890.1290": {"-12300000000000000000", "-12345678901234567890.12", "-12345678901234567890.129"},
	} {
		d, _ := Parse([]byte(text))
		if got := [3]string{d.RoundSignificant(3).String(), d.Truncate(2).String(), d.Trim().String()}; got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestSpelling(t *testing.T) {
	for text, want := range map[string]string{
		"1.50": "1.50", "-0.00": "0.00", "+007": "7", ".5": "0.5", "5.": "5", "1E3": "1000", "1.5e-3": "0.0015", "-0e5": "0",
		"": "", "-": "", ".": "", "1e": "", "e1": "", "1_000": "", "1.2.3": "", " 1": "", "inf": "", "0x10": "", "--1": "",
	} {
		if got, err := Parse([]byte(text)); want == "" && err != ErrSyntax || want != "" && (err != nil || got.String() != want) {
			t.Errorf("Parse(%q) = %s, %v; want %q", text, got, err, want)
		}
	}
	if got := FromInt(math.MinInt64).Neg().Round(-18).String(); got != "9000000000000000000" {
		t.Errorf("the least int64, negated and rounded, is %s", got)
	}
}

func TestLimits(t *testing.T) {
	for text, refused := range map[string]bool{
		"1e1999": false, "1e2000": true, "1e-2000": false, "1e-2001": true, "1e999999999999": true,
		strings.Repeat("9", MaxDigits+1): true, strings.Repeat("0", 2*MaxDigits): false,
	} {
		if _, err := Parse([]byte(text)); errors.Is(err, sdk.ErrRefused) != refused {
			t.Errorf("Parse(%.20q): %v", text, err)
		}
	}
}

func FuzzCanonicalFormFollowsValue(f *testing.F) {
	for _, seed := range [][2]string{
		{"100", "10"}, {"1500.00", "15e2"}, {"-0.0", "0e9"}, {"0.010", "1e-2"}, {"10.5", "1.05e1"}, {"-1", "1"}, {"x", "."},
	} {
		f.Add([]byte(seed[0]), []byte(seed[1]))
	}
	f.Fuzz(func(t *testing.T, left, right []byte) {
		a, leftErr := Parse(left)
		b, rightErr := Parse(right)
		x, isNumber := AppendCanonical(nil, left)
		y, _ := AppendCanonical(nil, right)
		if isNumber != (leftErr != ErrSyntax) || leftErr == nil && rightErr == nil && bytes.Equal(x, y) != (a.Cmp(b) == 0) {
			t.Errorf("forms %q and %q for %s (%v) and %s", x, y, a, leftErr, b)
		}
	})
}
