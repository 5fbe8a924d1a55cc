package report

import (
	"cmp"
	"slices"

	"github.com/tieout/tieout/formats/internal/render/figure"
	"github.com/tieout/tieout/formats/internal/render/phrase"
	"github.com/tieout/tieout/sdk"
)

func (b *builder) columnName(column sdk.ColumnDiff) phrase.Phrase {
	if column.Left == column.Right {
		return b.value(column.Left)
	}
	return phrase.Of(b.value(column.Left), " / ", b.value(column.Right))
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
	oneSided := oneSidedColumns(d)
	if mismatched > 0 || oneSided > 0 {
		b.section("Columns").Scope = oneSided > 0
	}
	if mismatched > 0 {
		b.addMismatches(d, first(order[:mismatched], b.Lines))
		omitBeyond(b, min(mismatched, b.Lines), mismatched, "columns with mismatches, worst first")
		if agreeing := len(order) - mismatched; agreeing > 0 {
			var names []phrase.Phrase
			for _, i := range first(order[mismatched:], b.Names) {
				names = append(names, b.columnName(d.Columns[i]))
			}
			b.note("No mismatches: ", phrase.List(names, agreeing), ".")
		}
	}
	if len(d.OnlyLeftColumns) > 0 {
		b.note("Only in left, so not compared: ", b.fullList(d.OnlyLeftColumns), ".")
	}
	if len(d.OnlyRightColumns) > 0 {
		b.note("Only in right, so not compared: ", b.fullList(d.OnlyRightColumns), ".")
	}
	if len(d.OnlyLeftColumns) > 0 && len(d.OnlyRightColumns) > 0 {
		b.note("If some were renamed, pair them with ", b.setting("--rename", "rename"), ".")
	}
	b.test("columns", phrase.Of("both sides have the same columns"), oneSided > 0, phrase.Of(phrase.Count(oneSided, "column"), " on one side only"))
	b.current = nil // a column's test says all that there is to say of it
	for _, i := range first(order, b.Listed) {
		column := d.Columns[i]
		failure := phrase.Count(column.Mismatches, "changed cell")
		for _, cause := range first(column.Causes, b.Names) {
			failure = phrase.Of(failure, "; ", b.diagnosis(cause, phrase.Of(cause.Count)))
		}
		b.test("columns", phrase.Of("column ", b.columnName(column), " agrees"), column.Mismatches > 0, failure)
	}
}

func (b *builder) addMismatches(d *sdk.RowDiff, shown []int) {
	var lines [][]Cell
	for _, i := range shown {
		column := d.Columns[i]
		line := cells(b.columnName(column), column.Mismatches, figure.Share(column.Mismatches, d.Counts.Matched), "")
		for n, cause := range first(column.Causes, b.Names) {
			if n > 0 {
				lines, line = append(lines, line), append(styled(Continued, ""), cells("", "", "")...)
			}
			line[3].Text = b.diagnosis(cause, phrase.Of(cause.Count))
		}
		lines = append(lines, line)
	}
	b.grid(Grid{Headings: headings("Column", "Mismatches", "Share", "Diagnosis"), Labels: 1}.withoutEmptyColumns(lines))
}
