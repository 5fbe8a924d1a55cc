package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/tieout/tieout/plugins/internal/canonical"
	"github.com/tieout/tieout/plugins/internal/sqldb"
	"github.com/tieout/tieout/sdk"
)

const (
	// beginReading fixes the settings that shape the server's text, and those that let a scan start
	// midway or interleave its workers.
	beginReading = `BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
		SET LOCAL DateStyle = ISO; SET LOCAL TimeZone = 'UTC'; SET LOCAL IntervalStyle = postgres;
		SET LOCAL extra_float_digits = 3; SET LOCAL bytea_output = hex;
		SET LOCAL synchronize_seqscans = off; SET LOCAL max_parallel_workers_per_gather = 0`
	// seeEveryRow makes it an error to read a table that a policy would filter.
	seeEveryRow = "SET LOCAL row_security = off"
	// takeSnapshot does that, after which no query can make the transaction writable.
	takeSnapshot = "SELECT 1"
)

func inputFormat() sdk.Format {
	return sdk.Format{
		Name:        "postgres",
		Help:        "table or query of a PostgreSQL database",
		Schemes:     []string{"postgres", "postgresql"},
		Access:      sdk.Locator,
		Options:     sqldb.Options(sdk.Option{Name: "schema", Help: "schema to read, in place of the search path"}),
		Open:        open,
		OpenCatalog: openCatalog,
	}
}

// A reader describes its table or query when opened, and runs it on the first Read.
type reader struct {
	sqldb.Result
	conn    *pgconn.PgConn
	release func(*pgconn.PgConn)
	style   canonical.Style
	table   string // quoted; empty for a query
	query   string
	ordered bool // by the table's primary key
	columns []pgconn.FieldDescription

	result   *pgconn.ResultReader
	decoders []decoder // for each column of the result
	message  []byte
	stop     context.CancelFunc
	ended    error
}

func open(ctx context.Context, source *sdk.Source) (sdk.Reader, error) {
	request, err := sqldb.NewRequest(source.Options)
	if err != nil {
		return nil, err
	}
	config, err := parseURL(source.Location)
	if err != nil {
		return nil, err
	}
	prelude := seeEveryRow
	if request.Query != "" {
		prelude = takeSnapshot
	}
	conn, err := connect(ctx, config, beginReading+"; "+prelude)
	if err != nil {
		return nil, err
	}
	r := &reader{conn: conn, release: disconnect, style: request.Style, query: request.Query, ordered: true}
	if request.Schema != "" {
		_, err = chooseSchema(ctx, conn, request.Schema)
	}
	if err == nil && request.Query == "" {
		r.table, err = findTable(ctx, conn, request.Table)
	}
	if err == nil {
		err = r.describe(ctx)
	}
	if err != nil {
		disconnect(conn)
		return nil, err
	}
	return r, nil
}

func (r *reader) describe(ctx context.Context) error {
	description, err := r.conn.Prepare(ctx, "", cmp.Or(r.query, "SELECT * FROM "+r.table), nil)
	if err != nil {
		return explainPolicy(explain(err))
	}
	if r.columns = description.Fields; len(r.columns) == 0 && r.table != "" {
		return fmt.Errorf("table %s has no columns", r.table)
	} else if len(r.columns) == 0 {
		return sqldb.ErrNotSelect
	}
	schema, err := describeColumns(ctx, r.conn, r.columns)
	if err == nil && r.table != "" {
		err = addConstraints(ctx, r.conn, r.table, &schema)
	}
	names := make([]string, len(r.columns))
	for i, column := range r.columns {
		names[i] = column.Name
	}
	r.Result = sqldb.NewResult(names, schema)
	return err
}

func explainPolicy(err error) error {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok && failure.Routine == "check_enable_rls" {
		return fmt.Errorf("row-level security may hide rows from this user; connect as one with BYPASSRLS, "+
			"or read just the visible rows with option query: %w", err)
	}
	return err
}

// start runs the query, which outlives the context of any one Read.
func (r *reader) start(ctx context.Context) {
	r.decoders = make([]decoder, len(r.columns))
	for _, column := range r.Wanted {
		r.decoders[column] = newDecoder(r.columns[column].DataTypeOID, r.Schema().Fields[column], r.style)
		r.decoders[column].wanted = true
	}
	if r.table != "" { // the server does the projecting
		r.decoders = slices.DeleteFunc(r.decoders, func(d decoder) bool { return !d.wanted })
		r.query = "SELECT " + r.identifiers(r.Wanted) + " FROM " + r.table
		if key := r.Schema().Key; r.ordered && key != nil {
			r.query += " ORDER BY " + r.identifiers(key)
		}
	}
	formats := make([]int16, len(r.decoders))
	for i, decoder := range r.decoders {
		formats[i] = decoder.format
	}
	running, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, stop)()
	r.result, r.stop = r.conn.ExecParams(running, r.query, nil, nil, nil, formats), stop
}

func (r *reader) identifiers(columns []int) string {
	quoted := make([]string, len(columns))
	for i, column := range columns {
		quoted[i] = sqldb.Quote(r.columns[column].Name)
	}
	return strings.Join(quoted, ", ")
}

func (r *reader) Read(ctx context.Context, b *sdk.Batch) error {
	if err := cmp.Or(ctx.Err(), r.ended); err != nil {
		return err
	}
	if r.result == nil {
		r.start(ctx)
	}
	defer context.AfterFunc(ctx, r.stop)()
	for !b.Full() {
		if !r.result.NextRow() {
			err := r.finish(ctx)
			r.ended = cmp.Or(ctx.Err(), err, io.EOF)
			return r.ended
		}
		// The row that pgconn waited for goes the way of those behind it.
		message, err := (&pgproto3.DataRow{Values: r.result.Values()}).Encode(r.message[:0])
		if r.message = message; err == nil {
			err = r.appendRows(b, message)
		}
		if err == nil {
			err = r.appendRows(b, streamOf(r.conn).takeRows())
		}
		if r.ended = err; err != nil {
			b.Reset()
			return err
		}
	}
	return nil
}

// finish tells whether the rows that came were all of them.
func (r *reader) finish(ctx context.Context) error {
	if _, err := r.result.Close(); err != nil || r.table == "" {
		return explain(err)
	}
	return checkNotRewritten(ctx, r.conn, r.table)
}

func (r *reader) Close() error {
	r.release(r.conn)
	if r.stop != nil {
		r.stop()
	}
	return nil
}
