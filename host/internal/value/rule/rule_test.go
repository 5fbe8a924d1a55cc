package rule

import (
	"bytes"
	"cmp"
	"errors"
	"strings"
	"testing"

	"github.com/tieout/tieout/host/internal/hint"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/sdk"
)

// compile reads flags such as --trim --left-date-layout 'DD MMM YYYY'.
func compile(flags string) (*Rule, error) {
	var rules job.Rules
	for _, flag := range strings.Split(" "+flags, " --")[1:] {
		name, value, _ := strings.Cut(strings.TrimSpace(flag), " ")
		if err := Set(&rules, name, cmp.Or(unquote(value), "true")); err != nil {
			return nil, err
		}
	}
	return New(rules)
}

func unquote(word string) string {
	if len(word) > 1 && (word[0] == '\'' || word[0] == '"') {
		return strings.ReplaceAll(word[1:len(word)-1], `'\''`, "'")
	}
	return word
}

func mustCompile(t testing.TB, flags string) *Rule {
	t.Helper()
	r, err := compile(flags)
	if err != nil {
		t.Fatalf("%s: %v", flags, err)
	}
	return r
}

// Each pair is two cells joined by " = " or " ≠ ".
var verdicts = map[string][]string{
	"":                            {"1.5 ≠ 1.50", "a ≠ A", " ≠ NULL"},
	"--trim":                      {"\u00a0a\t = a", "a b ≠ a  b"},
	"--ignore-case":               {"ÉCOLE = école", "ΟΔΟΣ = οδος", "\xc9 ≠ \xe9", "\xff ≠ \ufffd", "ı ≠ i", "[ ≠ {"},
	"--null-equal --numeric":      {" = N/A", "None = nan", "NULL ≠ 0", "nil ≠ ", "n\x0fa ≠ na"},
	"--null-equal --null-as-zero": {"NULL = 0.00", " ≠ 1", "x ≠ ", "1.0 ≠ 1"},
	"--boolean --numeric":         {"Yes = 1.0", "f = NO", "N ≠ true", "y ≠ 2"},
	"--numeric": {
		"007 = 7", "1e3 = 1000", "-0.00 = 0", "100 ≠ 10", "1,000 ≠ 1000", "1_000 ≠ 1000", " 1 ≠ 1", "inf = Infinity", "inf ≠ -inf",
		"111111111122222222223333333331 ≠ 111111111122222222223333333332", "12e45678 ≠ 5", "10e45678 = 1e45679",
	},
	"--tolerance 0.01":          {"1.09 = 1.10", "5 ≠ 4.989", "inf ≠ 1", "1e99999 ≠ x"},
	"--relative-tolerance 0.01": {"99 = 100", "-100 = -99", "98.99 ≠ 100", "0 ≠ 0.0001"},
	"--decimal-places 2":        {"2.675 = 2.68", "-1.005 = -1.01", "3.124 ≠ 3.125"},
	"--left-thousands ,": {
		"1,234,567.5 = 1234567.50", "12,34,567 = 1234567", "-1,234 = -1234", "1,2,3 ≠ 123", "1,23 ≠ 123", "0,123 ≠ 123",
		"1234,567 ≠ 1234567", "123,45,678 ≠ 12345678", "1,234,56,789 ≠ 123456789", ",123 ≠ 123", "1.234,5 ≠ 1.2345", "1, ≠ 1",
	},
	"--left-decimal-comma":                     {"1,5 = 1.50", "1.000 ≠ 1", "1,2,3 ≠ 1.23"},
	"--left-thousands . --right-thousands ,":   {"1.234,5 = 1,234.5", "1,234 ≠ 1,234"},
	"--decimal-comma --left-thousands space":   {"1\u202f234,5 = 1234,50"},
	"--left-date-layout YYYYMMDD --numeric":    {"20240102 = 2024-01-02", "2024012 ≠ 2024-01-02", "1.0 = 1"},
	"--left-date-layout %Y.%j":                 {"2024.366 = 2024-12-31", "2023.366 ≠ 2024-01-01"},
	"--left-date-layout '%a, %e %B %y %I%p'":   {"Tue,  2 jan 24 12am = 2024-01-02", "Mon, 2 January 24 1pm ≠ 2024-01-02 13:00"},
	"--left-date-layout '%F %T.%f %z'":         {"2024-01-02 10:00:00.5 +0130 = 2024-01-02T08:30:00.500Z"},
	"--left-date-layout dd.mm.yy hh:mm:ss.SSS": {"2.1.69 03:04:05.600 = 1969-01-02 03:04:05.6"},
	"--left-date-layout DD/MM/YYYY": {
		"2/1/2024 = 2024-01-02", "29/02/2024 = 2024-02-29T00:00:00", "29/02/2023 ≠ 2023-03-01", "00/02/2024 ≠ 2024-01-31",
		"02/01/2024 1:30 PM = 2024-01-02 14:30:00+01", "02/01/2024 ≠ 2024-01-02 00:00:01", "02/01/2024x ≠ 2024-01-02",
		"2024-01-02 = 2024-01-02", "02/01/2024 00:00:00.0000000001 ≠ 2024-01-02", "01/01/2024 24:00 ≠ 2024-01-02",
	},
	"--left-date-layout DD/MM/YYYY --right-date-layout MM/DD/YYYY": {"01/02/2024 ≠ 01/02/2024", "01/02/2024 = 02/01/2024"},
}

