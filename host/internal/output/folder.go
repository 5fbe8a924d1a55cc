package output

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/sdk"
)

const summaryFile = "summary.json"

// A folder receives a CSV file for each table, and the summary.
type folder struct{ job.Output }

// rowTables names the tables of a row diff, in the order in which a summary lists their files.
func rowTables() []string {
	return []string{"only_in_left", "only_in_right", "differences", "duplicate_keys"}
}

// files lists the tables' files and then summary.json.
func (f folder) files(tables []string) []sdk.ResultFile {
	first := rowTables()
	place := func(table string) uint { return uint(slices.Index(first, table)) } // absent is last
	var files []sdk.ResultFile
	for _, table := range slices.SortedStableFunc(slices.Values(tables), func(a, b string) int { return cmp.Compare(place(a), place(b)) }) {
		files = append(files, sdk.ResultFile{Name: table, Path: f.path(fileName(table) + ".csv")})
	}
	return append(files, sdk.ResultFile{Name: "summary_json", Path: f.path(summaryFile)})
}

func (f folder) documents(p *Plan, tables []string) ([]document, error) {
	files := f.files(tables)
	var documents []document
	for _, file := range files[:len(tables)] {
		table, err := p.rendered(job.Output{Format: "csv", Path: file.Path, EscapeFormulas: f.EscapeFormulas, Options: map[string]string{
			"table": file.Name, "header": "true", "line-ending": "crlf", "quote-empty": "false",
		}})
		if err != nil {
			return nil, err
		}
		documents = append(documents, table)
	}
	if f.TextSummary {
		documents = append(documents, document{path: f.path("summary.txt"), kind: reportDocument,
			render: func(_ context.Context, w io.Writer, out *sdk.Output) error {
				out.Files = files
				return writeTextSummary(w, out)
			}})
	}
	summary, err := p.rendered(job.Output{Format: "json"})
	return append(documents, document{path: files[len(tables)].Path, kind: summaryDocument,
		render: func(ctx context.Context, w io.Writer, out *sdk.Output) error {
			out.Files = files
			return summary.render(ctx, &withoutFinalNewline{to: w}, out)
		}}), err
}

// path drops "." and repeated separators. Unlike filepath.Join it keeps "..", whose meaning
// depends on symbolic links.
func (f folder) path(name string) string {
	path := filepath.ToSlash(f.Directory + "/" + f.Prefix + name)
	parts := strings.Split(path, "/")
	if !slices.Contains(parts, "..") {
		return filepath.Clean(path)
	}
	tidy := strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" || part == "." }), "/")
	if path[0] == '/' {
		tidy = "/" + tidy
	}
	return filepath.FromSlash(tidy)
}

// fileName makes a table's name, which a profile may choose freely, safe on every system.
func fileName(table string) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, table)
}

// withoutFinalNewline holds back a newline until more text follows it.
type withoutFinalNewline struct {
	to   io.Writer
	held bool
}

func (w *withoutFinalNewline) Write(p []byte) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	if w.held {
		if _, err := io.WriteString(w.to, "\n"); err != nil {
			return 0, err
		}
	}
	var text []byte
	text, w.held = bytes.CutSuffix(p, []byte("\n"))
	if n, err := w.to.Write(text); err != nil {
		return n, err
	}
	return len(p), nil
}
