package main

import (
	"context"
	"sync"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/tieout/tieout/plugins/internal/canonical"
	"github.com/tieout/tieout/plugins/internal/sqldb"
	"github.com/tieout/tieout/sdk"
)

// A catalog reads each open table through a session of its own, all in the snapshot of one that
// stays idle.
type catalog struct {
	config   *pgconn.Config
	style    canonical.Style
	exporter *pgconn.PgConn
	begin    string // starts a transaction in the snapshot
	schema   string
	tables   []string

	mu   sync.Mutex
	idle []*pgconn.PgConn
}

func openCatalog(ctx context.Context, source *sdk.Source) (sdk.Catalog, error) {
	request, err := sqldb.NewCatalogRequest(source.Options)
	if err != nil {
		return nil, err
	}
	c := &catalog{style: request.Style}
	if c.config, err = parseURL(source.Location); err != nil {
		return nil, err
	}
	if c.exporter, err = connect(ctx, c.config, beginReading); err != nil {
		return nil, err
	}
	if err := c.list(ctx, request.Schema); err != nil {
		disconnect(c.exporter)
		return nil, err
	}
	return c, nil
}

func (c *catalog) list(ctx context.Context, schema string) error {
	snapshot, err := queryValue(ctx, c.exporter, "SELECT pg_catalog.pg_export_snapshot()")
	if err != nil {
		return err
	}
	c.begin = beginReading + "; SET TRANSACTION SNAPSHOT '" + snapshot + "'; " + seeEveryRow
	if c.schema, err = chooseSchema(ctx, c.exporter, schema); err != nil {
		return err
	}
	c.tables, err = queryColumn(ctx, c.exporter, baseTablesQuery, c.schema)
	return err
}

func (c *catalog) Tables() []string { return c.tables }

func (c *catalog) Open(ctx context.Context, table string, _ *sdk.Source) (sdk.Reader, error) {
	conn, err := c.acquire(ctx)
	if err != nil {
		return nil, err
	}
	r := &reader{conn: conn, style: c.style, table: sqldb.Quote(c.schema) + "." + sqldb.Quote(table), release: c.release}
	if err := r.describe(ctx); err != nil {
		c.release(conn)
		return nil, err
	}
	return r, nil
}

func (c *catalog) acquire(ctx context.Context) (conn *pgconn.PgConn, err error) {
	c.mu.Lock()
	if last := len(c.idle) - 1; last >= 0 {
		conn, c.idle = c.idle[last], c.idle[:last]
	}
	c.mu.Unlock()
	if conn != nil {
		return conn, nil
	}
	conn, err = connect(ctx, c.config, c.begin)
	const invalidValue, undefinedObject = "22023", "42704" // of the snapshot's name, before and from version 17
	if hasCode(err, invalidValue, undefinedObject) {
		return nil, sqldb.ErrSnapshotLost
	}
	return conn, err
}

// release keeps a session for the next table. A new transaction clears any error, and drops the
// locks, which a thousand tables would run out of.
func (c *catalog) release(conn *pgconn.PgConn) {
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	if conn.IsBusy() || startTransaction(ctx, conn, "ROLLBACK; "+c.begin) != nil {
		disconnect(conn)
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.idle = append(c.idle, conn)
}

func (c *catalog) Close() error {
	for _, conn := range append(c.idle, c.exporter) {
		disconnect(conn)
	}
	return nil
}
