package profile

import (
	"cmp"
	"slices"

	"github.com/tieout/tieout/host/internal/job"
)

func (d *document) hasTables() bool { return d.Tables != nil || d.OwnTables != nil }

func (b *builder) buildTables() {
	doc := &b.doc
	b.forbid(doc.node, "it applies to one pair of tables, not to [tables]; give it a profile of its own", "summary", "explain")
	c, common := cmp.Or(doc.Tables, &collection{}), cmp.Or(doc.Rows, &rows{})
	b.job.Tables = &job.Tables{Include: c.Include.strings(), Ignore: c.Ignore.strings(), Renamed: b.renames(c.at("rename"), c.Rename)}
	b.job.Rows = b.tableRows(common)
	common.ExitCode.setIfGiven(&b.job.ExitCode)
	if b.mistakes != nil {
		return // each table would repeat a mistake in [rows]
	}
	for i := range doc.OwnTables {
		b.addTable(&doc.OwnTables[i], common)
	}
}

func (b *builder) tableRows(layers ...*rows) *job.Rows {
	built := b.rowsOf(layers...)
	built.UseTableDefaults()
	for _, r := range layers {
		r.StrictNulls.setIfGiven(&built.StrictNulls)
	}
	b.forbid(layers[len(layers)-1].node, "a table has no bridges; remove it", "match_only")
	return built
}

func (b *builder) addTable(t *ownTable, common *rows) {
	built := job.Table{Name: string(t.Name), Rows: b.tableRows(common, &t.rows), HasKey: t.Key != nil, ExitCode: b.job.ExitCode}
	t.ExitCode.setIfGiven(&built.ExitCode)
	for side, own := range []*steps{&t.Left, &t.Right} {
		src := &b.job.Sources[side]
		built.NoHeader[side] = src.NoHeader
		built.Shapes[side] = b.steps(src.Shape, &built.NoHeader[side], own, t.at(b.job.SideName(side)))
	}
	built.Checks = b.checks(t.Checks, built.Rows)
	if built.Name == "" {
		b.fault(t.at("name"), `missing; say which table this is, as in name = "orders"`)
	} else if slices.ContainsFunc(b.job.Tables.Own, func(other job.Table) bool { return other.Name == built.Name }) {
		b.fault(t.at("name"), "an earlier [[table]] is named %q too; join the two", built.Name)
	}
	b.job.Tables.Own = append(b.job.Tables.Own, built)
}
