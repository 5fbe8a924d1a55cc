package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"

	"github.com/tieout/tieout/plugins/internal/selection"
	"github.com/tieout/tieout/sdk"
)

const recalculate = "open the workbook in a spreadsheet program and save it"

// A reader yields a sheet's rows, with their numbers as lines.
type reader struct {
	selection.Projection
	book     *workbook
	ownsBook bool
	table    *table
	left     int // the sheet's column that is the table's first
	current  row
	// The sheet's numbers of the first and last rows read, and a count of those, the header included.
	firstRow, lastRow, rows int64
	ended                   error

	warnings                            []string
	suspicions                          []sdk.Suspicion
	warnedOfPlaceholder, warnedOfNumber bool
}

func (w *workbook) newReader(ctx context.Context, s sheet, source *sdk.Source) (*reader, error) {
	t, err := w.openTable(ctx, s)
	if err != nil {
		return nil, err
	}
	r := &reader{book: w, table: t}
	if source.Header && w.findHeader && len(t.preview) > 0 {
		r.skipToHeader(source.Expect)
	}
	r.noteDeclaredTables()
	var names []string
	left, width := t.preview.columns()
	if r.left = left; source.Header && width > 0 {
		names = r.takeHeader(width)
	}
	r.Projection = selection.All(names, width)
	return r, nil
}

func (r *reader) warn(format string, arguments ...any) {
	r.warnings = append(r.warnings, fmt.Sprintf(format, arguments...))
}

func (r *reader) skipToHeader(expect []string) {
	t := r.table
	choice := t.preview.findHeader(expect)
	header := t.preview[choice.header].number
	if choice.header > 0 {
		r.warn("took row %d of sheet %q as the header and skipped the rows above it", header, t.name)
	}
	if choice.alternative >= 0 && !slices.ContainsFunc(t.declared, func(a area) bool { return a.top == header }) {
		other := t.preview[choice.alternative].number
		r.suspicions = append(r.suspicions, sdk.Suspicion{
			Kind:     "header_position",
			Evidence: fmt.Sprintf("row %d of sheet %q is read as the header, but row %d may hold the names instead", header, t.name, other),
			Fix:      []sdk.Setting{{Name: "skip-rows", Value: strconv.FormatInt(max(header, other)-1, 10)}},
		})
	}
	t.preview = t.preview[choice.header:]
}

func (r *reader) noteDeclaredTables() {
	t := r.table
	for _, number := range slices.Sorted(maps.Keys(t.totals)) {
		r.warn("left out row %d of sheet %q, which the workbook declares to be a totals row", number, t.name)
	}
	read := slices.DeleteFunc(slices.Clone(t.declared), func(a area) bool { return len(t.preview) == 0 || a.bottom < t.preview[0].number })
	if len(read) > 1 {
		r.suspicions = append(r.suspicions, sdk.Suspicion{
			Kind:     "several_tables",
			Evidence: fmt.Sprintf("sheet %q has a table at %s and another at %s, which are read as one", t.name, read[0], read[1]),
		})
	}
}

func (r *reader) takeHeader(width int) []string {
	names := make([]string, width)
	header := &r.table.preview[0]
	for _, c := range header.cells {
		if !c.blank() {
			names[c.column-r.left] = string(header.value(c))
		}
	}
	r.countRow(header.number)
	r.table.preview = r.table.preview[1:]
	return names
}

// countRow warns at the first row whose number in results, which count records, is not the sheet's.
func (r *reader) countRow(number int64) {
	if r.rows++; r.rows == 1 {
		r.firstRow = number
	}
	if r.lastRow = number; number != r.book.skipRows+r.rows && !r.warnedOfNumber {
		r.warnedOfNumber = true
		r.warn("row numbers in results do not count titles or blank rows: row %d there is row %d of sheet %q", r.rows, number, r.table.name)
	}
}

func (r *reader) Read(ctx context.Context, b *sdk.Batch) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	for r.ended == nil && !b.Full() {
		err := r.table.next(ctx, &r.current)
		if err == nil {
			err = r.appendRow(b, &r.current)
		} else if errors.Is(err, io.EOF) {
			r.ended, err = io.EOF, r.suspectMerges(ctx)
		}
		if err != nil {
			r.ended = r.table.inSheet(err)
		}
	}
	return r.ended
}

func (r *reader) appendRow(b *sdk.Batch, current *row) error {
	if _, first, last := current.filled(); first < r.left {
		return outsideTable(first, current.number)
	} else if last >= r.left+r.Width() {
		return outsideTable(last, current.number)
	}
	cells, complete := current.cells, len(b.Cells)
	for _, wanted := range r.Wanted {
		column := r.left + wanted
		for len(cells) > 0 && cells[0].column < column {
			cells = cells[1:]
		}
		switch {
		case len(cells) == 0 || cells[0].column > column:
			b.AppendString(r.book.null)
		case cells[0].uncalculated:
			b.Cells = b.Cells[:complete]
			return fmt.Errorf("cell %s has a formula that was never calculated; %s", cellName(column, current.number), recalculate)
		default:
			if cells[0].placeholder && !r.warnedOfPlaceholder {
				r.warnedOfPlaceholder = true
				r.warn("the formula in cell %s was saved as 0 and may never have been calculated; %s", cellName(column, current.number), recalculate)
			}
			b.Append(current.value(cells[0]))
		}
	}
	r.countRow(current.number)
	r.EndRow(b, current.number)
	return nil
}

func outsideTable(column int, row int64) error {
	return fmt.Errorf("cell %s lies outside the table; clear it, or give its column a name", cellName(column, row))
}

func (r *reader) Warnings() []string          { return r.warnings }
func (r *reader) Suspicions() []sdk.Suspicion { return r.suspicions }

func (r *reader) Close() error {
	err := r.table.scanner.close()
	if r.ownsBook {
		err = errors.Join(err, r.book.Close())
	}
	return err
}
