package streamdiff

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/sdk"
)

const least = "files: {left: l.csv, right: r.csv}\nkeys: {left: [id], right: [id]}\n"

func TestNamesStayText(t *testing.T) {
	for section, want := range map[string][]job.Pair{
		"{left: [2024, no, 1.10, null], right: [010, a, b, c]}": {{"2024", "010"}, {"no", "a"}, {"1.10", "b"}, {"null", "c"}},
		"{left: v, right: w}":             {{"v", "w"}},
		"{left: l, right: r, top: t}":     {{"left", "l"}, {"right", "r"}, {"top", "t"}},
		"{left: &both [v], right: *both}": {{"v", "v"}},
		"{<<: {a: x, b: y}, b: z}":        {{"b", "z"}, {"a", "x"}},
	} {
		if c, err := parse([]byte(least+"compare: "+section), nil); err != nil || !reflect.DeepEqual(c.Job.Rows.Columns, want) {
			t.Errorf("%s: got %+v, %v", section, c.Job, err)
		}
	}
}

func TestGenerations(t *testing.T) {
	later := job.Rules{Trim: true, NullEqual: true, NullAsZero: true, Numeric: true, Boolean: true}
	tolerant := later
	tolerant.Tolerance = "0.10000000000000000001"
	for _, c := range []struct {
		text      string
		rules     job.Rules
		rowPerKey bool
	}{
		{"comparison:", job.Rules{Trim: true}, false},
		{"comparison: {treat_null_as_equal: yes, trim_whitespace: off}", job.Rules{NullEqual: true}, false},
		{"output: {differences_layout: key}", job.Rules{Trim: true}, true},
		{"output: {include_normalized_values: false}", later, true},
		{"comparison: {numeric_decimal_places: }\noutput: {differences_layout: cell}", later, false},
		{"comparison: {numeric_tolerance: 0.10000000000000000001}", tolerant, true},
		{"comparison: {normalize_boolean_values: false, treat_null_as_equal: false}", job.Rules{Trim: true, Numeric: true}, true},
	} {
		got, err := parse([]byte(least+"compare: {v: v}\n"+c.text), nil)
		if err != nil {
			t.Fatalf("%s: %v", c.text, err)
		}
		if rows := got.Job.Rows; rows.Rules != c.rules || rows.Layout.RowPerKey != c.rowPerKey || (got.Note != "") != c.rules.Numeric {
			t.Errorf("%s: got %+v with the note %q", c.text, rows, got.Note)
		}
	}
}

func TestMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"comparison: {trim_whitespac: true}":     "line 4: comparison.trim_whitespac is not a setting; did you mean trim_whitespace?",
		"comparison: {case_insensitive: maybe}":  "must be true or false",
		"comparison: {numeric_tolerance: -1}":    "at least 0",
		"comparison: [a]":                        "comparison must be a mapping",
		"csv: {left: {sep: x}}":                  "csv.left.sep is not a setting",
		`csv: {right: {delimiter: '\t'}}`:        "must be one character",
		"csv: {right: {encoding: klingon}}":      "unknown encoding",
		"sampling: {size: -1}":                   "sampling.size must be at least 0",
		"performance: {chunk_size: 0}":           "chunk_size must be at least 1",
		"performance: {workers: many}":           "whole number",
		"output: {summary_format: xml}":          "json, text, both",
		"output: {directory: [a]}":               "single value",
		"files: {left: l.csv}":                   "files.right is required",
		"keys: {left: [], right: []}":            "keys.left must name at least one column",
		"compare: {left: [a, b], right: [c]}":    "not 2 and 1",
		"compare: {left: [[a]], right: [[[c]]]}": "must list column names",
	} {
		if _, err := parse([]byte(least+"compare: {v: v}\n"+text), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", text, err, want)
		}
	}
}

func TestExpansionIsBounded(t *testing.T) {
	doubling := "a0: &a0 [x, x]\n"
	for i := range 40 {
		doubling += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for _, text := range []string{doubling, "a: &a [*a]", "a: " + strings.Repeat("[", 100) + strings.Repeat("]", 100)} {
		if _, err := parse([]byte(text), nil); !errors.Is(err, sdk.ErrRefused) {
			t.Errorf("%.30q: got %v, want a refusal", text, err)
		}
	}
}

func FuzzSettingsAreJSON(f *testing.F) {
	f.Add("compare: {v: v}\nextra: [1, .5, 0x1f, yes, ~, {a: b}, '\"']")
	f.Add("compare: {left: a, right: b}\ncomparison: {numeric_tolerance: .01}")
	f.Fuzz(func(t *testing.T, text string) {
		if c, err := parse([]byte(least+text), []Override{{"sampling.size", "1"}}); err == nil && !json.Valid(c.Job.Settings) {
			t.Errorf("not JSON: %s", c.Job.Settings)
		}
	})
}
