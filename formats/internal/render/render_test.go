package render

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"math"
	"math/big"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	jsonreport "github.com/tieout/tieout/formats/internal/render/json"
	"github.com/tieout/tieout/sdk"
)

func renderers() map[string]renderFunc {
	return map[string]renderFunc{"table": Table, "json": jsonreport.Render, "markdown": Markdown, "junit": JUnit, "html": HTML}
}

func FuzzTextStaysText(f *testing.F) {
	for _, seed := range []string{awkward, "", " ", "`", "``` x", `\`, "|", "<b>", "\xc3", "é\u0301", "- # 1.", "1e5"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		documents := func(text string) map[string]string {
			all := map[string]string{}
			for name, render := range renderers() {
				all[name] = rendered(t, render, shape{text, 2, 2, 2, 1}.output())
			}
			return all
		}
		got := documents(text)
		for name, document := range got {
			if !utf8.ValidString(document) || strings.ContainsFunc(document, func(r rune) bool { return r != '\n' && isControl(r) }) {
				t.Errorf("%s has a raw control or invalid byte:\n%q", name, document)
			}
		}
		if !json.Valid([]byte(got["json"])) {
			t.Errorf("invalid JSON:\n%s", got["json"])
		}
		if err := xml.Unmarshal([]byte(got["junit"]), &junitSuites{}); err != nil {
			t.Errorf("invalid XML: %v", err)
		}
		if n := strings.Count(got["html"], "<script") + strings.Count(got["html"], "</title") + strings.Count(got["html"], "<b "); n != 2 {
			t.Errorf("the text became markup:\n%s", got["html"])
		}
		checkMarkdown(t, got["markdown"])
	})
}

// checkMarkdown requires rows as wide as their header, and no special character outside code spans.
func checkMarkdown(t *testing.T, document string) {
	ticks, width := regexp.MustCompile("`+"), 0
	for line := range strings.Lines(document) {
		if cells := strings.Count(line, "|") - strings.Count(line, `\|`); line[0] != '|' {
			width = 0
		} else if width != 0 && cells != width || strings.Contains(line, `\\|`) {
			t.Errorf("the text changed the table: %s", line)
		} else {
			width = cells
		}
		outside, fence, from := "", "", 0
		for _, run := range ticks.FindAllStringIndex(line, -1) {
			switch fence {
			case "":
				outside, fence = outside+line[from:run[0]], line[run[0]:run[1]]
			case line[run[0]:run[1]]:
				fence, from = "", run[1]
			}
		}
		if outside += line[from:]; fence != "" || strings.ContainsAny(strings.TrimLeft(outside, "#"), "<@#[\\_~") {
			t.Errorf("text outside a code span: %s", line)
		}
	}
}

func TestJSONKeepsText(t *testing.T) {
	var got struct{ Name string }
	document := rendered(t, jsonreport.Render, shape{awkward + "é<", 1, 1, 1, 1}.output())
	if err := json.Unmarshal([]byte(document), &got); err != nil {
		t.Fatal(err)
	}
	if want := strings.ToValidUTF8(awkward, `\xff`) + "é<"; got.Name != want || !strings.Contains(document, "é<") {
		t.Errorf("got %q, want %q with é and < unescaped", got.Name, want)
	}
}

func TestSizeIsBoundedAndOmissionsAreStated(t *testing.T) {
	for name, test := range map[string]struct {
		shape
		says string
	}{
		"huge cells":   {shape{strings.Repeat(`'"&`, 2000), 5, 600, 2, 1}, ellipsis},
		"many columns": {shape{"x", 100_000, 3, 2, 1}, "of 100,000 columns with mismatches"},
		"many groups":  {shape{"x", 2, 3, 50_000, 1}, "of 50,000 groups, of which 49,999 changed"},
		"many parts":   {shape{strings.Repeat("<", 60), 2, 3, 3, 1100}, "of 1,100 checks"},
	} {
		for format, limit := range map[string]int{"html": 5_000_000, "markdown": 65_536} {
			document := rendered(t, renderers()[format], test.output())
			if len(document) >= limit || !strings.Contains(document, test.says) {
				t.Errorf("%s as %s: %d bytes, and should say %q", name, format, len(document), test.says)
			}
		}
	}
}

func TestLargestMoversAreKept(t *testing.T) {
	document := rendered(t, Table, shape{"x", 1, 1, 1000, 1}.output())
	for want, present := range map[string]bool{"group-999,": true, "key-999 ": true, "group-5,": false, "key-5 ": false, "to 599,500 (+499,500)": true} {
		if strings.Contains(document, want) != present {
			t.Errorf("want %q present=%v in\n%s", want, present, document)
		}
	}
}

func TestTableHasEveryKeyOfCompare(t *testing.T) {
	long := strings.Repeat("long", 100)
	out := &sdk.Output{Command: "compare", Summaries: []sdk.Summary{shape{text: long, groups: 2000}.summary()}}
	if got := len(regexp.MustCompile(`key-\d+ +`+long+` `).FindAllString(rendered(t, Table, out), -1)); got != 2000 {
		t.Errorf("got %d whole keys, want 2000", got)
	}
}

type failingWriter struct{}

func (failingWriter) Write([]byte) (int, error) { return 0, io.ErrClosedPipe }

func TestErrorsAreReturned(t *testing.T) {
	for name, render := range renderers() {
		out := shape{"x", 1, 1, 1, 1}.output()
		if err := render(t.Context(), failingWriter{}, out); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("%s: got %v from a closed pipe", name, err)
		}
		out.Bridges = func(yield func(*sdk.Bridge, error) bool) { yield(nil, io.ErrUnexpectedEOF) }
		if err := render(t.Context(), io.Discard, out); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("%s: got %v from unreadable results", name, err)
		}
	}
}

