package output

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tieout/tieout/host/internal/hint"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/result"
	"github.com/tieout/tieout/sdk"
)

// presentCollection adds each table's outcome, and its result tables under names that start with its own.
func presentCollection(out *sdk.Output, run *result.Run, words Words) {
	out.Collection = &sdk.Collection{Ignored: run.IgnoredTables}
	var checks []sdk.Check
	var results []sdk.Table
	anyChecks, prefixes := len(out.Checks) > 0, distinctNames{}
	for i := range run.Collection {
		t := &run.Collection[i]
		diff := sdk.TableDiff{Name: t.Name(), RightName: t.Names[job.Right], Status: t.Status(), Failed: t.Failed(), Schema: t.Schema}
		if t.Err != nil {
			diff.Error = words.Say(hint.Describe(t.Err))
		}
		if t.Run != nil {
			diff.Output = Present(t.Run, words)
			diff.Output.Command, diff.Output.Title = job.Diff, diff.Name
			for _, warning := range diff.Output.Warnings {
				out.Warnings = append(out.Warnings, fmt.Sprintf("table %q: %s", diff.Name, warning))
			}
			for _, s := range diff.Output.Suspicions {
				s.Evidence = fmt.Sprintf("table %q: %s", diff.Name, s.Evidence)
				out.Suspicions = append(out.Suspicions, s)
			}
			for _, c := range t.Run.Checks {
				c.Name = diff.Name + ": " + c.Name
				checks, anyChecks = append(checks, c), true
			}
		}
		if !t.OwnChecks || t.Run == nil {
			checks = append(checks, sdk.Check{
				Name: diff.Name + ": equal", Passed: diff.Status == sdk.TableEqual, Measure: "status", Value: diff.Status, Limit: sdk.TableEqual,
			})
		}
		if diff.Status == sdk.TableDifferent {
			prefix := prefixes.take(diff.Name)
			for _, table := range t.Run.Tables {
				table.Name = prefix + "_" + table.Name
				results = append(results, table)
			}
		}
		out.Collection.Tables = append(out.Collection.Tables, diff)
	}
	if out.Tables = []sdk.Table{tablesTable(out.Collection.Tables)}; anyChecks {
		out.Tables = append(out.Tables, checksTable(append(checks, out.Checks...)))
	}
	out.Tables = append(out.Tables, results...)
}

// distinctNames hands out names that differ even where letter case does not count.
type distinctNames map[string]bool

func (taken distinctNames) take(name string) string {
	distinct := name
	for n := 2; taken[strings.ToLower(distinct)]; n++ {
		distinct = fmt.Sprintf("%s_%d", name, n)
	}
	taken[strings.ToLower(distinct)] = true
	return distinct
}

// folderName makes a table's name into that of one visible folder, on every system.
func folderName(table string) string {
	const mostBytes = 200
	name := strings.ToValidUTF8(fileName(table[:min(len(table), mostBytes)]), "_")
	if strings.HasPrefix(name, ".") || isDeviceName(name) {
		name = "_" + name
	}
	kept := strings.TrimRight(name, ". ") // as Windows would trim it
	return kept + strings.Repeat("_", len(name)-len(kept))
}

func isDeviceName(name string) bool {
	stem, _, _ := strings.Cut(strings.ToUpper(name), ".")
	if len(stem) == 4 && '0' <= stem[3] && stem[3] <= '9' {
		return stem[:3] == "COM" || stem[:3] == "LPT"
	}
	return slices.Contains([]string{"CON", "PRN", "AUX", "NUL"}, stem)
}

// tableFolders returns the files of each table that differs, in a folder of its own. A table that
// has become equal has its earlier files replaced too, so that none outlives its truth.
func (f folder) tableFolders(p *Plan, collection *sdk.Collection) (documents []document, err error) {
	names := distinctNames{}
	for _, file := range f.files([]string{tablesName, checksName}) {
		names.take(filepath.Base(file.Path))
	}
	for _, t := range collection.Tables {
		own := f
		own.Directory += "/" + names.take(folderName(t.Name))
		if _, missing := os.Stat(own.path(summaryFile)); t.Output == nil || t.Status == sdk.TableEqual && missing != nil {
			continue
		}
		files, err := own.documents(p, tableNames(t.Output.Tables))
		if err != nil {
			return nil, err
		}
		for _, d := range files {
			render := d.render
			d.nested, d.kind = true, tableDocument // the run's own summary vouches for it
			d.render = func(ctx context.Context, w io.Writer, _ *sdk.Output) error { return render(ctx, w, new(*t.Output)) }
			documents = append(documents, d)
		}
	}
	return documents, nil
}
