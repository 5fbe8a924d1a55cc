package dataset

import (
	"context"
	"errors"
	"io"

	"github.com/tieout/tieout/sdk"
)

// headerRecords returns how many records the table counts before its first row.
func (d *Dataset) headerRecords() int64 {
	switch {
	case d.joinable():
		return d.Layouts[0].HeaderRecords
	case d.Settings.Header && d.named():
		return 1
	}
	return 0
}

// Locate turns a position in the table into a file, as the user would name it, and the position in
// that. It reads files again where it must, so that a scan that needs no message pays nothing.
func (d *Dataset) Locate(at sdk.InputError) (name string, own sdk.InputError) {
	row := at.Record - d.headerRecords() - 1
	for i := 0; i < len(d.Files) && row >= 0; i++ {
		f := &d.Files[i]
		line, rows := at.RecordLine, f.Rows
		if !f.Counted || row < rows && d.joinable() {
			var err error
			rows, line, err = d.seekRow(f, row)
			switch located := (*sdk.InputError)(nil); {
			case errors.As(err, &located) && rows == row:
				line, rows = located.RecordLine, rows+1
			case err != nil:
				return d.Root, at
			case rows <= row:
				f.Rows, f.Counted = rows, true
			}
		}
		if row < rows {
			own = at
			if own.Record, own.RecordLine = d.Layouts[f.Layout].HeaderRecords+row+1, line; at.Line > 0 {
				own.Line = line + at.Line - at.RecordLine
			}
			return d.Root + f.Name, own
		}
		row -= rows
	}
	return d.Root, at
}

func (d *Dataset) seekRow(f *file, row int64) (rows, line int64, err error) {
	opened, err := d.open(d.ctx, f, false)
	if err != nil {
		return -1, 0, err
	}
	defer func() { _ = opened.Close() }() // it was only read
	return countRows(d.ctx, d.rowsOf(opened), row)
}

// countRows counts a file's rows to its end, or until it has passed the sought row, whose line it returns.
func countRows(ctx context.Context, reader sdk.Reader, sought int64) (rows, line int64, err error) {
	if projector, ok := reader.(sdk.Projector); ok {
		err = projector.Project(nil)
	}
	for b := (&sdk.Batch{}); err == nil; b.Reset() {
		err = reader.Read(ctx, b)
		index := sought - rows
		if rows += int64(len(b.Rows)); index >= 0 && sought < rows {
			return rows, lineOf(b, int(index)), nil
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return rows, 0, err
}

func lineOf(b *sdk.Batch, row int) int64 {
	if b.Line == 0 {
		return 0
	}
	return b.Line + int64(b.Rows[row].Line)
}
