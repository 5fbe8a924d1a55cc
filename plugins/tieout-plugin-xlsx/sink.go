package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/tieout/tieout/plugins/internal/delivery"
	"github.com/tieout/tieout/plugins/internal/stage"
	"github.com/tieout/tieout/sdk"
)

// outputSink fills sheets of sheetRows rows, the header included.
func outputSink(sheetRows int) sdk.Sink {
	return sdk.Sink{
		Name:    "xlsx",
		Help:    "Excel workbook with a sheet for each table",
		Options: delivery.Options(sdk.Option{Name: "path", Path: true, Help: "workbook to create"}, "an existing file"),
		Deliver: func(ctx context.Context, d *sdk.Delivery) error {
			settings, err := delivery.NewSettings(d, "path")
			if err != nil {
				return err
			}
			return stage.File(ctx, settings.Destination, settings.Replace, func(draft string) error {
				return stage.Create(draft, func(file *os.File) error {
					s := &sink{writer: newWriter(file), sheetRows: int64(sheetRows)}
					return s.deliver(ctx, d.Tables, settings.TableNames)
				})
			})
		},
	}
}

const (
	maxSheetNameBytes = 31
	// fullSheetBytes ends a sheet before it needs the Zip64 extension, which Excel is strict about.
	fullSheetBytes = 3 << 30
)

// A sink writes tables, each on as many sheets as it takes.
type sink struct {
	*writer
	sheetRows int64
	names     delivery.Namer
	// The current table's name and header.
	name   string
	header []outputCell
}

func (s *sink) deliver(ctx context.Context, tables []sdk.Table, wishes []string) error {
	s.names = delivery.Namer{MaxBytes: maxSheetNameBytes, Forbidden: `:\/?*[]'`}
	s.names.Name("History") // reserved by Excel
	names := s.names.Names(wishes)
	notesName := s.names.Name("altered_cells")
	layouts := make([]layout, len(tables))
	for i, table := range tables {
		var err error
		if layouts[i], err = s.writeTable(ctx, names[i], table); err != nil {
			return delivery.InTable(table.Name, err)
		}
	}
	// A workbook needs a sheet.
	if len(tables) == 0 || slices.ContainsFunc(layouts, func(l layout) bool { return l.altered }) {
		if err := s.startTable(notesName, textCells("sheet", "cell", "change", "full text")); err != nil {
			return err
		}
		for i, table := range tables {
			if err := s.listAltered(ctx, table, layouts[i]); err != nil {
				return delivery.InTable(table.Name, err)
			}
		}
		if err := s.endSheet(); err != nil {
			return err
		}
	}
	return s.close()
}

func (s *sink) startTable(name string, header []outputCell) error {
	s.name, s.header = name, header
	return s.startWithHeader(name)
}

func (s *sink) startWithHeader(name string) error {
	if err := s.startSheet(name); err != nil {
		return err
	}
	return s.addRow(s.header)
}

// add writes a row, on a new sheet if the current one is full.
func (s *sink) add(cells []outputCell) error {
	if s.row >= s.sheetRows || s.size >= fullSheetBytes {
		if err := errors.Join(s.endSheet(), s.startWithHeader(s.names.Name(s.name))); err != nil {
			return err
		}
	}
	return s.addRow(cells)
}

// A layout says where a table was written, and whether any of its cells had to be altered.
type layout struct {
	sheets  []string
	starts  []int64 // for each sheet, the records before it
	altered bool
}

func (s *sink) writeTable(ctx context.Context, name string, table sdk.Table) (layout, error) {
	if len(table.Columns) > maxColumns {
		return layout{}, fmt.Errorf("%w: a sheet holds at most %d columns", sdk.ErrRefused, maxColumns)
	}
	header := textCells(delivery.ColumnNames(table)...)
	l := layout{sheets: []string{name}, starts: []int64{0}, altered: slices.ContainsFunc(header, outputCell.altered)}
	if err := s.startTable(name, header); err != nil {
		return l, err
	}
	var records int64
	err := eachRow(ctx, table, func(cells []outputCell) error {
		err := s.add(cells)
		if s.row == 2 && records > 0 {
			l.sheets, l.starts = append(l.sheets, s.sheets[len(s.sheets)-1]), append(l.starts, records)
		}
		l.altered = l.altered || slices.ContainsFunc(cells, outputCell.altered)
		records++
		return err
	})
	if err != nil {
		return l, err
	}
	return l, s.endSheet()
}

// listAltered reads a table a second time, since only one sheet can be streamed at once.
func (s *sink) listAltered(ctx context.Context, table sdk.Table, l layout) error {
	if !l.altered {
		return nil
	}
	list := func(sheet string, row int64, cells []outputCell) error {
		for column, c := range cells {
			if c.altered() {
				if err := s.add(append(textCells(sheet, cellName(column, row), c.change), c.pieces...)); err != nil {
					return err
				}
			}
		}
		return nil
	}
	header := textCells(delivery.ColumnNames(table)...)
	for _, sheet := range l.sheets {
		if err := list(sheet, 1, header); err != nil {
			return err
		}
	}
	var records int64
	return eachRow(ctx, table, func(cells []outputCell) error {
		records++
		after, _ := slices.BinarySearch(l.starts, records)
		return list(l.sheets[after-1], 1+records-l.starts[after-1], cells)
	})
}

func eachRow(ctx context.Context, table sdk.Table, visit func([]outputCell) error) error {
	cells := make([]outputCell, len(table.Columns))
	return delivery.EachRow(ctx, table, func(record sdk.Record) error {
		for i, column := range table.Columns {
			cells[i] = newOutputCell(column.Type, record.Field(i))
		}
		return visit(cells)
	})
}
