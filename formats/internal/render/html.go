package render

import (
	"bytes"
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html"
	"io"
	"slices"
	"strings"

	"github.com/tieout/tieout/sdk"
)

// htmlBytes is under 5 MB, and stays so in most of the ways that a file is attached to a message.
const htmlBytes = 3_500_000

// scrollLines is the longest table that a screen shows whole.
const scrollLines = 20

var (
	//go:embed report.css
	style string
	//go:embed report.js
	script string
)

// HTML writes a report as one page that needs nothing else.
func HTML(ctx context.Context, to io.Writer, out *sdk.Output) error {
	l := limits{
		cell: 120, sentenceLength: 500, names: 30, columns: 10, examples: 500, lines: 100, listed: 1000, parts: 50, charts: 12,
		sideBySide: true, standalone: true,
	}
	return writeWithin(ctx, to, out, l, htmlBytes, func(w *bytes.Buffer, r *report) error { return page{w}.report(r, out) })
}

type page struct{ *bytes.Buffer }

// printf writes markup. It escapes every argument that is a phrase or a string.
func (p page) printf(markup string, args ...any) {
	for i, arg := range args {
		switch arg := arg.(type) {
		case phrase:
			args[i] = markUp(arg)
		case string:
			args[i] = html.EscapeString(arg)
		}
	}
	fmt.Fprintf(p.Buffer, markup, args...)
}

// markUp isolates users' text, so that a right-to-left value cannot reorder its neighbours.
func markUp(p phrase) string {
	var line strings.Builder
	for _, s := range p {
		if s.literal {
			line.WriteString("<bdi>" + html.EscapeString(s.text) + "</bdi>")
		} else {
			line.WriteString(html.EscapeString(s.text))
		}
	}
	return line.String()
}

func (p page) report(r *report, out *sdk.Output) error {
	title := r.title
	if title == nil {
		title = say("Reconciliation report")
	}
	p.head(say(title, ": ", r.headline).String())
	p.printf("<header><p class=\"brand\">tieout %s</p><h1>%s</h1></header>\n", out.Command, title)
	verdict := failMark
	if r.good {
		verdict = passMark
	}
	p.printf(`<section class="verdict %s"><h2>%s</h2>`, verdict, r.headline)
	for _, reason := range r.reasons {
		p.printf("<p>%s</p>", reason)
	}
	p.printf("</section>\n")
	for _, s := range r.sections {
		if err := p.section(s); err != nil {
			return err
		}
	}
	p.omissions(r.omissions)
	p.printf("<footer><span>Prepared by</span><span>Reviewed by</span><span>Date</span></footer>\n")
	p.WriteString("<script>" + script + "</script>\n</body>\n</html>\n")
	return nil
}

// head forbids every request, and every style and script but the page's own.
func (p page) head(title string) {
	p.printf(`<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src '%s'; script-src '%s'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%s</title>
`, sourceHash(style), sourceHash(script), title)
	p.WriteString("<style>" + style + "</style>\n</head>\n<body>\n")
}

// sourceHash hashes the text as a browser reads it, even from a checkout with CRLF line endings.
func sourceHash(source string) string {
	sum := sha256.Sum256([]byte(strings.ReplaceAll(source, "\r\n", "\n")))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}

func (p page) section(s *section) (err error) {
	p.printf("<section><h2>%s</h2>\n", s.title)
	for _, b := range s.blocks {
		switch {
		case b.charts != nil:
			p.charts(b.charts)
		case b.omission != nil:
			p.printf("<p class=\"omission\">%s</p>\n", b.omission)
		case b.warning != nil:
			p.printf("<p class=\"warning\">%s</p>\n", b.warning)
		case b.grid == nil:
			p.printf("<p>%s</p>\n", b.note)
		case b.grid.style == figuresGrid:
			err = p.figures(b.grid)
		default:
			err = p.grid(b.grid)
		}
		if err != nil {
			return err
		}
	}
	p.printf("</section>\n")
	return nil
}

