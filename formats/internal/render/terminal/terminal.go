// Package terminal lays a report out in aligned plain text.
package terminal

import (
	"bufio"
	"context"
	"io"
	"math"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/tieout/tieout/formats/internal/render/report"
	"github.com/tieout/tieout/sdk"
)

// maxPadding keeps one long cell, where cells are not cut, from pushing a column off the screen.
const maxPadding = 100

// Limits returns how much a terminal shows.
func Limits() report.Limits {
	return report.Limits{
		Cell: 40, Message: 300, Names: 12, Columns: 5, Examples: 5, Lines: 30, Listed: 10_000, Parts: 1000, Groups: 1, Tables: 10_000, Details: 10,
	}
}

// Render writes a report for a terminal. For compare, whose result is its summary, no key is left out or cut.
func Render(ctx context.Context, to io.Writer, out *sdk.Output) error {
	l := Limits()
	switch out.Command {
	case "compare":
		l.EveryKey, l.Cell, l.Message = true, math.MaxInt32/8, math.MaxInt32/8
	case "run":
		l.Lines = 12 // a profile has many parts, and its verdict should stay in sight
	}
	r, err := report.New(ctx, out, l)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(to, 64<<10)
	w := Writer{To: buffered}
	w.Verdict(r)
	if err := w.Sections(r.Sections); err != nil {
		return err
	}
	return buffered.Flush()
}

// A Writer writes the parts of a report. Its destination keeps any write error.
type Writer struct {
	To     io.StringWriter
	margin string
}

func (w Writer) indented() Writer { return Writer{w.To, w.margin + "  "} }

// Line writes one line.
func (w Writer) Line(text string) {
	_, _ = w.To.WriteString(strings.TrimRight(w.margin+text, " ") + "\n")
}

// Verdict writes the headline, and the reasons and suspicions beside it.
func (w Writer) Verdict(r *report.Report) {
	w.Line(r.Heading().String())
	for _, reason := range r.Reasons {
		w.indented().Line(reason.String())
	}
	for _, suspicion := range r.Suspicions {
		w.indented().Line(suspicion.String())
	}
}

// Sections writes each section after a blank line.
func (w Writer) Sections(sections []*report.Section) error {
	for _, s := range sections {
		w.Line("")
		w.Line(s.Title.String())
		if err := w.Body(s); err != nil {
			return err
		}
	}
	return nil
}

// Body writes a section without its title.
func (w Writer) Body(s *report.Section) error {
	w = w.indented()
	for i, b := range s.Blocks {
		switch {
		case b.Text != nil:
			w.Line(b.Text.String())
		case b.Grid != nil:
			if b.Grid.Caption != nil {
				if i > 0 {
					w.Line("")
				}
				w.Line(b.Grid.Caption.String())
			}
			if err := w.grid(b.Grid); err != nil {
				return err
			}
		}
	}
	return w.Sections(s.Sections)
}

func (w Writer) grid(g *report.Grid) error {
	var widths []int
	measure := func(column int, text string) {
		if column == len(widths) {
			widths = append(widths, 0)
		}
		widths[column] = max(widths[column], min(runewidth.StringWidth(text), maxPadding))
	}
	header := make([]report.Cell, len(g.Headings))
	for i, h := range g.Headings {
		if header[i].Text = h.Label(); i > 0 && h.Name.String() == "" {
			header[i].Style = report.RowCount
		}
		measure(i, header[i].Text.String())
	}
	numeric, err := g.Numeric(measure)
	if err != nil {
		return err
	}
	if len(header) > 0 {
		w.cells(header, widths, numeric)
	}
	for line, err := range g.Lines {
		if err != nil {
			return err
		}
		w.cells(line, widths, numeric)
	}
	return nil
}

func (w Writer) cells(cells []report.Cell, widths []int, numeric []bool) {
	var line strings.Builder
	for i, c := range cells {
		fill := runewidth.FillRight
		if numeric[i] {
			fill = runewidth.FillLeft
		}
		switch {
		case c.Style == report.RowCount:
			line.WriteString(" ")
		case i > 0:
			line.WriteString("  ")
		}
		line.WriteString(fill(c.Text.String(), widths[i]))
	}
	w.Line(line.String())
}
