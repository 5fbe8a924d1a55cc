package main

import (
	"cmp"
	"context"
	"io"

	"github.com/ncruces/go-sqlite3"

	"github.com/tieout/tieout/plugins/internal/canonical"
	"github.com/tieout/tieout/plugins/internal/selection"
	"github.com/tieout/tieout/plugins/internal/sqldb"
	"github.com/tieout/tieout/sdk"
)

type reader struct {
	sqldb.Result
	catalog *catalog
	stmt    *sqlite3.Stmt
	ended   error // a statement that has ended would start again
}

func newReader(c *catalog, stmt *sqlite3.Stmt) *reader {
	names, schema := make([]string, stmt.ColumnCount()), sdk.Schema{Declares: sqldb.ResultDeclarations}
	for i := range names {
		names[i] = stmt.ColumnName(i)
		schema.Fields = append(schema.Fields, parseType(stmt.ColumnDeclType(i)))
	}
	return &reader{Result: sqldb.NewResult(names, schema), catalog: c, stmt: stmt}
}

func (r *reader) Read(ctx context.Context, b *sdk.Batch) error {
	if err := cmp.Or(ctx.Err(), r.ended); err != nil {
		return err
	}
	r.catalog.mu.Lock()
	defer r.catalog.mu.Unlock()
	r.catalog.conn.SetInterrupt(ctx)
	for !b.Full() {
		if !r.stmt.Step() {
			r.ended = cmp.Or(ctx.Err(), r.catalog.unchanged(), r.stmt.Err(), io.EOF)
			return r.ended
		}
		for _, column := range r.Wanted {
			r.appendCell(b, column)
		}
		// A value that could not be fetched looks empty, and the next step would clear the error.
		if r.ended = r.stmt.Err(); r.ended != nil {
			return r.ended
		}
		r.EndRow(b, 0)
	}
	return nil
}

func (r *reader) appendCell(b *sdk.Batch, column int) {
	field := &r.Schema().Fields[column]
	switch r.stmt.ColumnType(column) {
	case sqlite3.INTEGER:
		if n := r.stmt.ColumnInt64(column); field.Kind == sdk.KindBoolean && (n == 0 || n == 1) {
			selection.Extend(b, canonical.Bool(b.Data, n == 1))
		} else {
			selection.Extend(b, canonical.PadScale(canonical.Int(b.Data, n), len(b.Data), field.Scale))
		}
	case sqlite3.FLOAT:
		selection.Extend(b, canonical.PadScale(canonical.Float(b.Data, r.stmt.ColumnFloat(column), 64), len(b.Data), field.Scale))
	case sqlite3.TEXT:
		b.Append(r.stmt.ColumnRawText(column))
	case sqlite3.BLOB:
		selection.Extend(b, r.catalog.style.Binary(b.Data, r.stmt.ColumnRawBlob(column)))
	default:
		sqldb.AppendNull(b, r.catalog.style)
	}
}

func (r *reader) Close() error {
	r.catalog.mu.Lock()
	defer r.catalog.mu.Unlock()
	_ = r.stmt.Close() // repeats the error of the last step
	return nil
}
