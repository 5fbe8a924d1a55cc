package render

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tieout/tieout/sdk"
)

func (b *builder) addCounts(d *sdk.RowDiff) {
	if len(d.Key) > 0 {
		b.section("Rows, matched by ", b.list(d.Key))
	} else {
		b.section("Rows, matched whole")
	}
	c := d.Counts
	figure := func(name string, n int64) []cell {
		row := cells(name, n)
		if n > 0 {
			row[1].mark = failMark
		}
		return row
	}
	figures := [][]cell{cells("Equal", c.Matched-c.DifferentRows)}
	if len(d.Key) > 0 {
		figures = append(figures, figure("Changed", c.DifferentRows))
	}
	figures = append(figures, figure("Only in left", c.OnlyInLeft), figure("Only in right", c.OnlyInRight))
	if c.DuplicateKeysLeft+c.DuplicateKeysRight > 0 {
		figures = append(figures, figure("Duplicates in left", c.DuplicateKeysLeft), figure("Duplicates in right", c.DuplicateKeysRight))
	}
	b.grid(grid{labels: 1, style: figuresGrid}, figures)
	if d.Sample.Requested > 0 {
		b.note("A sample of ", d.Sample.Actual, " of the ", count(c.LeftUniqueKeys, "left key"), fmt.Sprintf(" was compared (seed %d).", d.Sample.Seed))
		b.note("The rows only in right and the duplicates are unsampled: they cover the whole files.")
	}
	if len(d.Key) > 0 && len(d.Columns) == 0 {
		b.note("Only the key was compared, so equal means no more than present on both sides.")
	}
	if rules := b.rules(); len(rules) > 0 {
		b.note("Rules: ", listOf(first(rules, b.lines), len(rules)), ".")
	}
	for _, cause := range first(d.KeyCauses, b.names) {
		b.note("Unmatched keys: ", b.diagnosis(cause, count(cause.Count, "pair")), ".")
	}
	b.concludeRows(d)
}

func (b *builder) concludeRows(d *sdk.RowDiff) {
	c := d.Counts
	var found []phrase
	for _, kind := range []struct {
		n          int64
		noun, tail string
	}{
		{c.DifferentRows, "changed row", ""}, {c.OnlyInLeft, "row", " only in left"}, {c.OnlyInRight, "row", " only in right"},
		{c.DuplicateKeysLeft + c.DuplicateKeysRight, "duplicate row", ""},
		{int64(len(d.OnlyLeftColumns) + len(d.OnlyRightColumns)), "column", " on one side only"},
	} {
		if kind.n > 0 {
			found = append(found, say(count(kind.n, kind.noun), kind.tail))
		}
	}
	if len(found) == 0 {
		b.conclude(count(c.Matched, "row"), " matched, with ", count(len(d.Columns), "column"), " compared.")
		return
	}
	b.conclude(join(found, ", "), ".")
}

func (b *builder) columnName(column sdk.ColumnDiff) phrase {
	if column.Left == column.Right {
		return b.value(column.Left)
	}
	return say(b.value(column.Left), " / ", b.value(column.Right))
}

// byMismatches returns the positions of the columns, most mismatches first, and how many have any.
func byMismatches(d *sdk.RowDiff) (order []int, mismatched int) {
	for i, column := range d.Columns {
		order = append(order, i)
		if column.Mismatches > 0 {
			mismatched++
		}
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(d.Columns[j].Mismatches, d.Columns[i].Mismatches) })
	return order, mismatched
}

func (b *builder) addColumns(d *sdk.RowDiff) {
	order, mismatched := byMismatches(d)
	oneSided := len(d.OnlyLeftColumns) + len(d.OnlyRightColumns)
	if mismatched+oneSided > 0 {
		b.section("Columns")
	}
	if mismatched > 0 {
		b.addMismatches(d, first(order[:mismatched], b.lines))
		omitBeyond(b, min(mismatched, b.lines), mismatched, "columns with mismatches, worst first")
		if agreeing := len(order) - mismatched; agreeing > 0 {
			var names []phrase
			for _, i := range first(order[mismatched:], b.names) {
				names = append(names, b.columnName(d.Columns[i]))
			}
			b.note("No mismatches: ", listOf(names, agreeing), ".")
		}
	}
	if len(d.OnlyLeftColumns) > 0 {
		b.note("Only in left, so not compared: ", b.list(d.OnlyLeftColumns), ".")
	}
	if len(d.OnlyRightColumns) > 0 {
		b.note("Only in right, so not compared: ", b.list(d.OnlyRightColumns), ".")
	}
	if len(d.OnlyLeftColumns) > 0 && len(d.OnlyRightColumns) > 0 {
		b.note("If some were renamed, pair them with ", b.option("--rename"), ".")
	}
	b.find("columns", say("both sides have the same columns"), oneSided > 0, say(count(oneSided, "column"), " on one side only"))
	for _, i := range first(order, b.listed) {
		b.findColumn(d.Columns[i])
	}
}

func (b *builder) addMismatches(d *sdk.RowDiff, shown []int) {
	g := grid{headings: headings("Column", "Mismatches", "Share", "Diagnosis"), labels: 1}
	diagnosed := slices.ContainsFunc(shown, func(i int) bool { return len(d.Columns[i].Causes) > 0 })
	if !diagnosed {
		g.headings = g.headings[:3]
	}
	var rows [][]cell
	for _, i := range shown {
		column := d.Columns[i]
		row := cells(b.columnName(column), column.Mismatches, percent(column.Mismatches, d.Counts.Matched), "")
		for n, cause := range first(column.Causes, b.names) {
			if n > 0 {
				rows, row = append(rows, row), cells("", "", "", "")
			}
			row[3].text = b.diagnosis(cause, say(cause.Count))
		}
		rows = append(rows, row[:len(g.headings)])
	}
	b.grid(g, rows)
}

func (b *builder) findColumn(column sdk.ColumnDiff) {
	f := finding{suite: "columns", name: say("column ", b.columnName(column), " agrees")}
	if column.Mismatches > 0 {
		f.failure = count(column.Mismatches, "changed cell")
	}
	for _, cause := range first(column.Causes, b.names) {
		f.failure = say(f.failure, "; ", b.diagnosis(cause, say(cause.Count)))
	}
	b.findings = append(b.findings, f)
}
