// Package markdown lays a report out for a pull request, in GitHub's dialect.
package markdown

import (
	"bufio"
	"context"
	"io"
	"strings"

	"github.com/tieout/tieout/formats/internal/render/phrase"
	"github.com/tieout/tieout/formats/internal/render/report"
	"github.com/tieout/tieout/sdk"
)

// maxBytes leaves room for a few words of the user's in a GitHub comment's 65,536 characters.
const maxBytes = 60_000

// Render writes a report that fits in a comment.
func Render(ctx context.Context, to io.Writer, out *sdk.Output) error {
	l := report.Limits{
		Cell: 60, Message: 300, Names: 12, Columns: 8, Examples: 10, Lines: 50, Listed: 200, Parts: 20, Groups: 3, Tables: 200, Details: 10,
		Standalone: true,
	}
	return report.WriteWithin(ctx, to, out, l, maxBytes, layOut)
}

func layOut(to io.Writer, r *report.Report) error {
	w, sign := bufio.NewWriter(to), "❌ "
	if r.Passed {
		sign = "✅ "
	}
	paragraph(w, "## "+sign, r.Heading())
	for _, reason := range r.Reasons {
		paragraph(w, "\n", reason)
	}
	for _, suspicion := range r.Suspicions {
		paragraph(w, "\n> ⚠️ ", suspicion)
	}
	if err := sections(w, r.Sections, "###"); err != nil {
		return err
	}
	return w.Flush()
}

func paragraph(w *bufio.Writer, start string, text phrase.Phrase) {
	_, _ = w.WriteString(start + inline(text) + "\n")
}

func sections(w *bufio.Writer, all []*report.Section, level string) error {
	for _, s := range all {
		paragraph(w, "\n"+level+" ", s.Title)
		for _, b := range s.Blocks {
			switch {
			case b.Text != nil:
				paragraph(w, "\n", b.Text)
			case b.Grid != nil:
				if err := grid(w, b.Grid, level+"#"); err != nil {
					return err
				}
			}
		}
		if err := sections(w, s.Sections, level+"#"); err != nil {
			return err
		}
	}
	return nil
}

func grid(w *bufio.Writer, g *report.Grid, level string) error {
	numeric, err := g.Numeric(func(int, string) {})
	if err != nil {
		return err
	}
	if g.Caption != nil {
		paragraph(w, "\n"+level+" ", g.Caption)
	}
	header, rule := make([]report.Cell, len(numeric)), "|"
	for i, h := range g.Headings {
		header[i].Text = h.Label()
	}
	for _, right := range numeric {
		if right {
			rule += " --: |"
		} else {
			rule += " --- |"
		}
	}
	_, _ = w.WriteString("\n" + row(header) + rule + "\n")
	for line, err := range g.Lines {
		if err != nil {
			return err
		}
		_, _ = w.WriteString(row(line))
	}
	return nil
}

func row(cells []report.Cell) string {
	line := "|"
	for _, c := range cells {
		// A pipe ends a cell even inside a code span. Parsers disagree on whether a backslash before
		// an escaped pipe undoes the escape, so that pair never appears.
		text := strings.ReplaceAll(strings.ReplaceAll(inline(c.Text), `\|`, `\\x7c`), "|", `\|`)
		if text != "" && (c.Style == report.Fail || c.Style == report.Total) {
			text = "**" + text + "**"
		}
		line += " " + text + " |"
	}
	return line + "\n"
}

// inline puts users' text in code spans, the one place where a forge makes no markup, link,
// mention or reference of it.
func inline(p phrase.Phrase) string {
	var line strings.Builder
	for _, s := range p {
		if !s.Literal {
			line.WriteString(strings.ReplaceAll(s.Text, "<", "&lt;"))
			continue
		}
		fence, padding := "`", ""
		for strings.Contains(s.Text, fence) {
			fence, padding = fence+"`", " "
		}
		line.WriteString(fence + padding + s.Text + padding + fence)
	}
	return line.String()
}
