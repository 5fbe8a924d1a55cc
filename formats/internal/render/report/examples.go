package report

import (
	"cmp"
	"context"
	"iter"

	"github.com/tieout/tieout/formats/internal/render/phrase"
	"github.com/tieout/tieout/sdk"
)

// A rowKind is one of the kinds of row that a row diff reports.
type rowKind struct {
	title, statement, table string
	total                   int64
	rows                    iter.Seq2[*sdk.RowChange, error]
	layout                  func() rowLayout
}

func (b *builder) addExamples(ctx context.Context, d *sdk.RowDiff) error {
	c := d.Counts
	for _, kind := range []rowKind{
		{"Changed rows", "no row changed", "differences", c.DifferentRows, d.Changed, func() rowLayout { return b.changedLayout(d) }},
		{"Only in left", "no row is only in left", "only_in_left", c.OnlyInLeft, d.OnlyLeft, func() rowLayout { return b.oneSidedLayout(d, 0) }},
		{"Only in right", "no row is only in right", "only_in_right", c.OnlyInRight, d.OnlyRight, func() rowLayout { return b.oneSidedLayout(d, 1) }},
		{"Duplicate keys", "no key is repeated", "duplicate_keys", duplicates(c), d.Duplicates, func() rowLayout { return b.duplicateLayout(d) }},
	} {
		if kind.total > 0 {
			b.section(kind.title)
			if err := b.addRows(ctx, kind); err != nil {
				return err
			}
		}
		b.test("rows", phrase.Of(kind.statement), kind.total > 0, phrase.Count(kind.total, "row"))
	}
	return nil
}

// addRows shows the first rows of a kind, and keeps the next for a filter to search.
func (b *builder) addRows(ctx context.Context, kind rowKind) error {
	var lines [][]Cell
	var search Search
	layout, shown, searched, room := kind.layout(), 0, int64(0), b.Searched
	for row, err := range kind.rows {
		if err = cmp.Or(err, context.Cause(ctx)); err != nil {
			return err
		}
		next := layout.lines(row)
		if shown < b.Examples && len(lines) < 3*b.Examples {
			lines, shown = append(lines, next...), shown+1
		} else if room -= bytesIn(next); room > 0 {
			search.More = append(search.More, next...)
		} else {
			break
		}
		searched++
	}
	if searched < kind.total {
		search.Rest = phrase.Of("This page holds only the first ", searched, " of ", kind.total, " rows.", b.whereAll(kind.table))
	}
	if len(lines) > glanceLines || int64(shown) < kind.total || kind.table == "differences" {
		layout.Search = &search
	}
	b.grid(layout.with(lines))
	if int64(shown) < kind.total {
		var filter phrase.Phrase
		if len(search.More) > 0 {
			filter = phrase.Of("; the filter searches ", searched)
		}
		b.omit("Showing the first ", shown, " of ", kind.total, " rows", filter, ".", b.whereAll(kind.table))
	}
	omitBeyond(b, layout.shownColumns, layout.allColumns, "columns")
	return nil
}

// bytesIn estimates the room that lines take in a document.
func bytesIn(lines [][]Cell) (n int) {
	for _, line := range lines {
		for _, c := range line {
			n += len(c.Text.String()) + len(c.Typed) + len(c.Style) + len(`["",""],`)
		}
	}
	return n
}
