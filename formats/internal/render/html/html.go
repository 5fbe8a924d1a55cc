// Package html lays a report out as one page that needs nothing else.
package html

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"strings"

	"github.com/tieout/tieout/formats/internal/render/report"
	"github.com/tieout/tieout/sdk"
)

// maxBytes is under 5 MB, and stays so in most of the ways that a file is attached to a message.
const maxBytes = 3_500_000

var (
	//go:embed report.html
	layout string
	//go:embed report.css
	style string
	//go:embed report.js
	script string
)

// A document is what the template reads.
type document struct {
	*report.Report
	Style  template.CSS
	Script template.JS
	// Policy forbids every request, and every style and script but the page's own.
	Policy string
}

// Render writes a report to be read in a browser, or printed and signed.
func Render(ctx context.Context, to io.Writer, out *sdk.Output) error {
	page, err := template.New("report").Funcs(template.FuncMap{"table": tableOf}).Parse(layout)
	if err != nil {
		return err
	}
	l := report.Limits{
		Cell: 120, Message: 500, Names: 30, Columns: 20, Examples: 500, Searched: 500_000, Lines: 100, Listed: 1000, Parts: 50,
		Groups: 5, Charts: 12, Tables: 10_000, Details: 50, Width: denseWidth, Standalone: true,
	}
	return report.WriteWithin(ctx, to, out, l, maxBytes, func(w io.Writer, r *report.Report) error {
		css := style + fmt.Sprintf("@page { @bottom-left { content: %s; } }\n", cssString(r.Stamp.String()))
		policy := fmt.Sprintf("default-src 'none'; style-src '%s'; script-src '%s'; base-uri 'none'; form-action 'none'", sourceHash(css), sourceHash(script))
		return page.Execute(w, document{r, template.CSS(css), template.JS(script), policy})
	})
}

// cssString quotes text, with every character escaped.
func cssString(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		fmt.Fprintf(&escaped, `\%x `, r)
	}
	return `"` + escaped.String() + `"`
}

// sourceHash hashes the text as a browser reads it, even from a checkout with CRLF line endings.
func sourceHash(source string) string {
	sum := sha256.Sum256([]byte(strings.ReplaceAll(source, "\r\n", "\n")))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}
