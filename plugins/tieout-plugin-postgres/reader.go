package main

import (
	"cmp"
	"context"
	"io"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/tieout/tieout/plugins/internal/canonical"
	"github.com/tieout/tieout/plugins/internal/selection"
	"github.com/tieout/tieout/plugins/internal/sqldb"
	"github.com/tieout/tieout/sdk"
)

// beginReading fixes the settings that shape the server's text, and those that let a scan start
// midway or interleave its workers. The SELECT takes the snapshot, after which no query can make
// the transaction writable.
const beginReading = `BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
	SET LOCAL DateStyle = ISO; SET LOCAL TimeZone = 'UTC'; SET LOCAL IntervalStyle = postgres;
	SET LOCAL extra_float_digits = 3; SET LOCAL bytea_output = hex;
	SET LOCAL synchronize_seqscans = off; SET LOCAL max_parallel_workers_per_gather = 0; SELECT 1`

func inputFormat() sdk.Format {
	return sdk.Format{
		Name:    "postgres",
		Help:    "table or query of a PostgreSQL database",
		Schemes: []string{"postgres", "postgresql"},
		Access:  sdk.Locator,
		Options: sqldb.Options(),
		Open:    open,
	}
}

// A reader describes its query when opened, and runs it on the first Read.
type reader struct {
	selection.Projection
	conn   *pgconn.PgConn
	style  canonical.Style
	query  string
	from   string // set for a table, so that the server can do the projecting
	fields []pgconn.FieldDescription

	result  *pgconn.ResultReader
	sources []int // where each wanted column stands in the result
	stop    context.CancelFunc
	ended   error
}

func open(ctx context.Context, source *sdk.Source) (sdk.Reader, error) {
	request, err := sqldb.NewRequest(source.Options)
	if err != nil {
		return nil, err
	}
	conn, err := begin(ctx, source.Location, beginReading)
	if err != nil {
		return nil, err
	}
	r := &reader{conn: conn, style: request.Style, query: request.Query}
	if err := r.describe(ctx, request.Table); err != nil {
		disconnect(conn)
		return nil, err
	}
	return r, nil
}

func (r *reader) describe(ctx context.Context, table string) (err error) {
	if r.query == "" {
		if r.from, err = fromClause(ctx, r.conn, table); err != nil {
			return err
		}
		r.query = "SELECT *" + r.from
	}
	description, err := r.conn.Prepare(ctx, "", r.query, nil)
	if err != nil {
		return err
	}
	if r.fields = description.Fields; len(r.fields) == 0 {
		return sqldb.ErrNotSelect
	}
	names := make([]string, len(r.fields))
	for i, field := range r.fields {
		names[i] = field.Name
	}
	r.Projection = selection.All(names, len(names))
	return nil
}

// start runs the query, which outlives the context of any one Read.
func (r *reader) start(ctx context.Context) {
	r.sources = r.Wanted
	if r.from != "" {
		r.sources = nil
		var identifiers []string
		for i, column := range r.Wanted {
			identifiers, r.sources = append(identifiers, sqldb.Quote(r.fields[column].Name)), append(r.sources, i)
		}
		r.query = "SELECT " + cmp.Or(strings.Join(identifiers, ", "), "1") + r.from
	}
	running, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, stop)()
	r.result, r.stop = r.conn.ExecParams(running, r.query, nil, nil, nil, nil), stop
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
			_, err := r.result.Close()
			r.ended = cmp.Or(ctx.Err(), err, io.EOF)
			return r.ended
		}
		values := r.result.Values()
		for i, column := range r.Wanted {
			selection.Extend(b, respell(b.Data, values[r.sources[i]], r.fields[column].DataTypeOID, r.style))
		}
		r.EndRow(b, 0)
	}
	return nil
}

func (r *reader) Close() error {
	disconnect(r.conn)
	if r.stop != nil {
		r.stop()
	}
	return nil
}
