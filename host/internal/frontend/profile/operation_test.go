package profile

import (
	"strings"
	"testing"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/float80"
)

func TestAProfilesOperationsNeedNoEscapes(t *testing.T) {
	percent := &sdk.Param{Default: float80.FromInt64(95), Min: float80.FromInt64(1), Max: float80.FromInt64(100), Whole: true}
	known := []sdk.Operation{{Name: "sum"}, {Name: "wmean", Paired: true}, {Name: "perc", Param: percent}}
	for text, want := range map[string]string{
		"sum Value":                 "sum(Value)",
		" SUM  Net amount , Tax ":   "sum(Net amount)|sum(Tax)",
		"sum unit-price,2-3":        "sum(unit-price)|sum(field-2)|sum(field-3)",
		`sum "2024", "a, b: c"`:     "sum(2024)|sum(a, b: c)",
		`sum unit\ price`:           "sum(unit price)",
		"wmean unit price:größe":    "wmean(unit price,größe)",
		"perc 2024 total":           "perc:95(2024 total)",
		"perc:090 Amount (EUR)":     "perc:90(Amount (EUR))",
		`sum "a ""b""" , c\,d`:      `sum(a "b")|sum(c,d)`,
		"sum":                       "expected a field",
		"sum a:b":                   "not pairs",
		"summ a":                    "did you mean sum?",
		"first a":                   "refused",
		"sum 1-9223372036854775807": "refused",
	} {
		results, err := parseOperation(text, known)
		got := strings.Join((&job.Summary{Results: results}).Labels(nil), "|")
		if err == nil && got != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %q, %v; want %q", text, got, err, want)
		}
	}
}
