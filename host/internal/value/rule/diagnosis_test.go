package rule

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tieout/tieout/host/internal/hint"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/sdk"
)

func describe(causes []sdk.Cause) string {
	var lines []string
	for _, c := range causes {
		if c.Detail != "" {
			c.Kind += "(" + c.Detail + ")"
		}
		lines = append(lines, strings.TrimSpace(fmt.Sprint(c.Count, " ", c.Kind, " ", strings.ReplaceAll(c.Option, `"`, "'"))))
	}
	return strings.Join(lines, "; ")
}

func throughGob[T any](t rapid.TB, sent T) *T {
	var wire bytes.Buffer
	var received T
	if err := cmp.Or(gob.NewEncoder(&wire).Encode(sent), gob.NewDecoder(&wire).Decode(&received)); err != nil {
		t.Fatal(err)
	}
	return &received
}

func TestCauses(t *testing.T) {
	for _, c := range []struct{ flags, cells, want string }{
		{"", "open|shut|1.5|1.6|10|100|2024-01-02|2024-02-01|NULL|0|y|n|-1|1", ""},
		{"", "a |a|b|B|c| c| d|D", "2 white_space --trim; 1 letter_case --ignore-case; 1 white_space_and_letter_case --trim --ignore-case"},
		{"", " a| A", "1 letter_case --ignore-case"},
		{"", "a  b|a b", "1 white_space"},
		{"", "NULL||Y|1", "1 boolean_spelling --boolean; 1 null_spelling --null-equal"},
		{"", "1.50|1.5|007|7|1e3|1000", "3 number_spelling --numeric"},
		{"", "1,234.50|1234.5|2.0|2", "2 number_spelling --left-thousands ,"},
		{"", "1.5|1,5|1234.5|1.234,50", "2 number_spelling --right-decimal-comma --right-thousands ."},
		{"--numeric", " 1.50|1.5", "1 white_space --trim"},
		{"", "01/02/2024|2024-01-02|12/31/2024|2024-12-31|03/04/2024|2024-04-03", "2 date_spelling --left-date-layout MM/DD/YYYY"},
		{"", "2024-01-02 00:00:00|2024-01-02", "1 date_spelling --date-layout YYYY-MM-DD"},
		{"", "20240102|Jan 2, 2024", "1 date_spelling --left-date-layout YYYYMMDD --right-date-layout 'MMM DD, YYYY'"},
		{"--left-date-layout DD/MM/YYYY --right-date-layout MM/DD/YYYY", "01/02/2024|01/02/2024", ""},
		{"", "45352|2024-03-01|45353.5|2024-03-02 12:00:00", "2 date_spelling --left-date-layout serial"},
		{"", "07:15:30|07:15:30.000", "1 date_spelling --date-layout YYYY-MM-DD"},
		{"", "inf|Infinity|inf|-Infinity", "1 number_spelling --numeric"},
		{"", `\N||\N|NULL`, `1 null_spelling --null-text '\N'; 1 null_spelling --null-text '\N' --null-equal`},
		{"", "($1,200.00)|-1200|5.0|5|($5.00)|-6|$5|€5|USD 7|7", "2 accounting_spelling --left-accounting; 1 number_spelling --left-accounting"},
		{"", "café|cafe\u0301|CAFÉ|cafe\u0301", "1 letter_case_and_unicode_form --ignore-case --unicode; 1 unicode_form --unicode"},
		{"", `="007"|007|'1|1|'2|3`, "2 guarded_text(a formula or an apostrophe) --unguard"},
		{"", `{"a":1,"b":2}|{"b":2,"a":1.0}|[1,  2]|[1, 2]|["a b"]|["a  b"]|[1]|[2]`, "2 json_spelling --json-values; 1 white_space"},
		{"", "0.30000000000000004|0.3|1234.5599999999997|1234.56|1234567890123456|1234567890123457", "2 float_precision --significant-digits 15"},

		{"", "2024-01-10 23:00:00|2024-01-11 04:45:00", "1 time_shift(+05:45) --right-time-zone UTC+05:45"},
		{"", "2024-01-10 12:00|2024-01-10T07:00Z|2024-07-10 02:00Z|2024-07-09T22:00Z", "1 time_shift(-04:00); 1 time_shift(-05:00) --left-time-zone UTC+05:00"},
		{"", "10/01/2024 12:00|10/01/2024 14:00|23:30|01:30", "2 time_shift(+02:00)"},
		{"", "12:00|13:00|12:00|14:00|12:00|15:00", ""},
		{"", "12:00|12:07|2024-01-10 12:00|2024-01-11 12:00", ""},
		{"", "12:00:00.123999|12:00:00.123|12:00:00.456789|12:00:00.457000", "2 time_precision(3) --time-tolerance 1ms"},
		{"", "2024-12-31 23:59:59.5|2025-01-01 00:00:00|12:00:00.123456|12:00:00.125|12:00:00.25|12:00:02", "1 time_precision(0) --time-tolerance 1s"},
		{"", "10.456|10.46|-3.125|-3.13|1.4999|1.5|10.45|10.46|2.01|2.00|10.456|10.47", "3 rounded(2) --decimal-places 2"},
		{"", "12|12.9|-7|-7.6", "2 rounded(0) --tolerance 1"},
		{"", "1.46|1.5|2.555|2.56", "2 rounded(2) --tolerance 0.1"},
		{"", "73012845500192837|7.30128E+16|73012845500192837|7.30129E+16", "1 scientific_notation"},
		{"", "café|cafÃ©|itâ€™s|it’s|Zoë|Zo\uFFFD|Łódź|?ód?|ok 😀 €|ok ? €|café|cafe|why|wh?|é|è", "5 mojibake"},
		{"", "red||0|||new", "2 lost_value"},
		{`--null-equal --null-text \N`, `red|NULL|red|\N`, "2 lost_value"},
		{"", "Harbour Street|Harbour |Åkersvägen 12|Åkersväg|Elm Row|Elm", "2 truncated(8)"},
		{"", "abcd|abcdef|x|y", "1 truncated(4)"},
	} {
		r := mustCompile(t, c.flags)
		var merged Diagnosis
		for cells := bytes.Split([]byte(c.cells), []byte("|")); len(cells) > 0; cells = cells[2:] {
			var one Diagnosis
			one.Add(r, cells[0], cells[1])
			merged.Merge(throughGob(t, one))
		}
		if got := describe(merged.Causes()); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.cells, got, c.want)
		}
	}
}

