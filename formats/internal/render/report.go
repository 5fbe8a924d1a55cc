// Package render writes a finished run as a document. JSON writes the run's data as it is. The
// other renderers lay out a report, which settles the wording and what is left out for them all.
package render

import (
	"bytes"
	"context"
	"io"
	"iter"
	"strings"

	"github.com/tieout/tieout/sdk"
)

// A report is a run as it is shown to people.
type report struct {
	title phrase
	// headline is the verdict in a few words, and reasons say what it rests on.
	headline phrase
	reasons  []phrase
	good     bool
	sections []*section
	// findings are the statements that the verdict sums up, for a test runner to list.
	findings []finding
	// omissions repeats every remark on what was left out.
	omissions []phrase
}

type section struct {
	title  phrase
	blocks []block
}

// A block has exactly one of its fields set.
type block struct {
	note, omission, warning phrase
	grid                    *grid
	charts                  []waterfall
}

func (b block) text() phrase { return say(b.note, b.omission, b.warning) }

type grid struct {
	caption  phrase
	headings []heading
	// labels is how many leading columns name the row, and so are never aligned as numbers.
	labels int
	// rows can be walked repeatedly.
	rows  iter.Seq2[[]cell, error]
	style gridStyle
}

// glanceLines is how many lines a reader takes in without a filter or a ranking.
const glanceLines = 15

// A gridStyle is 0 for a plain table.
type gridStyle int

const (
	// figuresGrid has a name and a number in each row, and no headings.
	figuresGrid gridStyle = iota + 1
	// examplesGrid lists rows of the inputs, which a reader may want to search.
	examplesGrid
)

type heading struct {
	name phrase
	side string // set where a column is shown once for each side
}

type cell struct {
	text phrase
	mark mark
}

// A mark says why a cell stands out. Its value is a class in the HTML report.
type mark string

const (
	passMark  mark = "pass"
	failMark  mark = "fail"
	leftMark  mark = "was"
	rightMark mark = "now"
	totalMark mark = "total"
	asideMark mark = "aside"
	// countMark is on a count of rows that belongs to the amount before it.
	countMark mark = "count"
)

type finding struct {
	suite   string
	name    phrase
	failure phrase // nil if the statement holds
	detail  *section
}

// limits bound a report. Every quantity that an input controls is under one of them.
type limits struct {
	cell, sentenceLength int // characters
	names                int // in a sentence
	columns              int // of an input, across a grid
	examples             int // rows of the inputs, of each kind
	lines                int // groups, keys of a summary, columns with mismatches
	listed               int // checks, findings and the contributions that the user asked for
	parts                int // summaries and bridged columns
	charts               int // groups of one bridge with a chart of their own

	// sideBySide gives a changed row one line, instead of one for each cell.
	sideBySide bool
	// everyKey streams summaries whole.
	everyKey bool
	// standalone adds what a command otherwise says on stderr, and what its author knows already.
	standalone bool
}

func (l limits) halved() limits {
	for _, limit := range []*int{&l.names, &l.columns, &l.examples, &l.lines, &l.listed, &l.parts, &l.charts} {
		*limit -= *limit / 2
	}
	l.cell, l.sentenceLength = max(l.cell*3/4, 16), max(l.sentenceLength*3/4, 40)
	return l
}

// writeWithin tightens the limits until the document fits in maxBytes, which at their tightest
// it does by a wide margin.
func writeWithin(ctx context.Context, to io.Writer, out *sdk.Output, l limits, maxBytes int, layOut func(*bytes.Buffer, *report) error) error {
	for ; ; l = l.halved() {
		r, err := newReport(ctx, out, l)
		if err != nil {
			return err
		}
		var document bytes.Buffer
		if err := layOut(&document, r); err != nil {
			return err
		}
		if document.Len() <= maxBytes || l == l.halved() {
			_, err := document.WriteTo(to)
			return err
		}
	}
}

// A builder fills a report, one section after another.
type builder struct {
	report
	limits
	run     *sdk.Output
	current *section
}

func newReport(ctx context.Context, out *sdk.Output, l limits) (*report, error) {
	b := &builder{limits: l, run: out}
	b.addChecks()
	checks := b.findings
	b.addInputs()
	if out.Rows != nil {
		b.addCounts(out.Rows)
	}
	if err := b.addBridges(ctx); err != nil {
		return nil, err
	}
	if err := b.addSummaries(ctx); err != nil {
		return nil, err
	}
	if out.Rows != nil {
		b.addColumns(out.Rows)
		if err := b.addExamples(out.Rows); err != nil {
			return nil, err
		}
	}
	b.addFiles()
	if len(checks) > 0 {
		b.findings = checks // a difference that the checks allow is no failure
	}
	return &b.report, b.addVerdict()
}

func (b *builder) section(title ...any) *section {
	b.current = &section{title: say(title...)}
	b.sections = append(b.sections, b.current)
	return b.current
}

func (b *builder) add(next block)    { b.current.blocks = append(b.current.blocks, next) }
func (b *builder) note(parts ...any) { b.add(block{note: say(parts...)}) }

func (b *builder) grid(g grid, rows [][]cell) {
	g.rows = func(yield func([]cell, error) bool) {
		for _, row := range rows {
			if !yield(row, nil) {
				return
			}
		}
	}
	b.add(block{grid: &g})
}

// omit says, in the current section, that something was left out.
func (b *builder) omit(parts ...any) {
	b.add(block{omission: say(parts...)})
	b.omissions = append(b.omissions, say(b.current.title, ": ", say(parts...)))
}

// omitBeyond says so if fewer than all of something are shown.
func omitBeyond[N int | int64](b *builder, shown int, total N, what string) {
	if N(shown) < total {
		b.omit("Showing ", shown, " of ", total, " "+what+".")
	}
}

// find records a statement about the current section, with the reason why it may be false.
func (b *builder) find(suite string, name phrase, failed bool, failure phrase) {
	if !failed {
		failure = nil
	}
	b.findings = append(b.findings, finding{suite, name, failure, b.current})
}

func headings(names ...string) []heading {
	all := make([]heading, len(names))
	for i, name := range names {
		all[i].name = say(name)
	}
	return all
}

// cells makes a cell of each part, as say reads it.
func cells(parts ...any) []cell {
	row := make([]cell, len(parts))
	for i, part := range parts {
		row[i].text = say(part)
	}
	return row
}

// layout makes one pass over a grid. It calls measure for each cell, and reports which columns
// hold nothing but numbers.
func (g *grid) layout(measure func(column int, text string)) (numeric []bool, err error) {
	var hasText []bool
	for row, err := range g.rows {
		if err != nil {
			return nil, err
		}
		if hasText == nil {
			hasText = make([]bool, len(row))
		}
		for i, c := range row {
			text := c.text.String()
			measure(i, text)
			if text != "" && text != blank && c.mark != asideMark && !isNumber(text) {
				hasText[i] = true
			}
		}
	}
	numeric = make([]bool, max(len(hasText), len(g.headings)))
	for i := range hasText {
		numeric[i] = i >= g.labels && !hasText[i]
	}
	return numeric, nil
}

// isNumber judges alignment only, so it is generous.
func isNumber(text string) bool {
	digits := strings.TrimRight(strings.TrimLeft(text, "<>+- "), "% kMGTPEB")
	if digits == "inf" || digits == "nan" {
		return true
	}
	mantissa, _, _ := strings.Cut(digits, "e")
	return mantissa != "" && strings.Trim(mantissa, "0123456789.,") == "" && strings.Trim(digits, "0123456789.,e+-") == ""
}

func capital(word string) string { return strings.ToUpper(word[:1]) + word[1:] }
