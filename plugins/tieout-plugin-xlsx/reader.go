package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/tieout/tieout/plugins/internal/canonical"
	"github.com/tieout/tieout/plugins/internal/selection"
	"github.com/tieout/tieout/sdk"
)

const recalculate = "open the workbook in a spreadsheet program and save it"

func inputFormat() sdk.Format {
	return sdk.Format{
		Name:       "xlsx",
		Help:       "sheet of an Excel workbook",
		Extensions: []string{".xlsx", ".xlsm"},
		Access:     sdk.File,
		Options: []sdk.Option{
			{Name: "sheet", Help: "name of the sheet to read"},
			{Name: "skip-rows", Help: "number of rows above the header, if it is not to be found by its names"},
			canonical.NullOption(),
		},
		Open: open,
	}
}

// A reader yields a sheet's rows, with their numbers as lines.
type reader struct {
	selection.Projection
	book     *workbook
	table    *table
	left     int // the sheet's column that is the table's first
	null     string
	current  row
	warnings []string
	doubted  bool // a formula's result
}

func open(ctx context.Context, source *sdk.Source) (sdk.Reader, error) {
	skipRows, err := strconv.ParseUint(cmp.Or(source.Options["skip-rows"], "0"), 10, 31)
	if err != nil {
		return nil, fmt.Errorf("option skip-rows must be a number of rows, not %q", source.Options["skip-rows"])
	}
	book, err := openWorkbook(ctx, source.Location)
	if err != nil {
		return nil, err
	}
	r := &reader{book: book, null: source.Options["null"]}
	if err := r.openSheet(source, int64(skipRows)); err != nil {
		return nil, errors.Join(err, book.Close())
	}
	if source.Header && source.Options["skip-rows"] == "" {
		r.skipTitles(source.Expect)
	}
	var names []string
	left, width := r.table.columns()
	if r.left = left; source.Header && width > 0 {
		names = r.takeHeader(width)
	}
	r.Projection = selection.All(names, width)
	return r, nil
}

func (r *reader) openSheet(source *sdk.Source, skipRows int64) (err error) {
	var chosen sheet
	var ofSeveral bool
	if name := source.Options["sheet"]; name != "" {
		chosen, err = r.book.namedSheet(name)
	} else {
		chosen, ofSeveral, err = r.book.onlySheet(source.Expect, skipRows)
	}
	if err != nil {
		return err
	}
	if ofSeveral {
		r.warnings = append(r.warnings, fmt.Sprintf("read sheet %q, the only one with the columns %s", chosen.name, selection.List(source.Expect)))
	}
	r.table, err = r.book.openTable(chosen, skipRows)
	return err
}

func (r *reader) skipTitles(expect []string) {
	header := r.table.expectedHeader(expect)
	if header < 0 {
		header = r.table.likelyHeader()
	}
	if header > 0 {
		r.table.preview = r.table.preview[header:]
		r.warnings = append(r.warnings, fmt.Sprintf("took row %d of sheet %q as the header and skipped the rows above it", r.table.preview[0].number, r.table.name))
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
	r.table.preview = r.table.preview[1:]
	return names
}

func (r *reader) Read(ctx context.Context, b *sdk.Batch) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	for !b.Full() {
		err := r.nextRow()
		if errors.Is(err, io.EOF) {
			return io.EOF
		}
		if err == nil {
			err = r.appendRow(b, &r.current)
		}
		if err != nil {
			return r.table.blame(err)
		}
	}
	return nil
}

func (r *reader) nextRow() error {
	if len(r.table.preview) == 0 {
		return r.table.rest.scan(&r.current)
	}
	r.current, r.table.preview = r.table.preview[0], r.table.preview[1:]
	return nil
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
			b.AppendString(r.null)
		case cells[0].uncalculated:
			b.Cells = b.Cells[:complete]
			return fmt.Errorf("cell %s has a formula that was never calculated; %s", cellName(column, current.number), recalculate)
		default:
			if cells[0].doubtful && !r.doubted {
				r.doubted = true
				r.warnings = append(r.warnings, fmt.Sprintf("the formula in cell %s was saved as 0 and may never have been calculated; %s",
					cellName(column, current.number), recalculate))
			}
			b.Append(current.value(cells[0]))
		}
	}
	r.EndRow(b, current.number)
	return nil
}

func outsideTable(column int, row int64) error {
	return fmt.Errorf("cell %s lies outside the table; clear it, or give its column a name", cellName(column, row))
}

func (r *reader) Warnings() []string { return r.warnings }

func (r *reader) Close() error { return errors.Join(r.table.close(), r.book.Close()) }
