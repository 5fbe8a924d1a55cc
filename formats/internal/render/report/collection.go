package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tieout/tieout/formats/internal/render/phrase"
	"github.com/tieout/tieout/sdk"
)

func tableFailed(t sdk.TableDiff) bool { return t.Failed }

// comparedIn returns a run itself, or if it is a collection's, the runs of its tables.
func comparedIn(out *sdk.Output) (runs []*sdk.Output) {
	if out.Collection == nil {
		return []*sdk.Output{out}
	}
	for _, t := range out.Collection.Tables {
		if t.Output != nil {
			runs = append(runs, t.Output)
		}
	}
	return runs
}

func (b *builder) tablesWith(status string) int64 {
	return int64(countOf(b.run.Collection.Tables, func(t sdk.TableDiff) bool { return t.Status == status }))
}

func (b *builder) collectionHeadline() phrase.Phrase {
	tables := b.run.Collection.Tables
	all, failed, unread := phrase.Count(len(tables), "table"), countOf(tables, tableFailed), b.tablesWith(sdk.TableError)
	switch {
	case unread > 0:
		return phrase.Of(unread, " of ", all, " could not be read")
	case !b.Passed && b.run.Command == "run":
		return phrase.Of(failed, " of ", all, " failed")
	case !b.Passed:
		return phrase.Of("Differences found in ", failed, " of ", all)
	case b.run.Verdict.Differs:
		return phrase.Of(len(tables), " of ", all, " passed")
	}
	return phrase.Of("No differences in ", all)
}

// worstFirst puts failures first: what could not be read, what is missing, then the most differing rows.
func worstFirst(tables []sdk.TableDiff) []sdk.TableDiff {
	statuses := []string{sdk.TableError, sdk.TableOnlyInLeft, sdk.TableOnlyInRight, sdk.TableDifferent, sdk.TableEqual}
	severity := func(t sdk.TableDiff) int {
		if t.Failed {
			return slices.Index(statuses, t.Status)
		}
		return len(statuses) + slices.Index(statuses, t.Status)
	}
	differing := func(t sdk.TableDiff) int64 {
		c := rowsOf(t).Counts
		return c.DifferentRows + c.OnlyInLeft + c.OnlyInRight + duplicates(c)
	}
	return slices.SortedStableFunc(slices.Values(tables), func(x, y sdk.TableDiff) int {
		return cmp.Or(cmp.Compare(severity(x), severity(y)), cmp.Compare(differing(y), differing(x)), cmp.Compare(len(y.Schema), len(x.Schema)))
	})
}

// rowsOf returns an empty row diff for a table that was not compared.
func rowsOf(t sdk.TableDiff) *sdk.RowDiff {
	if t.Output == nil || t.Output.Rows == nil {
		return &sdk.RowDiff{}
	}
	return t.Output.Rows
}

func hasDetail(t sdk.TableDiff) bool {
	return t.Output != nil && (t.Status != sdk.TableEqual || len(t.Output.Checks) > 0 && t.Failed)
}

func (b *builder) addCollection(ctx context.Context) error {
	tables := worstFirst(b.run.Collection.Tables)
	b.conclude(nonzero(
		tally{b.tablesWith(sdk.TableEqual), "table", " equal"}, tally{b.tablesWith(sdk.TableDifferent), "table", " different"},
		tally{b.tablesWith(sdk.TableOnlyInLeft), "table", " only in left"}, tally{b.tablesWith(sdk.TableOnlyInRight), "table", " only in right"},
		tally{b.tablesWith(sdk.TableError), "table", " not read"}), ".")
	detailed := countOf(tables, hasDetail)
	shown := min(detailed, b.Details)
	var lines [][]Cell
	var details []*Section
	var omissions []phrase.Phrase
	for _, t := range first(tables, b.Tables) {
		line, test := b.tableLine(t), b.tableTest(t)
		if hasDetail(t) && len(details) < shown {
			detail, omitted, err := b.tableDetail(ctx, t, shown)
			if err != nil {
				return err
			}
			detail.Anchor = fmt.Sprint("table-", len(details)+1)
			line[1].Link, test.Detail = detail.Anchor, detail
			details, omissions = append(details, detail), append(omissions, omitted...)
		}
		lines, b.Tests = append(lines, line), append(b.Tests, test)
	}
	b.section("Tables")
	g := Grid{Headings: headings("Status", "Table", "Left rows", "Right rows", "Changed", "Only in left", "Only in right", "Notes"), Labels: 2}
	g.Search = b.searchOf(len(lines), len(lines), int64(len(tables)), "tables", "tables")
	b.grid(g.withoutEmptyColumns(lines))
	omitBeyond(b, len(lines), len(tables), "tables, worst first", b.whereAll("tables"))
	omitBeyond(b, len(details), detailed, "differing tables in detail")
	b.addSchemaChanges(tables)
	b.addTableScopes(tables)
	b.Sections, b.Omissions = append(b.Sections, details...), append(b.Omissions, omissions...)
	return nil
}