const spellings = "| |NULL|n/a| na|a|A| a|a b|A  B|é|É|\xff|1|1.0| 1|01|1,0|yes|Y |0|no|1e3|1E3|1000|1,000|1.000|1 000|1'000|1.000,00|" +
	"2024-01-02|2024-01-02 00:00|2024-01-02T01:00+01| 2/1/2024|01/02/2024|02.01.24|20240102|2-Jan-24|2 JAN 2024|2 Jan  2024|" +
	`\N|="1"|'1|' a|(1)|-1|$1|1 €|-|45293|1.004|0.9999999999999999|inf|Infinity|[1]|[ 1.0]|2024-01-02 02:00|2024-01-02 00:00:00.4|0:00|` + "e\u0301"

var startingFlags = []string{
	"", "--trim", "--ignore-case", "--numeric --null-equal", "--left-decimal-comma", "--thousands ,",
	"--date-layout DD/MM/YYYY", "--right-date-layout YYYYMMDD --boolean", "--left-accounting --unguard", "--left-time-zone Asia/Tokyo", `--null-text \N --unicode`,
}

func checkOptionAccepts(t *testing.T, flags string, r *Rule, left, right []byte) {
	if equal, _ := r.Equal(left, right); equal {
		return
	}
	a, _ := r.AppendCanonical(nil, job.Left, left)
	if b, _ := r.AppendCanonical(nil, job.Right, right); bytes.Equal(a, b) {
		t.Errorf("with %q, the unequal %q and %q have one form", flags, left, right)
	}
	var d Diagnosis
	d.Add(r, left, right)
	for _, cause := range d.Causes() {
		if equal, _ := mustCompile(t, flags+" "+cause.Option).Equal(left, right); !equal && cause.Option != "" || cause.Kind == "" {
			t.Errorf("with %q, %q (%s) does not accept %q and %q", flags, cause.Option, cause.Kind, left, right)
		}
	}
}

func TestNamedOptionAcceptsTheCells(t *testing.T) {
	for _, flags := range startingFlags {
		r := mustCompile(t, flags)
		for left := range strings.SplitSeq(spellings, "|") {
			for right := range strings.SplitSeq(spellings, "|") {
				checkOptionAccepts(t, flags, r, []byte(left), []byte(right))
			}
		}
	}
}

func FuzzNamedOptionAcceptsTheCells(f *testing.F) {
	f.Add([]byte("1,000.0"), []byte(" 1000"))
	f.Add([]byte("1/2/2024 1:00 pm"), []byte("2024-01-02 13:00"))
	rules := make([]*Rule, len(startingFlags))
	for i, flags := range startingFlags {
		rules[i] = mustCompile(f, flags)
	}
	f.Fuzz(func(t *testing.T, left, right []byte) {
		for i, r := range rules {
			checkOptionAccepts(t, startingFlags[i], r, left, right)
		}
	})
}

func TestCausesDoNotDependOnOrder(t *testing.T) {
	cell, exact := rapid.SampledFrom(bytes.Split([]byte(spellings), []byte("|"))), mustCompile(t, "")
	rapid.Check(t, func(t *rapid.T) {
		pairs := rapid.SliceOfN(rapid.SliceOfN(cell, 2, 2), 50, 200).Draw(t, "pairs")
		var whole Diagnosis
		var parts [3]Diagnosis
		for i, pair := range pairs {
			whole.Add(exact, pair[0], pair[1])
			mirrored := pairs[len(pairs)-1-i]
			parts[i%len(parts)].Add(exact, mirrored[0], mirrored[1])
		}
		parts[2].Merge(throughGob(t, parts[0]))
		parts[2].Merge(throughGob(t, parts[1]))
		if got, want := describe(parts[2].Causes()), describe(whole.Causes()); got != want {
			t.Fatalf(" got %s\nwant %s", got, want)
		}
	})
}

