package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tieout/tieout/plugins/internal/canonical"
	"github.com/tieout/tieout/plugins/internal/sqldb"
	"github.com/tieout/tieout/sdk"
)

func inputFormat() sdk.Format {
	return sdk.Format{
		Name:        "mysql",
		Help:        "table or query of a MySQL or MariaDB database",
		Schemes:     []string{"mysql", "mariadb"},
		Access:      sdk.Locator,
		Options:     sqldb.Options(sdk.Option{Name: "schema", Help: "database to read, if not the URL's"}),
		Open:        open,
		OpenCatalog: openCatalog,
	}
}

var errNoDatabase = errors.New("the URL names no database; add /NAME to it, or set option schema")

// A catalog is one session in one snapshot. Sessions cannot share a snapshot without locking out
// the database's writers, so its readers take turns, a table at a time.
type catalog struct {
	session  *session
	database string
	style    canonical.Style
	tables   map[string]*table

	ctx     context.Context // lasts until Close; the driver hangs up when a query's context ends
	cancel  context.CancelFunc
	readers sync.WaitGroup
	inUse   chan struct{} // holds a token while a reader has the session
	waiting atomic.Int32  // readers that want it
	lost    bool          // the server has rolled the snapshot back; guarded by inUse
}

func newCatalog(ctx context.Context, location string, request sqldb.Request) (*catalog, error) {
	config, err := parseURL(location)
	if err != nil {
		return nil, err
	}
	config.DBName = cmp.Or(request.Schema, config.DBName)
	mode := "''" // the server's own would change how it describes tables
	if request.Query != "" {
		mode = "REPLACE(@@sql_mode, 'PAD_CHAR_TO_FULL_LENGTH', '')"
	}
	// Were only the transaction read-only, DROP would commit it and succeed.
	s, err := connect(ctx, config, "SET sql_mode = "+mode,
		"SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY", "START TRANSACTION WITH CONSISTENT SNAPSHOT")
	if err != nil {
		return nil, err
	}
	c := &catalog{session: s, database: config.DBName, style: request.Style, inUse: make(chan struct{}, 1)}
	c.ctx, c.cancel = context.WithCancel(context.WithoutCancel(ctx))
	return c, nil
}

func openCatalog(ctx context.Context, source *sdk.Source) (sdk.Catalog, error) {
	request, err := sqldb.NewCatalogRequest(source.Options)
	if err != nil {
		return nil, err
	}
	c, err := newCatalog(ctx, source.Location, request)
	if err != nil {
		return nil, err
	}
	if err = c.list(ctx); err == nil {
		err = describeTables(ctx, c.session, c.database, "", c.tables)
	}
	if err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func open(ctx context.Context, source *sdk.Source) (sdk.Reader, error) {
	request, err := sqldb.NewRequest(source.Options)
	if err != nil {
		return nil, err
	}
	c, err := newCatalog(ctx, source.Location, request)
	if err != nil {
		return nil, err
	}
	var r *reader
	if request.Query != "" {
		r, err = c.openQuery(ctx, request.Query)
	} else {
		r, err = c.openNamed(ctx, request.Table)
	}
	if err != nil {
		return nil, errors.Join(cmp.Or(ctx.Err(), err), c.Close())
	}
	return sqldb.Owning(r, c), nil
}

func (c *catalog) list(ctx context.Context) (err error) {
	if c.database == "" {
		return errNoDatabase
	}
	c.tables, err = listTables(ctx, c.session, c.database)
	return err
}

func (c *catalog) Tables() []string {
	return slices.DeleteFunc(c.names(), func(name string) bool { return !c.tables[name].base })
}

func (c *catalog) names() []string { return slices.Sorted(maps.Keys(c.tables)) }

func (c *catalog) Open(_ context.Context, name string, _ *sdk.Source) (sdk.Reader, error) {
	if c.tables[name] == nil {
		return nil, sqldb.NoSuchTable(name, c.names())
	}
	r, err := c.openTable(name)
	if err != nil {
		return nil, err
	}
	return r, nil
}

func (c *catalog) Close() error {
	c.cancel()
	c.readers.Wait()
	c.session.disconnect()
	return nil
}

// openNamed takes a name as it is stored, or else as DATABASE.TABLE, or else in any letter case.
func (c *catalog) openNamed(ctx context.Context, name string) (*reader, error) {
	err := c.list(ctx)
	if database, rest, dotted := strings.Cut(name, "."); dotted && c.tables[name] == nil {
		if others, err := listTables(ctx, c.session, database); err == nil && len(others) > 0 {
			c.database, c.tables, name = database, others, rest
		}
	}
	if c.tables == nil {
		return nil, err
	}
	if c.tables[name] == nil {
		alike := slices.DeleteFunc(c.names(), func(other string) bool { return !strings.EqualFold(other, name) })
		if len(alike) != 1 {
			return nil, sqldb.NoSuchTable(name, c.names())
		}
		name = alike[0]
	}
	if err := describeTables(ctx, c.session, c.database, name, c.tables); err != nil {
		return nil, err
	}
	return c.openTable(name)
}

func (c *catalog) openTable(name string) (*reader, error) {
	t := c.tables[name]
	if len(t.columns) == 0 {
		return nil, fmt.Errorf("the user has no permission to read table %q", name)
	}
	var warnings []string
	if t.unversioned != "" {
		warnings = append(warnings, fmt.Sprintf("table %q is stored by %s, which keeps no snapshot: it was read as it stood when its turn came", name, t.unversioned))
	}
	r := newReader(c, sqldb.NewResult(t.columns, t.schema, warnings...))
	r.from = " FROM " + quote(c.database) + "." + quote(name)
	return r, nil
}

// openQuery runs the query at once, since the driver describes only a result.
func (c *catalog) openQuery(ctx context.Context, query string) (*reader, error) {
	defer context.AfterFunc(ctx, c.cancel)()
	query = strings.TrimRight(query, "; \t\r\n")
	if err := c.check(query); err != nil {
		return nil, err
	}
	// A read-only session still allows SET GLOBAL, KILL and INTO OUTFILE, but a subquery does not.
	if err := c.check("SELECT EXISTS (" + query + "\n)"); err != nil {
		return nil, sqldb.ErrNotSelect
	}
	result, err := c.run(query)
	if err != nil {
		return nil, err
	}
	r := newReader(c, describeResult(result.types))
	r.result = result
	return r, nil
}

// check has the server parse a statement and check the user's privileges, without running it.
func (c *catalog) check(statement string) error {
	stmt, err := c.session.PrepareContext(c.ctx, statement)
	if err != nil {
		return explain(err)
	}
	return stmt.Close()
}