func TestEqual(t *testing.T) {
	for flags, pairs := range verdicts {
		r := mustCompile(t, flags)
		for _, pair := range pairs {
			left, right, _ := bytes.Cut([]byte(strings.Replace(pair, " ≠ ", " = ", 1)), []byte(" = "))
			want := !strings.Contains(pair, "≠")
			if got, err := r.Equal(left, right); got != want || err != nil {
				t.Errorf("%s: %q is %v, %v", flags, pair, got, err)
			}
			if !r.Transitive() {
				continue
			}
			a, leftErr := r.AppendCanonical(nil, job.Left, left)
			b, rightErr := r.AppendCanonical(nil, job.Right, right)
			if bytes.Equal(a, b) != want || leftErr != nil || rightErr != nil {
				t.Errorf("%s: %q has the forms %q and %q", flags, pair, a, b)
			}
		}
	}
}

func TestToleranceRefusesVastNumbers(t *testing.T) {
	if _, err := mustCompile(t, "--tolerance 1").Equal([]byte("1e999999999"), []byte("1")); !errors.Is(err, sdk.ErrRefused) {
		t.Errorf("got %v, want a refusal", err)
	}
}

func TestBadRules(t *testing.T) {
	for flags, want := range map[string]string{
		"--tolerance -1": "at least 0", "--relative-tolerance 1%": "at least 0", "--thousands x": "separator",
		"--thousands , --left-decimal-comma": "both", "--null-as-zero": "--null-equal", "--date-layout 02/01/2006": "a year",
		"--date-layout %d/%q": "%q", "--date-layout YYYY-MM-MM": "twice", "--date-layout JJ/MM/AAAA": "'J'",
		"--decimal-places 99999": "limited", "--trim maybe": "true or false", "--trimm": "unknown rule",
	} {
		if _, err := compile(flags); err == nil || !strings.Contains(hint.Describe(err).In(hint.Flags), want) {
			t.Errorf("%s: got %v, want an error with %q", flags, err, want)
		}
	}
}

func TestNormalized(t *testing.T) {
	r := mustCompile(t, "--trim --ignore-case --null-equal --null-as-zero --boolean --numeric --left-date-layout D/M/YYYY")
	for cells, want := range map[[2]string][2]string{
		{" Red", "NA"}: {"red", Null}, {"1200.00", ""}: {"1200", "0"}, {"2.50", "x"}: {"2.50", "x"},
		{"Y", "0"}: {"true", "false"}, {"2/1/2024", "2024-01-03 10:00"}: {"2024-01-02", "2024-01-03T10:00:00"},
	} {
		if a, b := r.Normalized([]byte(cells[0]), []byte(cells[1])); [2]string{a, b} != want {
			t.Errorf("%q: got %q and %q, want %q", cells, a, b, want)
		}
	}
}

func TestAmount(t *testing.T) {
	r := mustCompile(t, "--left-thousands .")
	for _, c := range []struct {
		side       int
		cell, want string
	}{
		{job.Left, " 1.234,50 ", "1234.50"}, {job.Right, " n/a", "blank"}, {job.Right, "", "blank"},
		{job.Right, "tbd", `"tbd" is not a number`},
		{job.Right, "1,5", `"1,5" is not a number; --right-decimal-comma reads it as 1.5`},
		{job.Right, "1,234", `"1,234" is not a number; --right-thousands , reads it as 1234; --right-decimal-comma reads it as 1.234`},
	} {
		value, blank, err := r.Amount(c.side, []byte(c.cell))
		got := value.String()
		if blank {
			got = "blank"
		} else if err != nil {
			got = hint.Describe(err).In(hint.Flags)
		}
		if got != c.want {
			t.Errorf("Amount(%q) gives %s, want %s", c.cell, got, c.want)
		}
	}
}

func TestOrdinaryCellsDoNotAllocate(t *testing.T) {
	r := mustCompile(t, "--trim --ignore-case --null-equal --null-as-zero --boolean --relative-tolerance 0.01 --left-thousands , --left-date-layout DD/MM/YYYY")
	cells := bytes.Split([]byte(" Open|1,234.50|1234.5|02/01/2024|2024-01-03|NULL|yes|É"), []byte("|"))
	scratch := make([]byte, 0, 64)
	var d Diagnosis
	if n := testing.AllocsPerRun(5, func() {
		_, _, _ = r.Amount(job.Left, cells[1])
		for _, left := range cells {
			r.Key(&scratch, left)
			AppendLooseKey(scratch[:0], left)
			_, _ = r.AppendCanonical(scratch[:0], job.Left, left)
			for _, right := range cells {
				if equal, _ := r.Equal(left, right); !equal {
					d.Add(r, left, right)
				}
			}
		}
	}); n > 0 {
		t.Errorf("%v allocations", n)
	}
}
