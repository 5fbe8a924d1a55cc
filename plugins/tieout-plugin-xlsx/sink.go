package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/xuri/excelize/v2"

	"github.com/tieout/tieout/plugins/internal/stage"
	"github.com/tieout/tieout/plugins/internal/store"
	"github.com/tieout/tieout/sdk"
)

// outputSink fills sheets of sheetRows rows, the header included.
func outputSink(sheetRows int) sdk.Sink {
	return sdk.Sink{
		Name:    "xlsx",
		Help:    "Excel workbook with a sheet for each table",
		Options: store.Options(sdk.Option{Name: "path", Path: true, Help: "workbook to create"}, "an existing file"),
		Deliver: func(ctx context.Context, d *sdk.Delivery) error {
			settings, err := store.NewSettings(d, "path")
			if err != nil {
				return err
			}
			return stage.File(ctx, settings.Destination, settings.Replace, func(draft string) error {
				w := newWriter(filepath.Dir(draft), sheetRows)
				return errors.Join(w.write(ctx, draft, d.Tables, settings.TableNames), w.file.Close())
			})
		},
	}
}

// A writer builds one workbook.
type writer struct {
	file      *excelize.File
	sheetRows int
	names     store.Namer
	sheets    int
	// notes lists the cells that could not be written as they are.
	notes       *sheetWriter
	scaleStyles map[int]int
}

func newWriter(scratch string, sheetRows int) *writer {
	w := &writer{
		file:        excelize.NewFile(excelize.Options{TmpDir: scratch}),
		sheetRows:   sheetRows,
		names:       store.Namer{MaxBytes: excelize.MaxSheetNameLength, Forbidden: `:\/?*[]'`},
		scaleStyles: map[int]int{},
	}
	w.names.Name("History") // reserved by Excel
	return w
}

func (w *writer) write(ctx context.Context, path string, tables []sdk.Table, wishes []string) error {
	names := w.names.Names(wishes)
	w.notes = &sheetWriter{writer: w, name: w.names.Name("altered_cells"), header: []string{"sheet", "cell", "change", "full text"}}
	for i, table := range tables {
		if err := w.writeTable(ctx, names[i], table); err != nil {
			return store.InTable(table.Name, err)
		}
	}
	if err := w.notes.finish(); err != nil {
		return err
	}
	return stage.Create(path, func(file *os.File) error { return w.file.Write(file) })
}

func (w *writer) writeTable(ctx context.Context, name string, table sdk.Table) error {
	if len(table.Columns) > excelize.MaxColumns {
		return fmt.Errorf("%w: a sheet holds at most %d columns", sdk.ErrRefused, excelize.MaxColumns)
	}
	sheet := &sheetWriter{writer: w, name: name, header: store.ColumnNames(table)}
	if err := sheet.makeRoom(); err != nil {
		return err
	}
	values := make([]any, len(table.Columns))
	err := store.EachRow(ctx, table, func(record sdk.Record) (err error) {
		if err := sheet.makeRoom(); err != nil {
			return err
		}
		for i, column := range table.Columns {
			if values[i], err = sheet.cellValue(i, column.Type, record.Field(i)); err != nil {
				return err
			}
		}
		return sheet.add(values)
	})
	if err != nil {
		return err
	}
	return sheet.finish()
}

// A sheetWriter writes one table, on as many sheets as it takes.
type sheetWriter struct {
	*writer
	name   string
	header []string
	stream *excelize.StreamWriter // nil before the first sheet
	rows   int                    // on the current sheet
}

// makeRoom starts a sheet, with the header, unless the current one can take another row.
func (s *sheetWriter) makeRoom() (err error) {
	if s.stream != nil && s.rows < s.sheetRows {
		return nil
	}
	name := s.name
	if s.stream != nil {
		name = s.names.Name(s.name)
	}
	if err := s.finish(); err != nil {
		return err
	}
	if s.stream, err = s.addSheet(name); err != nil {
		return err
	}
	s.rows = 0
	header := make([]any, len(s.header))
	for i, text := range s.header {
		if header[i], err = s.textValue(i, []byte(text)); err != nil {
			return err
		}
	}
	return s.add(header)
}

func (w *writer) addSheet(name string) (stream *excelize.StreamWriter, err error) {
	// A new workbook comes with one sheet.
	if w.sheets++; w.sheets == 1 {
		err = w.file.SetSheetName(w.file.GetSheetName(0), name)
	} else {
		_, err = w.file.NewSheet(name)
	}
	if err != nil {
		return nil, err
	}
	if stream, err = w.file.NewStreamWriter(name); err != nil {
		return nil, err
	}
	return stream, stream.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"})
}

func (s *sheetWriter) add(values []any) error {
	s.rows++
	return s.stream.SetRow(cellName(0, int64(s.rows)), values)
}

func (s *sheetWriter) finish() error {
	if s.stream == nil {
		return nil
	}
	return s.stream.Flush()
}
