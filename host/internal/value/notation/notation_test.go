package notation

import (
	"bytes"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tieout/tieout/host/internal/hint"
)

func TestAccounting(t *testing.T) {
	for cell, want := range map[string]string{
		"$1,234.50": "1234.50$", "€ 12": "12€", "12 EUR": "12EUR", "-$5": "-5$", "$-5": "-5$", "(45.00)": "-45.00", "($45.00)": "-45.00$",
		"$ (45)": "-45$", "(45) CHF": "-45CHF", "45.00-": "-45.00", "+5": "5", "\u22125": "-5", "-": "0", " $ -  ": "0$", "12.00 DR": "12.00",
		"12.00Cr": "-12.00", "12 CRC": "12CRC", "US$.50": "0.50US$", "Rs.50": "50Rs.", "5\u00a0zł": "5zł", "  7 ": "7",
		"": "", "$": "", "+": "", "()": "", "(45": "", ")45(": "", "(-5)": "", "-5 CR": "", "CR 5": "", "12 kg": "", "12 PCS": "", "12 eur": "",
		"$5 €": "", "1,23": "", "12.-": "", "1 2": "", "5%": "", "1-2": "",
	} {
		value, currency, err := Notation{}.WithAccounting().Read([]byte(cell))
		if got := value.String() + currency.String(); (err != nil) != (want == "") || err == nil && got != want {
			t.Errorf("%q reads as %s, %v; want %q", cell, got, err, want)
		}
	}
}

func words(notations ...Notation) string {
	var all []string
	for _, n := range notations {
		all = append(all, "["+hint.Flags(n.Settings("")...)+"]")
	}
	return strings.Join(all, "")
}

func TestFromSample(t *testing.T) {
	for sample, want := range map[string]Notation{
		"1,234.5": {thousands: ','}, "1.234,5": {comma: true, thousands: '.'}, "1 234,5": {comma: true, thousands: ' '},
		"1'234.5": {thousands: '\''}, "1234,5": {comma: true}, "1234.5": {},
	} {
		if got, err := FromSample(sample); got != want || err != nil {
			t.Errorf("%s: got %s, %v", sample, words(got), err)
		}
	}
	for _, sample := range []string{"1,234", "1.234", "1234", "x"} {
		if got, err := FromSample(sample); err == nil {
			t.Errorf("%s: got %s", sample, words(got))
		}
	}
}

func TestFitting(t *testing.T) {
	for cells, want := range map[string]string{
		"1|2.5||NULL": "[]", "1,234": "[--thousands ,][--decimal-comma]", "1.234,50|7": "[--decimal-comma --thousands .]",
		"$1,200.00|(4.50)": "[--accounting]", "1,5 €": "[--accounting --decimal-comma]", "1|x": "",
	} {
		if got := words(Fitting(strings.Split(cells, "|"))...); got != want {
			t.Errorf("%s: got %s, want %s", cells, got, want)
		}
	}
}

func TestGroupedByPoints(t *testing.T) {
	split := func(cells string) [][]byte { return bytes.Split([]byte(cells), []byte("|")) }
	for _, c := range [][3]string{
		{"-4.000|-180|2.500|75", "", "-4.000"}, {"1.234|12.567", "x|80,00", "1.234"}, {"1.200|12.500", "1,234", ""},
		{"1.25|12.500|950", "", ""}, {"1.234|5", "", ""}, {"0.500|2", "", ""}, {"1.200|1200", "", ""}, {"1.200|0", "", ""}, {"950", "80,00", ""},
	} {
		if got := GroupedByPoints(split(c[0]), split(c[1])); string(got) != c[2] {
			t.Errorf("%q: got %q", c, got)
		}
	}
}

func TestCurrenciesDoNotDependOnOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var parts [2]Currencies
		for _, mark := range rapid.Permutation([]string{"", "$", "$", "€", "EUR", "€"}).Draw(t, "marks") {
			parts[rapid.IntRange(0, 1).Draw(t, "part")].Add(currencyOf([]byte(mark)))
		}
		if parts[0].Merge(parts[1]); parts[0].Err().Error() != "amounts in EUR and in € cannot be added up" {
			t.Fatal(parts[0].Err())
		}
	})
}
