package rule

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"strings"
	"testing"
)

func describe(d *Diagnosis) string {
	var causes []string
	for _, c := range d.Causes() {
		causes = append(causes, strings.TrimSpace(fmt.Sprint(c.Count, " ", c.Kind, " ", c.Option)))
	}
	return strings.Join(causes, "; ")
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
	} {
		r := mustCompile(t, c.flags)
		var merged Diagnosis
		for cells := bytes.Split([]byte(c.cells), []byte("|")); len(cells) > 0; cells = cells[2:] {
			var one, received Diagnosis
			one.Add(r, cells[0], cells[1])
			var wire bytes.Buffer
			if err := gob.NewEncoder(&wire).Encode(one); err != nil {
				t.Fatal(err)
			}
			if err := gob.NewDecoder(&wire).Decode(&received); err != nil {
				t.Fatal(err)
			}
			merged.Merge(&received)
		}
		if got := describe(&merged); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.cells, got, c.want)
		}
	}
}

const spellings = "| |NULL|n/a| na|a|A| a|a b|A  B|é|É|\xff|1|1.0| 1|01|1,0|yes|Y |0|no|1e3|1E3|1000|1,000|1.000|1 000|1'000|1.000,00|" +
	"2024-01-02|2024-01-02 00:00|2024-01-02T01:00+01| 2/1/2024|01/02/2024|02.01.24|20240102|2-Jan-24|2 JAN 2024|2 Jan  2024"

func checkOptionAccepts(t *testing.T, left, right []byte) {
	for _, flags := range []string{
		"", "--trim", "--ignore-case", "--numeric --null-equal", "--left-decimal-comma", "--thousands ,",
		"--date-layout DD/MM/YYYY", "--right-date-layout YYYYMMDD --boolean",
	} {
		r := mustCompile(t, flags)
		if equal, _ := r.Equal(left, right); equal {
			continue
		}
		var d Diagnosis
		d.Add(r, left, right)
		for _, cause := range d.Causes() {
			if equal, _ := mustCompile(t, flags+" "+cause.Option).Equal(left, right); !equal && cause.Option != "" || cause.Kind == "" {
				t.Errorf("with %q, %q (%s) does not accept %q and %q", flags, cause.Option, cause.Kind, left, right)
			}
		}
	}
}

func TestNamedOptionAcceptsTheCells(t *testing.T) {
	for left := range strings.SplitSeq(spellings, "|") {
		for right := range strings.SplitSeq(spellings, "|") {
			checkOptionAccepts(t, []byte(left), []byte(right))
		}
	}
}

func FuzzNamedOptionAcceptsTheCells(f *testing.F) {
	f.Add([]byte("1,000.0"), []byte(" 1000"))
	f.Add([]byte("1/2/2024 1:00 pm"), []byte("2024-01-02 13:00"))
	f.Fuzz(checkOptionAccepts)
}

func TestKeys(t *testing.T) {
	for keys, want := range map[[2]string]string{
		{"007|x", "7|x"}:             "1 number_spelling",
		{"1,000", "1000.0"}:          "1 number_spelling",
		{"ab |x", "ab|X"}:            "1 white_space_and_letter_case --trim --ignore-case",
		{"A|NULL", "a|"}:             "1 letter_case_and_null_spelling",
		{"13/01/2024", "2024-01-13"}: "1 date_spelling",
		{"01/02/2024", "20240102"}:   "1 date_spelling",
		{"2024-02-01", "2024-01-02"}: "",
	} {
		left, right := bytes.Split([]byte(keys[0]), []byte("|")), bytes.Split([]byte(keys[1]), []byte("|"))
		for i := range left {
			if a, b := AppendLooseKey(nil, left[i]), AppendLooseKey(nil, right[i]); !bytes.Equal(a, b) {
				t.Errorf("%q has the loose forms %q and %q", keys, a, b)
			}
		}
		var d Diagnosis
		if d.AddKey(left, right); describe(&d) != want {
			t.Errorf("%q: got %q, want %q", keys, describe(&d), want)
		}
	}
}
