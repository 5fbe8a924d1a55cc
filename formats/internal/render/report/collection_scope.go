package report

import (
	"slices"

	"github.com/tieout/tieout/formats/internal/render/phrase"
	"github.com/tieout/tieout/sdk"
)

func (b *builder) addSchemaChanges(tables []sdk.TableDiff) {
	var lines [][]Cell
	total := 0
	for _, t := range tables {
		total += len(t.Schema)
		for _, c := range first(t.Schema, min(b.Listed, 10*b.Lines)-len(lines)) {
			lines = append(lines, cells(b.tableName(t), b.optional(c.Column), b.words(c.Kind), b.optional(c.Left), b.optional(c.Right)))
		}
	}
	if total == 0 {
		return
	}
	b.conclude(phrase.Count(total, "schema change"), ", not counted as differences.")
	b.section("Schema changes").Scope = true
	b.grid(Grid{Headings: headings("Table", "Column", "Change", "Left", "Right"), Labels: 5}.with(lines))
	omitBeyond(b, len(lines), total, "schema changes", " The JSON report has them all.")
}

// addTableScopes says what "equal" means for each table, whether or not it is shown in detail.
// Tables that were treated alike share a line.
func (b *builder) addTableScopes(tables []sdk.TableDiff) {
	var scopes []phrase.Phrase
	names := map[string][]string{}
	for _, t := range tables {
		if scope := b.tableScope(t); scope != nil {
			if text := scope.String(); names[text] == nil {
				scopes, names[text] = append(scopes, scope), []string{t.Name}
			} else {
				names[text] = append(names[text], t.Name)
			}
		}
	}
	ignored := b.run.Collection.Ignored
	if scopes == nil && ignored == nil {
		return
	}
	b.section("Rules, steps and what was not compared").Scope = true
	if ignored != nil {
		b.note("Ignored tables: ", b.fullList(ignored), ".")
	}
	shown := first(scopes, b.Listed)
	for _, scope := range shown {
		b.note(b.list(names[scope.String()]), ": ", scope, ".")
	}
	omitBeyond(b, len(shown), len(scopes), "such lines")
}

func (b *builder) tableScope(t sdk.TableDiff) phrase.Phrase {
	if t.Output == nil {
		return nil
	}
	var parts []phrase.Phrase
	add := func(present bool, part ...any) {
		if present {
			parts = append(parts, phrase.Of(part...))
		}
	}
	d := rowsOf(t)
	oneSided := slices.Concat(d.OnlyLeftColumns, d.OnlyRightColumns)
	add(len(d.IgnoredColumns) > 0, "ignored ", b.fullList(d.IgnoredColumns))
	add(len(oneSided) > 0, "on one side only ", b.fullList(oneSided))
	add(len(d.SummedColumns) > 0, "only the sums of ", b.list(d.SummedColumns), " compared")
	add(d.Sample.Requested > 0, "a sample of ", phrase.Count(d.Sample.Actual, "key"))
	add(len(d.Rules) > 0, "rules ", b.rules(d.Rules))
	for _, input := range t.Output.Inputs {
		add(len(input.Steps) > 0, "steps on the "+input.Side+" ", b.settings(input.Steps, ", "))
		add(input.LeftOut > 0, phrase.Count(input.LeftOut, input.Side+" row"), " left out")
	}
	return phrase.Join(parts, "; ")
}
