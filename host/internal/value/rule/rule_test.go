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
	if err := apply(&rules, flags, Set); err != nil {
		return nil, err
	}
	return New(rules)
}

func apply(rules *job.Rules, flags string, set func(*job.Rules, string, string) error) error {
	for _, flag := range strings.Split(" "+flags, " --")[1:] {
		name, value, _ := strings.Cut(strings.TrimSpace(flag), " ")
		if err := set(rules, name, cmp.Or(unquote(value), "true")); err != nil {
			return err
		}
	}
	return nil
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

	"--accounting":                           {"(45.00) = 45-", "$5.00 = $ 5", "$5 ≠ €5", "€5 ≠ 5 EUR", "- = 0", "- ≠ ", "12 kg ≠ 12"},
	"--accounting --tolerance 1":             {"$5 = 5.5", "$5 ≠ €5"},
	"--left-accounting --left-decimal-comma": {"1.234,50 € = 1234.5", "3,00- ≠ (3.00)"},
	"--significant-digits 3":                 {"1234.5 = 1225", "999.6 = 1004", "-1.245 = -1.25", "0 = 0.000", "1234.9 ≠ 1235", "0.000001 ≠ 0"},
	"--time-tolerance 2s": {
		"2024-03-02 00:00:01 = 2024-03-01 23:59:59", "2024-03-01 12:00:00 ≠ 2024-03-01 12:00:02.001", "10 ≠ 11", "0001-01-01 ≠ 9999-01-01",
	},
	"--time-tolerance 3d --left-time-zone Asia/Tokyo": {"2024-03-01 = 2024-03-04", "2024-03-01 ≠ 2024-03-05"},
	"--left-time-zone America/New_York": {
		"2024-07-15 12:00 = 2024-07-15 16:00", "2024-07-15T12:00Z = 2024-07-15 12:00", "2024-07-15 = 2024-07-15",
		"2024-07-15 12:00 ≠ 2024-07-15 12:00", "2024-11-03 01:30 = 2024-11-03 05:30", "2024-11-03 02:00 = 2024-11-03 07:00",
		"2024-03-10 02:30 ≠ 2024-03-10 07:30", "2024-03-10 02:30 ≠ 2024-03-10 06:30", "2024-03-10 03:00 = 2024-03-10 07:00",
	},
	"--time-zone Asia/Tokyo":      {"2024-07-15 = 2024-07-15 00:00", "2024-07-15 = 2024-07-14T15:00Z", "2024-07-15 ≠ 2024-07-15T00:00Z"},
	"--right-time-zone UTC-04:30": {"2024-07-15 12:00 = 2024-07-15 07:30"},
	"--date-layout iso":           {"07:15:30 = 7:15:30.000", "13:00 = 1:00 PM", "18:45:00 ≠ 18:45:00.001", "00:00 ≠ 1970-01-01", "00:30+01 = 23:30Z"},
	"--left-date-layout serial":   {"45352 = 2024-03-01", "45352.6041666667 = 2024-03-01 14:30", "61 ≠ 1900-03-01", "45352e1 ≠ 2024-03-01"},
	"--unicode":                   {"café = cafe\u0301", "\u212b = Å", "\u1112\u1161\u11ab = 한", "\ufb01n ≠ fin", "É ≠ e\u0301", "\xff ≠ \xfe"},
	"--unicode --ignore-case":     {"É = e\u0301"},
	"--unguard":                   {`="007" = 007`, "'007 = 007", `="" = `, "'a' ≠ a'", `="a"&"b" ≠ a"&"b`, `=" ≠ `},
	"--json-values": {
		`{"a":1,"b":[true,null]} = { "b": [true, null], "a": 1.0 }`, `"é/" = "\u00e9\/"`, "[100] = [1e2]", "[1,2] ≠ [2,1]", `[1] ≠ ["1"]`,
		`{"a":null} ≠ {}`, "[9007199254740993] ≠ [9007199254740992]", "{a: 1} ≠ {a:1}", `["\ud800"] ≠ ["\ud801"]`, "[1] 2 ≠ [1]",
	},
	`--null-text \N --null-text (none)`: {`\N = `, `\N = (none)`, `\n ≠ `, "NULL ≠ ", `\N ≠ 0`},
}

func splitPair(pair string) (left, right []byte, equal bool) {
	left, right, _ = bytes.Cut([]byte(strings.Replace(pair, " ≠ ", " = ", 1)), []byte(" = "))
	return left, right, !strings.Contains(pair, "≠")
}

