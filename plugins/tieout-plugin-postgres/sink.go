package main

import (
	"bufio"
	"cmp"
	"context"
	"io"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/tieout/tieout/plugins/internal/canonical"
	"github.com/tieout/tieout/plugins/internal/delivery"
	"github.com/tieout/tieout/plugins/internal/sqldb"
	"github.com/tieout/tieout/sdk"
)

// maxNameBytes is where the server would silently cut an identifier.
const maxNameBytes = 63

func outputSink() sdk.Sink {
	options := delivery.Options(sdk.Option{Name: "url", Secret: true, Help: "postgres://USER:PASSWORD@HOST/DATABASE"}, "existing tables")
	return sdk.Sink{
		Name:    "postgres",
		Help:    "tables of a PostgreSQL database",
		Options: append(options, sdk.Option{Name: "schema", Help: "schema to write in, if not the first of the search path"}),
		Deliver: deliver,
	}
}

func deliver(ctx context.Context, d *sdk.Delivery) error {
	settings, err := delivery.NewSettings(d, "url")
	if err != nil {
		return err
	}
	config, err := parseURL(settings.Destination)
	if err != nil {
		return err
	}
	conn, err := connect(ctx, config, "BEGIN")
	if err != nil {
		return err
	}
	defer disconnect(conn)
	// Every name gets its schema, or DROP could find a table further along the search path.
	schema, err := chooseSchema(ctx, conn, d.Options["schema"])
	if err != nil {
		return err
	}
	// Two runs that create one table would collide, so they take turns.
	if _, err := queryValue(ctx, conn, "SELECT pg_catalog.pg_advisory_xact_lock(pg_catalog.hashtext($1))", "tieout "+schema+" "+d.Options["prefix"]); err != nil {
		return err
	}
	namer := delivery.Namer{MaxBytes: maxNameBytes}
	for i, name := range namer.Names(settings.TableNames) {
		err := writeTable(ctx, conn, sqldb.Quote(schema)+"."+sqldb.Quote(name), d.Tables[i], settings.Replace)
		const duplicateTable = "42P07"
		if hasCode(err, duplicateTable) {
			return sqldb.TableExists(name)
		} else if err != nil {
			return delivery.InTable(name, err)
		}
	}
	return conn.Exec(ctx, "COMMIT").Close()
}

func writeTable(ctx context.Context, conn *pgconn.PgConn, identifier string, table sdk.Table, replace bool) error {
	shapes, err := delivery.Survey(ctx, table, sdk.Text)
	if err != nil {
		return err
	}
	namer := delivery.Namer{MaxBytes: maxNameBytes}
	namer.Names([]string{"tableoid", "xmin", "cmin", "xmax", "cmax", "ctid"}) // every table has these
	statements := "CREATE TABLE " + identifier + sqldb.Definitions(namer.Names(delivery.ColumnNames(table)), func(i int) string {
		return sqlType(table.Columns[i].Type, shapes[i])
	})
	if replace {
		statements = "DROP TABLE IF EXISTS " + identifier + "; " + statements
	}
	if err := conn.Exec(ctx, statements).Close(); err != nil {
		return err
	}
	rows, feed := io.Pipe()
	fed := make(chan error, 1)
	go func() {
		err := writeRows(ctx, feed, table, shapes)
		feed.CloseWithError(err)
		fed <- err
	}()
	_, copyErr := conn.CopyFrom(ctx, rows, "COPY "+identifier+" FROM STDIN")
	rows.CloseWithError(copyErr)
	return cmp.Or(<-fed, copyErr)
}

func sqlType(kind sdk.Type, shape delivery.Shape) string {
	switch {
	case kind == sdk.Integer:
		return "bigint"
	case kind == sdk.Decimal || kind == sdk.Float:
		return "numeric"
	case shape.Binary:
		return "bytea"
	}
	return "text"
}

// writeRows writes a table in the text format of COPY.
func writeRows(ctx context.Context, out io.Writer, table sdk.Table, shapes []delivery.Shape) error {
	buffered := bufio.NewWriterSize(out, 64<<10)
	err := delivery.EachRow(ctx, table, func(record sdk.Record) error {
		line := buffered.AvailableBuffer()
		for i, column := range table.Columns {
			if i > 0 {
				line = append(line, '\t')
			}
			line = appendCell(line, record.Field(i), column.Type, shapes[i])
		}
		_, err := buffered.Write(append(line, '\n'))
		return err
	})
	if err != nil {
		return err
	}
	return buffered.Flush()
}

func appendCell(line, cell []byte, kind sdk.Type, shape delivery.Shape) []byte {
	switch {
	case len(cell) == 0 && kind != sdk.Text:
		return append(line, `\N`...)
	case kind == sdk.Float && string(cell) == "-nan":
		return append(line, "NaN"...)
	case shape.Binary:
		return canonical.Hex(append(line, '\\'), cell)
	}
	for _, c := range cell {
		switch c {
		case '\\':
			line = append(line, `\\`...)
		case '\t':
			line = append(line, `\t`...)
		case '\n':
			line = append(line, `\n`...)
		case '\r':
			line = append(line, `\r`...)
		default:
			line = append(line, c)
		}
	}
	return line
}
