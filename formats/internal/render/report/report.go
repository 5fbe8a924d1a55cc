// Package report is the model of a run as people read it. It settles the wording, the order and
// what is left out, so that each format has only to lay it out.
package report

import "github.com/tieout/tieout/formats/internal/render/phrase"

// A Report is a run as it is shown to people.
type Report struct {
	Command string
	Title   phrase.Phrase
	// Passed is the run's verdict, Headline says it in a few words, and Reasons say what it rests on.
	Passed   bool
	Headline phrase.Phrase
	Reasons  []phrase.Phrase
	// Caveat follows the headline of a run that passed without looking at everything.
	Caveat     phrase.Phrase
	Suspicions []phrase.Phrase
	// Stamp gives the version and the time of a run that has evidence.
	Stamp    phrase.Phrase
	Sections []*Section
	// Tests are the statements that the verdict sums up. One fails unless the run passed.
	Tests []Test
	// Omissions repeats every remark on what the report leaves out.
	Omissions []phrase.Phrase
}

// Heading is the headline, the title and the caveat on one line.
func (r *Report) Heading() phrase.Phrase {
	if r.Title == nil {
		return phrase.Of(r.Headline, r.Caveat)
	}
	return phrase.Of(r.Headline, ": ", r.Title, r.Caveat)
}

// A Section is some blocks, and then any sections within it.
type Section struct {
	Title phrase.Phrase
	// Anchor is set if a cell links here.
	Anchor string
	// Scope marks a section on what was and was not compared, which even a bare verdict needs.
	Scope    bool
	Blocks   []Block
	Sections []*Section
}

// A Block is a paragraph, a grid or some charts.
type Block struct {
	Text phrase.Phrase
	// Style is Plain, Omission or Warning.
	Style Style
	Grid  *Grid
	// Charts repeat what a grid says, so a format without pictures leaves them out.
	Charts []*Grid
}

// A Style says why some text stands out. Its value is a class in the HTML report.
type Style string

// The styles of paragraphs and cells.
const (
	Plain    Style = ""
	Omission Style = "omission"
	Warning  Style = "warning"
	Pass     Style = "pass"
	Fail     Style = "fail"
	// Was and Now are the left and the right of two unequal cells.
	Was   Style = "was"
	Now   Style = "now"
	Total Style = "total"
	Aside Style = "aside"
	// RowCount is a count of rows that belongs to the amount before it.
	RowCount Style = "count"
	// Continued starts a line that belongs to the one above.
	Continued Style = "continued"
)

// A Test is one statement about the run, for a test runner to list.
type Test struct {
	Suite string
	Name  phrase.Phrase
	// Failure is nil if the statement holds. Errored says that it could not be tried.
	Failure phrase.Phrase
	Errored bool
	Detail  *Section
}