func (b *builder) tableName(t sdk.TableDiff) phrase.Phrase {
	return b.columnName(sdk.ColumnDiff{Left: t.Name, Right: cmp.Or(t.RightName, t.Name)})
}

func (b *builder) tableLine(t sdk.TableDiff) []Cell {
	status := Cell{Text: phrase.Of(b.words(t.Status)), Style: Pass}
	if t.Failed {
		status.Style = Fail
	}
	line := []Cell{status, {Text: b.tableName(t)}}
	if t.Output == nil {
		return append(line, cells("", "", "", "", "", b.message(t.Error))...)
	}
	d := rowsOf(t)
	failed := int64(countOf(t.Output.Checks, func(c sdk.Check) bool { return !c.Passed }))
	notes := nonzero(
		tally{failed, "check", " failed"}, tally{duplicates(d.Counts), "duplicate row", ""},
		tally{oneSidedColumns(d), "column", " on one side only"}, tally{int64(len(t.Schema)), "schema change", ""})
	if !t.Failed && t.Status != sdk.TableEqual {
		notes = phrase.Join(slices.DeleteFunc([]phrase.Phrase{phrase.Of("within its checks"), notes}, isEmpty), ", ")
	}
	c := d.Counts
	return append(line, cells(c.TotalLeftRows, c.TotalRightRows, unlessZero(c.DifferentRows), unlessZero(c.OnlyInLeft), unlessZero(c.OnlyInRight), notes)...)
}

func isEmpty(p phrase.Phrase) bool { return len(p) == 0 }

func (b *builder) tableTest(t sdk.TableDiff) Test {
	test := Test{Suite: "tables", Name: b.message(t.Name), Errored: t.Status == sdk.TableError}
	switch {
	case test.Errored:
		test.Failure = phrase.Of("could not be read: ", b.message(t.Error))
	case !t.Failed:
	case t.Output == nil:
		test.Failure = phrase.Of("the table is " + b.words(t.Status))
	default:
		failures := []phrase.Phrase{differences(rowsOf(t))}
		for _, check := range first(t.Output.Checks, b.Lines) {
			failures = append(failures, b.checkFailure(check))
		}
		if test.Failure = phrase.Join(slices.DeleteFunc(failures, isEmpty), "; "); test.Failure == nil {
			test.Failure = phrase.Of("the table differs")
		}
	}
	return test
}

// tableDetail reports one table as a diff would, in its share of the room that several have.
func (b *builder) tableDetail(ctx context.Context, t sdk.TableDiff, several int) (detail *Section, omissions []phrase.Phrase, err error) {
	own := &builder{Limits: b.Limits, run: t.Output, collection: b.run}
	own.Examples, own.Searched = max(b.Examples/several, min(b.Examples, 10)), b.Searched/several
	own.addChecks()
	if err := own.addResults(ctx); err != nil {
		return nil, nil, err
	}
	title := phrase.Of("Table ", b.tableName(t))
	for _, omission := range own.Omissions {
		omissions = append(omissions, phrase.Of(title, ", ", omission))
	}
	return &Section{Title: title, Sections: own.Sections}, omissions, nil
}