func TestShortcutMissesNoDiagnosis(t *testing.T) {
	cells := bytes.Split([]byte(spellings+"|t|true|USD 1|A1|A10|A01|a2|10|-0|0.00|-0.00|0.50|1.00|10.00|1.500|1000.000|Jan 31 2024 23:00|Feb 1 2024 01:00"), []byte("|"))
	taken := 0
	for _, flags := range startingFlags {
		r := mustCompile(t, flags)
		for i := range len(cells) * len(cells) {
			left, right := cells[i/len(cells)], cells[i%len(cells)]
			if equal, _ := r.Equal(left, right); equal || !r.plainlyDiffer(left, right) {
				continue
			}
			taken++
			var d Diagnosis
			if d.examine(r, left, right); len(d.Spellings)+len(d.Changes) > 0 {
				t.Errorf("with %q, %q and %q have %v", flags, left, right, d)
			}
		}
	}
	if taken == 0 {
		t.Error("no pair took the shortcut")
	}
}

func TestALongerCellRulesOutTruncation(t *testing.T) {
	var d Diagnosis
	d.Add(mustCompile(t, ""), []byte("North Road"), []byte("North"))
	if length, ok := d.MayBeTruncated(job.Right); length != 5 || !ok {
		t.Errorf("got %d, %v", length, ok)
	}
	if d.Measure(job.Right, []byte("Old Mill")); len(d.Causes()) > 0 {
		t.Errorf("got %s", describe(d.Causes()))
	}
}

func TestIdleRules(t *testing.T) {
	for _, c := range []struct{ own, left, right, want string }{
		{"--tolerance 1", "2024-03-01", "2024-03-02", "--tolerance"}, {"--tolerance 1", "10", "15", ""}, {"--tolerance 1", "10", "", ""},
		{"--left-date-layout DD/MM/YYYY --trim", "3.1.2024", "2024-01-03", "--left-date-layout"},
		{"--boolean --json-values", "a", "b", "--json-values --boolean"}, {"", "a", "b", ""},
	} {
		var d Diagnosis
		r := named(t, "--numeric", c.own)
		if d.Add(r, []byte(c.left), []byte(c.right)); hint.Flags(d.Idle(r)...) != c.want {
			t.Errorf("%v: got %s", c, hint.Flags(d.Idle(r)...))
		}
	}
}

func TestKeys(t *testing.T) {
	exact := mustCompile(t, "")
	for keys, want := range map[[2]string]string{
		{"007|x", "7|x"}:                  "1 number_spelling --rule a:numeric",
		{"100.00|-2.50", "1e2|-2,5"}:      "1 number_spelling --rule a:numeric --rule b:right-decimal-comma",
		{"x|45352", "x|45352.0"}:          "1 number_spelling --rule b:numeric",
		{"1,000|x", "1000.0|x"}:           "1 number_spelling --rule a:left-thousands=,",
		{"ab |x", "ab|X"}:                 "1 white_space_and_letter_case --trim --ignore-case",
		{"ORDER NO 1|x", "order  no 1|x"}: "1 white_space_and_letter_case",
		{"A|NULL", "a|"}:                  "1 letter_case_and_null_spelling --ignore-case --rule b:null-equal",
		{"13/01/2024|01", "2024-01-13|1"}: "1 number_spelling_and_date_spelling --rule a:left-date-layout=DD/MM/YYYY --rule b:numeric",
		{"01/02/2024|x", "20240102|x"}:    "1 date_spelling --rule a:left-date-layout=MM/DD/YYYY --rule a:right-date-layout=YYYYMMDD",
		{"45352|x", "2024-03-01|x"}:       "1 date_spelling --rule a:left-date-layout=serial",
		{`="007"|Y`, "007|true"}:          "1 boolean_spelling_and_guarded_text(a formula or an apostrophe) --rule a:unguard --rule b:boolean",
		{"Zoë|($5)", "Zoe\u0308|-5"}:      "1 accounting_spelling_and_unicode_form --rule a:unicode --rule b:left-accounting",
		{"2024-02-01|x", "2024-01-02|x"}:  "",
		{"12e45678|x", "12E45678|x"}:      "1 letter_case --ignore-case",
	} {
		left, right := bytes.Split([]byte(keys[0]), []byte("|")), bytes.Split([]byte(keys[1]), []byte("|"))
		for i := range left {
			if a, b := AppendLooseKey(nil, left[i]), AppendLooseKey(nil, right[i]); !bytes.Equal(a, b) {
				t.Errorf("%q has the loose forms %q and %q", keys, a, b)
			}
		}
		var d, merged KeyDiagnosis
		d.Add([]*Rule{exact, exact}, left, right)
		merged.Merge(throughGob(t, d))
		if got := describe(merged.Causes([]string{"a", "b"})); got != want {
			t.Errorf("%q: got %q, want %q", keys, got, want)
		}
	}
}
