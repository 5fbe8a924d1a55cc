// Package junit writes a report as JUnit XML, for a CI server.
package junit

import (
	"context"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tieout/tieout/formats/internal/render/phrase"
	"github.com/tieout/tieout/formats/internal/render/report"
	"github.com/tieout/tieout/formats/internal/render/terminal"
	"github.com/tieout/tieout/sdk"
)

type counts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
}

type suites struct {
	XMLName xml.Name `xml:"testsuites"`
	counts
	Suites []*suite `xml:"testsuite"`
	named  map[testCase]int
}

type suite struct {
	counts
	Cases  []testCase `xml:"testcase"`
	Output *text      `xml:"system-out"`
}

type testCase struct {
	Class   string `xml:"classname,attr"`
	Name    string `xml:"name,attr"`
	Failure *text  `xml:"failure"`
	Error   *text  `xml:"error"`
}

type text struct {
	Message string `xml:"message,attr,omitempty"`
	Body    string `xml:",cdata"`
}

// Render writes a test case for each check or table or, without any, for each way in which the
// sides could differ. The first suite's output has the verdict and what it covers.
func Render(ctx context.Context, to io.Writer, out *sdk.Output) error {
	r, err := reportOf(ctx, out)
	if err != nil {
		return err
	}
	document := suites{counts: counts{Name: "tieout " + out.Command}, named: map[testCase]int{}}
	if r.Title != nil {
		document.Name = r.Title.String()
	}
	if len(r.Tests) == 0 { // CI servers reject a report without tests
		r.Tests = []report.Test{{Suite: "inputs", Name: phrase.Of("both sides were read")}}
	}
	for _, test := range r.Tests {
		if err := document.add(test); err != nil {
			return err
		}
	}
	var output strings.Builder
	w := terminal.Writer{To: &output}
	w.Verdict(r)
	if err := w.Sections(slices.DeleteFunc(r.Sections, func(s *report.Section) bool { return !s.Scope })); err != nil {
		return err
	}
	document.Suites[0].Output = &text{Body: output.String()}
	encoded, err := xml.MarshalIndent(document, "", "  ")
	if err != nil {
		return err
	}
	_, err = io.WriteString(to, xml.Header+string(encoded)+"\n")
	return err
}

func reportOf(ctx context.Context, out *sdk.Output) (*report.Report, error) {
	l := terminal.Limits()
	if out.Error != "" {
		return &report.Report{
			Title: phrase.Message(out.Title, l.Message), Headline: phrase.Of("The run ended in an error"),
			Tests: []report.Test{{Suite: "run", Name: phrase.Of("the run finished"), Failure: phrase.Message(out.Error, 10*l.Message), Errored: true}},
		}, nil
	}
	l.Cell = l.Message // a test is named after its column
	l.Listed, l.Details = max(l.Listed, len(out.Checks)), 200
	if out.Collection != nil {
		l.Tables = len(out.Collection.Tables)
	}
	return report.New(ctx, out, l)
}

func (d *suites) add(test report.Test) error {
	i := slices.IndexFunc(d.Suites, func(s *suite) bool { return s.Name == test.Suite })
	if i < 0 {
		i, d.Suites = len(d.Suites), append(d.Suites, &suite{counts: counts{Name: test.Suite}})
	}
	c := testCase{Class: "tieout." + test.Suite, Name: test.Name.String()}
	// A CI server keeps one result for each name.
	if d.named[c]++; d.named[c] > 1 {
		c.Name += fmt.Sprintf(" (%d)", d.named[c])
	}
	if test.Failure != nil {
		var detail strings.Builder
		w := terminal.Writer{To: &detail}
		if w.Line(test.Failure.String()); test.Detail != nil {
			if err := w.Body(test.Detail); err != nil {
				return err
			}
		}
		if c.Failure = (&text{test.Failure.String(), detail.String()}); test.Errored {
			c.Failure, c.Error = nil, c.Failure
		}
	}
	d.count(c)
	d.Suites[i].count(c)
	d.Suites[i].Cases = append(d.Suites[i].Cases, c)
	return nil
}

func (n *counts) count(c testCase) {
	n.Tests++
	switch {
	case c.Failure != nil:
		n.Failures++
	case c.Error != nil:
		n.Errors++
	}
}
