package render

import (
	"context"
	"encoding/xml"
	"io"
	"slices"
	"strings"

	"github.com/tieout/tieout/sdk"
)

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []*junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Failure *junitFailure `xml:"failure"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Detail  string `xml:",cdata"`
}

// JUnit writes a test case for each of a profile's checks or, without any, for each way in which
// the sides could differ.
func JUnit(ctx context.Context, to io.Writer, out *sdk.Output) error {
	l := terminalLimits()
	l.listed = max(l.listed, len(out.Checks))
	r, err := newReport(ctx, out, l)
	if err != nil {
		return err
	}
	document := junitSuites{junitCounts: junitCounts{Name: "tieout " + out.Command}}
	if r.title != nil {
		document.Name = r.title.String()
	}
	if len(r.findings) == 0 { // CI systems reject a report without tests
		r.findings = []finding{{suite: "inputs", name: say("both sides were read")}}
	}
	for _, f := range r.findings {
		if err := document.add(f); err != nil {
			return err
		}
	}
	text, err := xml.MarshalIndent(document, "", "  ")
	if err != nil {
		return err
	}
	_, err = io.WriteString(to, xml.Header+string(text)+"\n")
	return err
}

func (d *junitSuites) add(f finding) error {
	i := slices.IndexFunc(d.Suites, func(s *junitSuite) bool { return s.Name == f.suite })
	if i < 0 {
		i, d.Suites = len(d.Suites), append(d.Suites, &junitSuite{junitCounts: junitCounts{Name: f.suite}})
	}
	suite, test := d.Suites[i], junitCase{Class: "tieout." + f.suite, Name: f.name.String()}
	d.Tests++
	suite.Tests++
	if f.failure != nil {
		var detail strings.Builder
		w := textWriter{&detail}
		w.line(f.failure.String())
		if f.detail != nil {
			if err := w.blocks(f.detail.blocks); err != nil {
				return err
			}
		}
		test.Failure = &junitFailure{f.failure.String(), detail.String()}
		d.Failures++
		suite.Failures++
	}
	suite.Cases = append(suite.Cases, test)
	return nil
}
