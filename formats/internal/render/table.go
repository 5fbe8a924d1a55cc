package render

import (
	"bufio"
	"context"
	"io"
	"math"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/tieout/tieout/sdk"
)

// maxPadding keeps one long cell, where cells are not cut, from pushing a column off the screen.
const maxPadding = 100

func terminalLimits() limits {
	return limits{cell: 40, sentenceLength: 300, names: 12, columns: 5, examples: 5, lines: 30, listed: 10_000, parts: 1000}
}

// Table writes a report for a terminal. For compare, whose result is its summary, no key is left out or cut.
func Table(ctx context.Context, to io.Writer, out *sdk.Output) error {
	l := terminalLimits()
	switch out.Command {
	case "compare":
		l.everyKey, l.cell, l.sentenceLength = true, math.MaxInt32, math.MaxInt32
	case "run":
		l.lines = 12 // a profile has many parts, and its verdict should stay in sight
	}
	r, err := newReport(ctx, out, l)
	if err != nil {
		return err
	}
	w := bufio.NewWriterSize(to, bufferBytes)
	if err := (textWriter{w}).report(r); err != nil {
		return err
	}
	return w.Flush()
}

// A textWriter lays a report out in aligned plain text. Its destination keeps any write error.
type textWriter struct{ to io.StringWriter }

func (w textWriter) line(text string) { _, _ = w.to.WriteString(strings.TrimRight(text, " ") + "\n") }

func (w textWriter) report(r *report) error {
	if r.title == nil {
		w.line(r.headline.String())
	} else {
		w.line(say(r.headline, ": ", r.title).String())
	}
	for _, reason := range r.reasons {
		w.line("  " + reason.String())
	}
	for _, s := range r.sections {
		w.line("")
		w.line(s.title.String())
		if err := w.blocks(s.blocks); err != nil {
			return err
		}
	}
	return nil
}

func (w textWriter) blocks(blocks []block) error {
	for i, b := range blocks {
		switch {
		case b.grid != nil:
			if b.grid.caption != nil {
				if i > 0 {
					w.line("")
				}
				w.line("  " + b.grid.caption.String())
			}
			if err := w.grid(b.grid); err != nil {
				return err
			}
		case b.charts == nil:
			w.line("  " + b.text().String())
		}
	}
	return nil
}

func (w textWriter) grid(g *grid) error {
	var widths []int
	measure := func(column int, text string) {
		if column == len(widths) {
			widths = append(widths, 0)
		}
		widths[column] = max(widths[column], min(runewidth.StringWidth(text), maxPadding))
	}
	header := make([]cell, len(g.headings))
	for i, h := range g.headings {
		if header[i].text = h.name; i > 0 && h.name.String() == "" {
			header[i].mark = countMark
		}
		measure(i, h.name.String())
	}
	numeric, err := g.layout(measure)
	if err != nil {
		return err
	}
	if len(header) > 0 {
		w.row(header, widths, numeric)
	}
	for row, err := range g.rows {
		if err != nil {
			return err
		}
		w.row(row, widths, numeric)
	}
	return nil
}

func (w textWriter) row(row []cell, widths []int, numeric []bool) {
	var line strings.Builder
	for i, c := range row {
		fill := runewidth.FillRight
		if numeric[i] {
			fill = runewidth.FillLeft
		}
		if line.WriteByte(' '); c.mark != countMark {
			line.WriteByte(' ')
		}
		line.WriteString(fill(c.text.String(), widths[i]))
	}
	w.line(line.String())
}

const bufferBytes = 64 << 10
