package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/tieout/tieout/plugins/internal/delivery"
	"github.com/tieout/tieout/plugins/internal/sqldb"
	"github.com/tieout/tieout/plugins/internal/stage"
	"github.com/tieout/tieout/sdk"
)

func outputSink() sdk.Sink {
	return sdk.Sink{
		Name:    "sqlite",
		Help:    "tables of a SQLite database",
		Options: delivery.Options(sdk.Option{Name: "path", Path: true, Help: "database to create or add to"}, "existing tables"),
		Deliver: deliver,
	}
}

func deliver(ctx context.Context, d *sdk.Delivery) error {
	settings, err := delivery.NewSettings(d, "path")
	if err != nil {
		return err
	}
	if !exists(settings.Destination) {
		err := stage.File(ctx, settings.Destination, false, func(draft string) error {
			return inFile(settings.Destination, writeDatabase(ctx, draft, d.Tables, settings))
		})
		if err == nil || !exists(settings.Destination) {
			return err
		}
		// Another run created the database meanwhile, so this one adds to it.
	}
	if err = writeDatabase(ctx, settings.Destination, d.Tables, settings); err != nil {
		rollBack(settings.Destination)
	}
	return inFile(settings.Destination, err)
}

func inFile(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", path, err)
}

// rollBack plays back the journal that SQLite leaves after a failed write, such as to a full disk.
// The next writer would do that, but until then a read-only client could not open the database.
func rollBack(path string) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second) // a busy database has a writer
	defer cancel()
	if conn, err := connect(ctx, path, "", sqlite3.OPEN_READWRITE); err == nil {
		_ = conn.Exec("PRAGMA schema_version") // the caller reports the first failure
		_ = conn.Close()
	}
}

func writeDatabase(ctx context.Context, path string, tables []sdk.Table, settings delivery.Settings) (err error) {
	conn, err := connect(ctx, path, "", sqlite3.OPEN_READWRITE|sqlite3.OPEN_CREATE)
	if err != nil {
		return err
	}
	// Closing rolls back whatever was not committed.
	defer func() { err = errors.Join(err, conn.Close()) }()
	// With foreign keys on, dropping a table could delete rows of another.
	if err := conn.Exec("PRAGMA foreign_keys = off; BEGIN IMMEDIATE"); err != nil {
		return err
	}
	existing, err := listTables(conn)
	if err != nil {
		return err
	}
	names := new(delivery.Namer).Names(settings.TableNames)
	for _, name := range names {
		if _, found := existing.find(name); found && !settings.Replace {
			return sqldb.TableExists(name)
		}
	}
	for i, table := range tables {
		if err := writeTable(ctx, conn, sqldb.Quote(names[i]), table); err != nil {
			return delivery.InTable(names[i], err)
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return conn.Exec("COMMIT")
}

func writeTable(ctx context.Context, conn *sqlite3.Conn, identifier string, table sdk.Table) error {
	shapes, err := delivery.Survey(ctx, table, sdk.Float)
	if err != nil {
		return err
	}
	columns := new(delivery.Namer).Names(delivery.ColumnNames(table))
	definitions := sqldb.Definitions(columns, func(i int) string { return sqlType(table.Columns[i].Type, shapes[i]) })
	if err := conn.Exec("DROP TABLE IF EXISTS " + identifier + "; CREATE TABLE " + identifier + definitions); err != nil {
		return err
	}
	insert, _, err := conn.Prepare("INSERT INTO " + identifier + " VALUES (?" + strings.Repeat(",?", len(columns)-1) + ")")
	if err != nil {
		return err
	}
	err = delivery.EachRow(ctx, table, func(record sdk.Record) error {
		for i, column := range table.Columns {
			if err := bind(insert, i+1, column.Type, shapes[i], record.Field(i)); err != nil {
				return fmt.Errorf("column %q: %w", column.Name, err)
			}
		}
		return insert.Exec()
	})
	return errors.Join(err, insert.Close())
}

// sqlType is TEXT for numbers that a numeric column would round to a double.
func sqlType(kind sdk.Type, shape delivery.Shape) string {
	switch {
	case kind == sdk.Integer:
		return "INTEGER"
	case kind == sdk.Float && !shape.Wide && !shape.NaN:
		return "REAL"
	}
	return "TEXT"
}

func bind(insert *sqlite3.Stmt, parameter int, kind sdk.Type, shape delivery.Shape, cell []byte) error {
	switch {
	case len(cell) == 0 && kind != sdk.Text:
		return insert.BindNull(parameter)
	case kind == sdk.Integer:
		n, err := strconv.ParseInt(string(cell), 10, 64)
		return errors.Join(err, insert.BindInt64(parameter, n))
	case sqlType(kind, shape) == "REAL":
		x, _ := delivery.Double(cell)
		return insert.BindFloat(parameter, x)
	case !delivery.IsText(cell):
		return insert.BindBlob(parameter, cell)
	case len(cell) == 0:
		return insert.BindText(parameter, "")
	}
	return insert.BindRawText(parameter, cell)
}