func (p page) charts(charts []waterfall) {
	class, size := "multiples", frame{width: 480, height: 170, digits: 10}
	if charts[0].label == nil {
		class, size = "overall", frame{width: 660, height: 270, digits: 13}
	}
	p.printf(`<div class="%s">`, class)
	for _, chart := range charts {
		p.printf("<figure>")
		if chart.label != nil {
			p.printf("<figcaption>%s</figcaption>", chart.label)
		}
		if broken := chart.draw(p.Buffer, size); broken && chart.label == nil {
			p.printf("<figcaption class=\"omission\">A cut bar does not start at zero, so that the changes can be seen.</figcaption>")
		}
		p.printf("</figure>\n")
	}
	p.printf("</div>\n")
}

func (p page) figures(g *grid) error {
	p.printf(`<dl class="figures">`)
	for row, err := range g.rows {
		if err != nil {
			return err
		}
		p.printf(`<div><dt>%s</dt><dd class="%s">%s</dd></div>`, row[0].text, row[1].mark, row[1].text)
	}
	p.printf("</dl>\n")
	return nil
}

func (p page) grid(g *grid) error {
	lines := 0
	numeric, err := g.layout(func(column int, _ string) {
		if column == 0 {
			lines++
		}
	})
	if err != nil {
		return err
	}
	if g.caption != nil {
		p.printf("<h3>%s</h3>\n", g.caption)
	}
	if g.style == examplesGrid {
		p.printf(`<p class="filter" hidden><input type="search" placeholder="Filter these rows" aria-label="Filter these rows"><output></output></p>`)
	}
	class := "grid"
	if lines > scrollLines {
		class = "grid long"
	}
	p.printf(`<div class="%s"><table><thead>`, class)
	p.pairedHeadings(g.headings)
	p.printf("<tr>")
	for i, h := range g.headings {
		if h.side != "" {
			p.open("th", numeric[i], asideMark)
			p.printf("%s</th>", h.side)
		} else {
			p.open("th", numeric[i], "")
			p.printf("%s</th>", h.name)
		}
	}
	p.printf("</tr></thead><tbody>\n")
	for row, err := range g.rows {
		if err != nil {
			return err
		}
		p.row(row, numeric)
	}
	p.printf("</tbody></table></div>\n")
	if lines > scrollLines {
		p.printf("<p class=\"omission scroll\">Scroll the table for its %s.</p>\n", count(lines, "line"))
	}
	return nil
}

// pairedHeadings names, above both, the columns that are shown once for each side.
func (p page) pairedHeadings(headings []heading) {
	if !slices.ContainsFunc(headings, func(h heading) bool { return h.side != "" }) {
		return
	}
	p.printf(`<tr class="pairs">`)
	for _, h := range headings {
		switch h.side {
		case "":
			p.printf("<td></td>")
		case "left":
			p.printf(`<th colspan="2"><span>%s</span></th>`, h.name)
		}
	}
	p.printf("</tr>")
}

func (p page) row(row []cell, numeric []bool) {
	p.printf("<tr>")
	for i, c := range row {
		p.open("td", numeric[i], c.mark)
		switch c.mark {
		case leftMark, rightMark:
			p.printf("<mark>%s</mark></td>", c.text)
		case passMark, failMark:
			p.printf("<b>%s</b></td>", c.text)
		default:
			p.printf("%s</td>", c.text)
		}
	}
	p.printf("</tr>\n")
}

func (p page) open(tag string, numeric bool, m mark) {
	class := string(m)
	if numeric {
		class = strings.TrimSpace("n " + class)
	}
	if class == "" {
		p.printf("<%s>", tag)
		return
	}
	p.printf(`<%s class="%s">`, tag, class)
}

func (p page) omissions(omissions []phrase) {
	p.printf("<section><h2>What this report leaves out</h2>\n<ul>")
	for _, omission := range omissions {
		p.printf("<li>%s</li>\n", omission)
	}
	p.printf("<li>Equal rows are not listed, and a value that is cut short has an ellipsis.</li></ul>\n")
	p.printf("<p>No count or total is affected. The result files (<code>--output-dir</code>) list every difference in full.</p></section>\n")
}
