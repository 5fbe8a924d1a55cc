package render

import (
	stdjson "encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tieout/tieout/formats/internal/render/html"
	"github.com/tieout/tieout/formats/internal/render/json"
	"github.com/tieout/tieout/formats/internal/render/junit"
	"github.com/tieout/tieout/formats/internal/render/markdown"
	"github.com/tieout/tieout/formats/internal/render/phrase"
	"github.com/tieout/tieout/formats/internal/render/terminal"
	"github.com/tieout/tieout/sdk"
)

func renderers() map[string]renderFunc {
	return map[string]renderFunc{"table": terminal.Render, "json": json.Render, "markdown": markdown.Render, "junit": junit.Render, "html": html.Render}
}

func FuzzTextStaysText(f *testing.F) {
	for _, seed := range []string{awkward, "", " ", "`", "``` x", `\`, "|", "<b>", "\xc3", "é\u0301", "- # 1.", "1e5"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, out := range (shape{text, 2, 2, 2, 1}).outputs() {
			got := map[string]string{}
			for name, render := range renderers() {
				got[name] = rendered(t, render, out)
				if !utf8.ValidString(got[name]) || strings.ContainsFunc(got[name], func(r rune) bool { return r != '\n' && phrase.IsControl(r) }) {
					t.Errorf("%s has a raw control or invalid byte:\n%q", name, got[name])
				}
			}
			if !stdjson.Valid([]byte(got["json"])) {
				t.Errorf("invalid JSON:\n%s", got["json"])
			}
			if err := xml.Unmarshal([]byte(got["junit"]), new(struct{})); err != nil {
				t.Errorf("invalid XML: %v", err)
			}
			page := got["html"]
			if strings.Count(page, "<script>") != 1 || strings.Count(page, "</title") != 1 || strings.Count(page, "</style") != 1 || strings.Contains(page, "<b ") {
				t.Errorf("the text became markup:\n%s", page)
			}
			checkMarkdown(t, got["markdown"])
		}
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
		if outside += line[from:]; fence != "" || strings.ContainsAny(strings.TrimLeft(outside, "#>"), "<@#[\\_~") {
			t.Errorf("text outside a code span: %s", line)
		}
	}
}

func TestJSONKeepsText(t *testing.T) {
	var got struct{ Name string }
	document := rendered(t, json.Render, shape{awkward + "é<", 1, 1, 1, 1}.profile())
	if err := stdjson.Unmarshal([]byte(document), &got); err != nil {
		t.Fatal(err)
	}
	if want := strings.ToValidUTF8(awkward, `\xff`) + "é<"; got.Name != want || !strings.Contains(document, "é<") {
		t.Errorf("got %q, want %q with é and < unescaped", got.Name, want)
	}
}

func TestJSONIsIndentedAsOneDocument(t *testing.T) {
	for name, out := range (shape{`x\"{,:[\`, 1, 1, 2, 1}).outputs() {
		document := rendered(t, json.Render, out)
		want, err := stdjson.MarshalIndent(stdjson.RawMessage(document), "", "  ")
		if err != nil || document != string(want)+"\n" {
			t.Errorf("%s: %v in\n%s", name, err, document)
		}
	}
}

func TestSizeIsBoundedAndOmissionsAreStated(t *testing.T) {
	huge := strings.Repeat(`'"&`, 2000)
	for name, test := range map[string]struct {
		out  *sdk.Output
		says string
	}{
		"huge cells":   {shape{huge, 5, 600, 2, 1}.profile(), "…"},
		"many columns": {shape{"x", 100_000, 3, 2, 1}.profile(), "of 100,000 columns with mismatches"},
		"many groups":  {shape{"x", 2, 3, 50_000, 1}.profile(), "of 50,000 groups, of which 49,999 changed"},
		"many parts":   {shape{strings.Repeat("<", 60), 2, 3, 3, 1100}.profile(), "of 1,100 checks"},
		"many items":   {shape{huge, 2, 5000, 500, 1}.match(), "of 5,000 open items"},
		"many tables":  {shape{"x", 2, 20, 2000, 1}.tables(), "of 2,000 differing tables in detail"},
	} {
		for format, limit := range map[string]int{"html": 5_000_000, "markdown": 65_536} {
			t.Run(name+" as "+format, func(t *testing.T) {
				if document := rendered(t, renderers()[format], test.out); len(document) >= limit || !strings.Contains(document, test.says) {
					t.Errorf("%d bytes, and should say %q", len(document), test.says)
				}
			})
		}
	}
}

func TestEveryTableHasALine(t *testing.T) {
	out := shape{"x", 2, 20, 2000, 1}.tables()
	for format, line := range map[string]string{"html": `<tr><td class="fail">`, "junit": "<testcase ", "table": "\n  different "} {
		if got := strings.Count(rendered(t, renderers()[format], out), line); got < 2000 {
			t.Errorf("%s has %d lines for 2,000 tables", format, got)
		}
	}
}

func TestLargestMoversAreKept(t *testing.T) {
	document := rendered(t, terminal.Render, shape{"x", 1, 1, 1000, 1}.profile())
	for want, present := range map[string]bool{
		"Rows behind group-999,": true, "key-999 ": true, "group-5,": false, "key-5 ": false, "to 599,500 (+499,500)": true,
	} {
		if strings.Contains(document, want) != present {
			t.Errorf("want %q present=%v in\n%s", want, present, document)
		}
	}
}

func TestOldestOpenItemsAreKept(t *testing.T) {
	document := rendered(t, terminal.Render, shape{"x", 1, 1000, 1, 1}.match())
	if oldest, next := strings.Index(document, "item-999 "), strings.Index(document, "item-998 "); oldest < 0 || next < oldest {
		t.Errorf("the oldest items do not lead in\n%s", document)
	}
}

func TestTableHasEveryKeyOfCompare(t *testing.T) {
	long := strings.Repeat("long", 100)
	out := &sdk.Output{Command: "compare", Summaries: []sdk.Summary{shape{text: long, groups: 2000}.summary()}}
	if got := len(regexp.MustCompile(`key-\d+ +`+long+` `).FindAllString(rendered(t, terminal.Render, out), -1)); got != 2000 {
		t.Errorf("got %d whole keys, want 2000", got)
	}
}

// A part that no test case covers must not leave a CI server green.
func TestEveryFormatShowsTheVerdictItIsGiven(t *testing.T) {
	for _, passed := range []bool{true, false} {
		out := &sdk.Output{Command: "diff", Verdict: sdk.Verdict{Differs: !passed, Passed: passed}}
		for format, red := range map[string]string{
			"table": "Differences found", "markdown": "❌", "html": `class="verdict fail"`, "junit": "<failure", "json": `"differs": true`,
		} {
			if strings.Contains(rendered(t, renderers()[format], out), red) == passed {
				t.Errorf("%s does not show passed=%v", format, passed)
			}
		}
	}
}

type failingWriter struct{}

func (failingWriter) Write([]byte) (int, error) { return 0, io.ErrClosedPipe }

func TestErrorsAreReturned(t *testing.T) {
	for name, render := range renderers() {
		out := shape{"x", 1, 1, 1, 1}.profile()
		if err := render(t.Context(), failingWriter{}, out); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("%s: got %v from a closed pipe", name, err)
		}
		out.Bridges = func(yield func(*sdk.Bridge, error) bool) { yield(nil, io.ErrUnexpectedEOF) }
		if err := render(t.Context(), io.Discard, out); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("%s: got %v from unreadable results", name, err)
		}
	}
}
