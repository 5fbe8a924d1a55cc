package figure

import (
	"math/big"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tieout/tieout/sdk/float80"
)

func TestTotalIsExact(t *testing.T) {
	decimal := rapid.OneOf(rapid.StringMatching(`-?[0-9]{1,22}(\.[0-9]{1,20})?`), rapid.Just("999999999999999999"))
	rapid.Check(t, func(t *rapid.T) {
		var got Total
		want := new(big.Rat)
		for _, d := range rapid.SliceOfN(decimal, 0, 60).Draw(t, "amounts") {
			got.Add(d)
			want.Add(want, Exact(d))
		}
		if Exact(got.String()).Cmp(want) != 0 {
			t.Fatalf("got %s, want %s", &got, want)
		}
	})
}

func TestLess(t *testing.T) {
	for _, test := range [][3]string{{"10.50", "7", "3.50"}, {"1", "-0.25", "1.25"}, {"-2", "0.0", "-2.0"}, {"5", "5", "0"}} {
		if got := Less(test[0], test[1]); got != test[2] {
			t.Errorf("%s less %s is %s, want %s", test[0], test[1], got, test[2])
		}
	}
}

func TestScientific(t *testing.T) {
	if got := Scientific("-12" + strings.Repeat("0", 400)); got != "-1.20000e+401" {
		t.Error("got", got)
	}
}

func parsed(t *testing.T, text string) float80.Float {
	x, err := float80.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return x
}

func TestResultsAreRoundedForReading(t *testing.T) {
	for text, want := range map[string]string{
		"1234567": "1,234,567", "-1234.5": "-1,234.5", "0.1234": "0.1234", "1234.56789": "1,234.57", "0.333333333": "0.333333",
		"0.00012": "0.00012", "0.30000000000000001": "0.3", "2.5e-9": "2.5e-09", "1e300": "1e+300", "-0": "0", "inf": "inf", "nan": "nan",
	} {
		if x := parsed(t, text); Rounded(x, Places(x)) != want {
			t.Errorf("%s is shown as %s, want %s", text, Rounded(x, Places(x)), want)
		}
	}
	if got := Change(parsed(t, "0.0004"), 2); got != "+0.0004" {
		t.Errorf("a change below its column's places is shown as %s", got)
	}
}

func TestPercentagesReadAsPercentages(t *testing.T) {
	for text, want := range map[string]string{
		"-2.67e-08": "<0.01%", "0.009": "<0.01%", "0.01": "+0.01%", "0": "0.00%", "-12.345678": "-12.35%", "250000": "+250,000.00%",
	} {
		if got := Percentage(parsed(t, text)); got != want {
			t.Errorf("%s is shown as %s, want %s", text, got, want)
		}
	}
}