func TestEqual(t *testing.T) {
	for flags, pairs := range verdicts {
		r := mustCompile(t, flags)
		for _, pair := range pairs {
			left, right, want := splitPair(pair)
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
		"--time-zone Europe/Atlantis": "Atlantis", "--time-zone Local": "unknown time zone", "--time-tolerance soon": "soon",
		"--time-tolerance -1s": "span", "--time-tolerance 999999d": "span", "--significant-digits 0": "from 1",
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

// named compiles common flags, and then flags that name the column.
func named(t *testing.T, common, own string) *Rule {
	t.Helper()
	var rules job.Rules
	err := cmp.Or(apply(&rules, common, Set), apply(&rules, own, SetNamed))
	r, invalid := New(rules)
	if err = cmp.Or(err, invalid); err != nil {
		t.Fatal(err)
	}
	return r
}

func keyForms(r *Rule, left, right string) [2]string {
	var scratch []byte
	key := r.ForKey()
	first := string(key.KeyForm(&scratch, job.Left, []byte(left)))
	return [2]string{first, string(key.KeyForm(&scratch, job.Right, []byte(right)))}
}

func TestOnlyNamedRulesReachKeys(t *testing.T) {
	for _, c := range []struct{ common, own, left, right, wantLeft, wantRight string }{
		{"--numeric --trim --ignore-case", "", " 007", "Ab", "007", "ab"},
		{"--numeric", "--trim", " 007", "7.0", "007", "7.0"},
		{"--numeric", "--numeric", "007", "700.0", "7", "700"},
		{"--left-thousands . --decimal-places 0", "--numeric", "1.000,50", "12e45678", "1000.5", "12e45678"},
		{"", "--decimal-places 2", "1.004", "0.995", "1", "1"},
		{"", "--tolerance 1", "1.00", "1", "1.00", "1"},
		{"", "--boolean", "Y", "0", "true", "false"},
		{"", "--left-date-layout DD.MM.YYYY", "31.01.2024", "2024-01-31T00:00:00Z", "2024-01-31", "2024-01-31"},
		{"", "--left-time-zone Europe/Paris", "2024-07-01 12:00", "2024-07-01T10:00Z", "2024-07-01 10:00:00+00", "2024-07-01 10:00:00+00"},
	} {
		if got := keyForms(named(t, c.common, c.own), c.left, c.right); got != [2]string{c.wantLeft, c.wantRight} {
			t.Errorf("%v: got %q", c, got)
		}
	}
	if got := hint.Flags(named(t, "--time-tolerance 1s", "--tolerance 1 --boolean").BarredFromKeys()...); got != "--tolerance" {
		t.Errorf("barred from keys: %s", got)
	}
}

func TestTypedColumns(t *testing.T) {
	of := func(kind sdk.Kind) sdk.Field { return sdk.Field{Kind: kind} }
	for _, c := range []struct {
		left, right sdk.Field
		pair        string
	}{
		{of(sdk.KindDecimal), of(sdk.KindUnknown), "1.500 = 1,5"}, {of(sdk.KindDecimal), of(sdk.KindUnknown), "1.500 ≠ 1.500"},
		{of(sdk.KindText), of(sdk.KindInteger), "01 = 1"}, {of(sdk.KindInteger), of(sdk.KindBoolean), "1 = true"},
		{of(sdk.KindInteger), of(sdk.KindBoolean), "2 ≠ true"}, {of(sdk.KindTimestamp), of(sdk.KindText), "2024-03-01 00:00:00 = 2024-03-01"},
		{of(sdk.KindFloat32), of(sdk.KindFloat64), "0.33333334 = 0.3333333333333333"}, {of(sdk.KindFloat32), of(sdk.KindFloat64), "2.5 ≠ 2.500001"},
		{of(sdk.KindFloat32), of(sdk.KindFloat64), "inf ≠ 1e39"}, {of(sdk.KindFloat64), of(sdk.KindFloat64), "0.1 ≠ 0.10000000149011612"},
		{of(sdk.KindJSON), of(sdk.KindText), "[2.0] = [ 2 ]"}, {sdk.Field{Padded: true}, of(sdk.KindText), "ab    = ab"},
		{sdk.Field{Padded: true}, of(sdk.KindText), " ab ≠ ab"},
	} {
		left, right, want := splitPair(c.pair)
		r := mustCompile(t, "--thousands .").Typed(c.left, c.right)
		got, _ := r.Equal(left, right)
		if forms := keyForms(r, string(left), string(right)); got != want || (forms[0] == forms[1]) != want {
			t.Errorf("%q is %v, with the key forms %q", c.pair, got, forms)
		}
	}
}

func TestOrdinaryCellsDoNotAllocate(t *testing.T) {
	r := mustCompile(t, "--trim --ignore-case --null-equal --null-as-zero --boolean --relative-tolerance 0.01 "+
		"--left-thousands , --left-date-layout DD/MM/YYYY --accounting --unicode --time-zone Europe/Paris")
	cells := bytes.Split([]byte(" Open|1,234.50|1234.5|02/01/2024|2024-01-03|NULL|yes|É|($5.00)|5 EUR|2024-01-03 10:00:00.5|1234.499"), []byte("|"))
	scratch := make([]byte, 0, 64)
	var d Diagnosis
	if n := testing.AllocsPerRun(5, func() {
		_, _ = r.Side(job.Left).Amount(cells[1])
		for _, left := range cells {
			r.KeyForm(&scratch, job.Left, left)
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
