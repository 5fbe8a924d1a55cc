package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"github.com/tieout/tieout/plugins/internal/canonical"
	"github.com/tieout/tieout/plugins/internal/selection"
	"github.com/tieout/tieout/plugins/internal/store"
	"github.com/tieout/tieout/sdk"
)

func inputFormat() sdk.Format {
	return sdk.Format{
		Name:       "sqlite",
		Help:       "table or query of a SQLite database",
		Extensions: []string{".sqlite", ".sqlite3", ".db"},
		Access:     sdk.File,
		Options:    selection.DatabaseOptions(),
		Open:       open,
	}
}

type reader struct {
	selection.Projection
	input
	stmt     *sqlite3.Stmt
	style    canonical.Style
	declared []declaredType
	ended    error // a statement that has ended would start again
}

func open(_ context.Context, source *sdk.Source) (sdk.Reader, error) {
	request, err := selection.NewRequest(source.Options)
	if err != nil {
		return nil, err
	}
	r := &reader{style: request.Style}
	if err = r.open(source.Location); err == nil {
		err = r.prepare(request)
	}
	if err != nil {
		return nil, errors.Join(err, r.Close())
	}
	names := make([]string, r.stmt.ColumnCount())
	for i := range names {
		names[i] = r.stmt.ColumnName(i)
		r.declared = append(r.declared, parseType(r.stmt.ColumnDeclType(i)))
	}
	r.Projection = selection.All(names, len(names))
	return r, nil
}

func (r *reader) prepare(request selection.Request) (err error) {
	query := request.Query
	if query == "" {
		table, err := r.chooseTable(request.Table)
		if err != nil {
			return err
		}
		// With no index to scan instead, rows come in the order of the table's own key.
		query = "SELECT * FROM " + store.Quote(table) + " NOT INDEXED"
	}
	var tail string
	if r.stmt, tail, err = r.conn.Prepare(query); err != nil {
		return err
	}
	if r.stmt == nil || !r.stmt.ReadOnly() || r.stmt.ColumnCount() == 0 {
		return selection.ErrNotSelect
	}
	if second, _, err := r.conn.Prepare(tail); second != nil || err != nil {
		return errors.Join(selection.ErrNotSelect, second.Close())
	}
	return nil
}

func (r *reader) chooseTable(name string) (string, error) {
	names, err := tableNames(r.conn, name != "")
	switch {
	case err != nil:
		return "", err
	case name == "" && len(names) == 1:
		return names[0], nil
	case name == "":
		return "", fmt.Errorf("choose what to read with option table or query; the tables are: %s", selection.List(names))
	case !hasName(names, name):
		return "", fmt.Errorf("there is no table %q; the tables and views are: %s", name, selection.List(names))
	}
	return name, nil
}

// A declaredType is what a column's declaration adds to the way SQLite stores its numbers.
type declaredType struct {
	boolean bool
	scale   int
}

func parseType(declaration string) (t declaredType) {
	const maxScale = 1000
	name, size, _ := strings.Cut(strings.ToUpper(strings.ReplaceAll(declaration, " ", "")), "(")
	t.boolean = name == "BOOLEAN" || name == "BOOL"
	var precision, scale int
	if _, err := fmt.Sscanf(size, "%d,%d)", &precision, &scale); err == nil && (name == "DECIMAL" || name == "NUMERIC") {
		t.scale = max(0, min(scale, maxScale))
	}
	return t
}

func (r *reader) Read(ctx context.Context, b *sdk.Batch) error {
	if err := cmp.Or(ctx.Err(), r.ended); err != nil {
		return err
	}
	r.conn.SetInterrupt(ctx)
	for !b.Full() {
		if !r.stmt.Step() {
			r.ended = cmp.Or(ctx.Err(), r.stmt.Err(), io.EOF)
			return r.ended
		}
		for _, column := range r.Wanted {
			selection.Extend(b, r.spell(b.Data, column))
		}
		// A value that could not be fetched looks empty, and the next step would clear the error.
		if r.ended = r.stmt.Err(); r.ended != nil {
			return r.ended
		}
		r.EndRow(b, 0)
	}
	return nil
}

func (r *reader) spell(dst []byte, column int) []byte {
	declared := r.declared[column]
	switch r.stmt.ColumnType(column) {
	case sqlite3.INTEGER:
		n := r.stmt.ColumnInt64(column)
		if declared.boolean && (n == 0 || n == 1) {
			return canonical.Bool(dst, n == 1)
		}
		return canonical.PadScale(canonical.Int(dst, n), len(dst), declared.scale)
	case sqlite3.FLOAT:
		return canonical.PadScale(canonical.Float(dst, r.stmt.ColumnFloat(column), 64), len(dst), declared.scale)
	case sqlite3.TEXT:
		return append(dst, r.stmt.ColumnRawText(column)...)
	case sqlite3.BLOB:
		return r.style.Binary(dst, r.stmt.ColumnRawBlob(column))
	}
	return append(dst, r.style.Null...)
}

func (r *reader) Close() error {
	_ = r.stmt.Close() // repeats the error of the last step
	return r.close()
}
