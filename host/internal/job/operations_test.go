package job

import (
	"slices"
	"strings"
	"testing"

	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/float80"
)

func someOperations() []sdk.Operation {
	percent := &sdk.Param{Default: float80.FromInt64(95), Min: float80.FromInt64(1), Max: float80.FromInt64(100), Whole: true}
	return []sdk.Operation{{Name: "sum"}, {Name: "wmean", Paired: true}, {Name: "perc", Param: percent}}
}

func TestAProfilesOperationsNeedNoEscapes(t *testing.T) {
	for text, want := range map[string]string{
		"sum Value":                 "sum(Value)",
		" SUM  Net amount , Tax ":   "sum(Net amount)|sum(Tax)",
		"sum unit-price,2-3":        "sum(unit-price)|sum(field-2)|sum(field-3)",
		`sum "2024", "a, b: c"`:     "sum(2024)|sum(a, b: c)",
		`sum unit\ price`:           "sum(unit price)",
		"wmean unit price:größe":    "wmean(unit price,größe)",
		"perc 2024 total":           "perc:95(2024 total)",
		"perc:090 Amount (EUR)":     "perc:90(Amount (EUR))",
		"sum":                       "expected a field",
		"sum a:b":                   "not pairs",
		"summ a":                    "did you mean sum?",
		"first a":                   "refused",
		"sum 1-9223372036854775807": "refused",
	} {
		results, err := ParseOperation(text, someOperations())
		got := strings.Join((&Summary{Results: results}).Labels(nil), "|")
		if err == nil && got != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %q, %v; want %q", text, got, err, want)
		}
	}
}

func FuzzSelectors(f *testing.F) {
	for _, seed := range []string{"sum 1-3,x", `perc:90 a\ b wmean 1:2`, "perc:1.5e+", "top:3 1", `sum "a`, "sum \\", "2nd\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if results, err := ParseOperations(text, someOperations()); err == nil && len(results) == 0 {
			t.Error("an operation list has no results")
		}
		if results, err := ParseOperation(text, someOperations()); err == nil && len(results) == 0 {
			t.Error("an operation has no results")
		}
		key, err := ParseKey(EscapeName(text))
		if text != "" && len(text) <= maxNameBytes && !slices.Equal(key, []Field{{Name: text}}) {
			t.Errorf("the escaped name reads back as %v, %v", key, err)
		}
	})
}

func TestSizes(t *testing.T) {
	for text, want := range map[string]int64{"256MB": 256 << 20, "1.5 gib": 3 << 29, "4G": 4 << 30, "100": 100, "": 0, "-1MB": 0, "0": 0, "2XB": 0, "9999999999T": 0} {
		if got, err := ParseSize(text); got != want || (err != nil) != (want == 0) {
			t.Errorf("%q is %d, %v; want %d", text, got, err, want)
		}
	}
}