func TestUnequalCellsLookUnequal(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", " ", "\t", `\t`, `"`, "\u00a0", "\u200b", "\xff", "\xc3", "é", "ê", blank, strings.Repeat("long ", 7)})
	text := rapid.Map(rapid.SliceOfN(pieces, 0, 6), func(p []string) string { return strings.Join(p, "") })
	rapid.Check(t, func(t *rapid.T) {
		start := text.Draw(t, "start")
		left, right := start+text.Draw(t, "left"), start+text.Draw(t, "right")
		if l, r := visiblePair(left, right, 40); (l == r) != (left == right) {
			t.Fatalf("%q and %q are shown as %s and %s", left, right, l, r)
		}
	})
}

func TestVisiblePair(t *testing.T) {
	long := strings.Repeat("0123456789", 9)
	for _, test := range [][4]string{
		{"a", "a ", "a", `"a "`},
		{"", blank, blank, `"(blank)"`},
		{"a b", "a\u00a0b", "a b", `"a\u00a0b"`},
		{"caf\u00e9", "cafe\u0301", `"caf\u00e9"`, `"cafe\u0301"`},
		{"cop", "c\u043ep", "cop", `"c\u043ep"`},
		{"Zürich", "Zurich", "Zürich", "Zurich"},
		{"東京", "大阪", "東京", "大阪"},
		{long + "a", long + "b", "…0123456789a", "…0123456789b"},
	} {
		if l, r := visiblePair(test[0], test[1], 40); l != test[2] || r != test[3] {
			t.Errorf("%q: got %s and %s", test, l, r)
		}
	}
}

func TestTotalIsExact(t *testing.T) {
	decimal := rapid.OneOf(rapid.StringMatching(`-?[0-9]{1,22}(\.[0-9]{1,20})?`), rapid.Just("999999999999999999"))
	rapid.Check(t, func(t *rapid.T) {
		var got total
		want := new(big.Rat)
		for _, d := range rapid.SliceOfN(decimal, 0, 60).Draw(t, "amounts") {
			got.add(d)
			want.Add(want, exact(d))
		}
		if exact(got.String()).Cmp(want) != 0 {
			t.Fatalf("got %s, want %s", &got, want)
		}
	})
}

func TestCompact(t *testing.T) {
	for decimal, want := range map[string]string{
		"0.00": "0", "-1234567.89": "-1.235M", "999": "999", "0.0123": "0.0123", "0.0000456": "4.56e-5", "12" + strings.Repeat("0", 400): "1.20e401",
	} {
		if got := compact(decimal); got != want {
			t.Errorf("compact(%s) = %s, want %s", decimal, got, want)
		}
	}
}

func TestChangesAreVisibleAtAnyScale(t *testing.T) {
	for before, broken := range map[string]bool{"0": false, "0.03": false, "-0.02": false, "1000000000000000000000": true, "-5": true, "1" + strings.Repeat("0", 400): true} {
		zero := sdk.Term{Amount: "0"}
		s := waterfall{terms: termsOf(&sdk.Bridge{
			Before: sdk.Term{Amount: before}, Added: sdk.Term{Amount: "0.02"}, Removed: sdk.Term{Amount: "-0.01"}, Changed: zero, Moved: zero, Duplicates: zero,
		})}.scale()
		rise, fall := s.levels[1]-s.levels[0], s.levels[1]-s.levels[2]
		if s.broken != broken || !(rise >= 0.33 && rise <= 1) || math.Abs(rise-2*fall) > 1e-9 {
			t.Errorf("from %.30s: got %+v", before, s)
		}
	}
}
