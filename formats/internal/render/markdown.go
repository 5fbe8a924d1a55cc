package render

import (
	"bytes"
	"context"
	"io"
	"strings"

	"github.com/tieout/tieout/sdk"
)

// markdownBytes leaves room for a few words of the user's in a GitHub comment's 65,536 characters.
const markdownBytes = 60_000

// Markdown writes a report for a pull request, in GitHub's dialect.
func Markdown(ctx context.Context, to io.Writer, out *sdk.Output) error {
	l := limits{cell: 60, sentenceLength: 300, names: 12, columns: 8, examples: 10, lines: 50, listed: 200, parts: 20, standalone: true}
	return writeWithin(ctx, to, out, l, markdownBytes, layOutMarkdown)
}

func layOutMarkdown(w *bytes.Buffer, r *report) error {
	sign, headline := "❌ ", r.headline
	if r.good {
		sign = "✅ "
	}
	if r.title != nil {
		headline = say(headline, ": ", r.title)
	}
	w.WriteString("## " + sign + markdown(headline) + "\n")
	for _, reason := range r.reasons {
		w.WriteString("\n" + markdown(reason) + "\n")
	}
	for _, s := range r.sections {
		w.WriteString("\n### " + markdown(s.title) + "\n")
		for _, b := range s.blocks {
			switch {
			case b.grid != nil:
				if err := markdownGrid(w, b.grid); err != nil {
					return err
				}
			case b.charts == nil:
				w.WriteString("\n" + markdown(b.text()) + "\n")
			}
		}
	}
	return nil
}

func markdownGrid(w *bytes.Buffer, g *grid) error {
	numeric, err := g.layout(func(int, string) {})
	if err != nil {
		return err
	}
	if g.caption != nil {
		w.WriteString("\n#### " + markdown(g.caption) + "\n")
	}
	header, rule := make([]cell, len(numeric)), "|"
	for i, h := range g.headings {
		header[i].text = h.name
	}
	for _, right := range numeric {
		if right {
			rule += " --: |"
		} else {
			rule += " --- |"
		}
	}
	w.WriteString("\n" + markdownRow(header) + rule + "\n")
	for row, err := range g.rows {
		if err != nil {
			return err
		}
		w.WriteString(markdownRow(row))
	}
	return nil
}

func markdownRow(row []cell) string {
	line := "|"
	for _, c := range row {
		// A pipe ends a cell even inside a code span. Parsers disagree on whether a backslash before
		// an escaped pipe undoes the escape, so that pair never appears.
		text := strings.ReplaceAll(strings.ReplaceAll(markdown(c.text), `\|`, `\\x7c`), "|", `\|`)
		if text != "" && (c.mark == failMark || c.mark == totalMark) {
			text = "**" + text + "**"
		}
		line += " " + text + " |"
	}
	return line + "\n"
}

// markdown puts users' text in code spans, the one place where a forge makes no markup, link,
// mention or reference of it.
func markdown(p phrase) string {
	var line strings.Builder
	for _, s := range p {
		if !s.literal {
			line.WriteString(strings.ReplaceAll(s.text, "<", "&lt;"))
			continue
		}
		fence, padding := "`", ""
		for strings.Contains(s.text, fence) {
			fence, padding = fence+"`", " "
		}
		line.WriteString(fence + padding + s.text + padding + fence)
	}
	return line.String()
}
