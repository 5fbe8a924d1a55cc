package main

import (
	"context"
	"errors"
	"regexp"
	"strings"
	"sync"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/ext/fts5"
	"github.com/ncruces/go-sqlite3/ext/rtree"

	"github.com/tieout/tieout/plugins/internal/canonical"
	"github.com/tieout/tieout/plugins/internal/sqldb"
	"github.com/tieout/tieout/sdk"
)

func inputFormat() sdk.Format {
	return sdk.Format{
		Name:        "sqlite",
		Help:        "table or query of a SQLite database",
		Extensions:  []string{".sqlite", ".sqlite3", ".db"},
		Access:      sdk.File,
		Snapshot:    true,
		Options:     sqldb.Options(),
		Open:        open,
		OpenCatalog: openCatalog,
	}
}

// A catalog is one connection in one transaction. Its readers take turns, a batch at a time.
type catalog struct {
	mu sync.Mutex
	input
	tables tableList
	style  canonical.Style
}

func newCatalog(ctx context.Context, path string, style canonical.Style) (*catalog, error) {
	c := &catalog{style: style}
	err := c.open(ctx, path)
	if err == nil {
		c.tables, err = listTables(c.conn)
	}
	if err == nil && len(c.tables.names(virtualTable)) > 0 {
		err = errors.Join(fts5.Register(c.conn), rtree.Register(c.conn))
	}
	if err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func openCatalog(ctx context.Context, source *sdk.Source) (sdk.Catalog, error) {
	request, err := sqldb.NewCatalogRequest(source.Options)
	if err != nil {
		return nil, err
	}
	c, err := newCatalog(ctx, source.Location, request.Style)
	if err != nil {
		return nil, err
	}
	return c, nil
}

func open(ctx context.Context, source *sdk.Source) (sdk.Reader, error) {
	request, err := sqldb.NewRequest(source.Options)
	if err != nil {
		return nil, err
	}
	c, err := newCatalog(ctx, source.Location, request.Style)
	if err != nil {
		return nil, err
	}
	var r *reader
	if request.Query != "" {
		r, err = c.openQuery(request.Query)
	} else {
		r, err = c.openTable(request.Table)
	}
	if err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return sqldb.Owning(r, c), nil
}

func (c *catalog) Tables() []string { return c.tables.names(baseTable) }
func (c *catalog) Close() error     { return c.close() }

func (c *catalog) Open(ctx context.Context, name string, _ *sdk.Source) (sdk.Reader, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.conn.SetInterrupt(ctx)
	if c.conn.GetAutocommit() { // SQLite ends a transaction by itself after a failure of the disk or memory
		return nil, sqldb.ErrSnapshotLost
	}
	r, err := c.openTable(name)
	if err != nil {
		return nil, err
	}
	return r, nil
}

func (c *catalog) openTable(name string) (*reader, error) {
	t, err := c.chooseTable(name)
	if err != nil {
		return nil, err
	}
	// With no index to scan instead, rows come in the order of the table's own key.
	stmt, _, err := c.conn.Prepare("SELECT * FROM " + sqldb.Quote(t.name) + " NOT INDEXED")
	if err != nil {
		return nil, err
	}
	r := newReader(c, stmt)
	if t.kind == baseTable {
		if err := addConstraints(c.conn, t.name, r.Schema()); err != nil {
			return nil, errors.Join(err, stmt.Close())
		}
	}
	return r, nil
}

// chooseTable takes no name to mean the only table.
func (c *catalog) chooseTable(name string) (table, error) {
	if t, found := c.tables.find(name); found {
		return t, nil
	} else if name != "" {
		return t, sqldb.NoSuchTable(name, c.tables.names(baseTable, view, virtualTable))
	}
	names := c.Tables()
	if len(names) == 0 {
		names = c.tables.names(virtualTable)
	}
	if len(names) != 1 {
		return table{}, sqldb.NoSuchTable("", names)
	}
	return c.chooseTable(names[0])
}

func (c *catalog) openQuery(query string) (*reader, error) {
	stmt, tail, err := c.conn.Prepare(query)
	if err != nil {
		return nil, err
	}
	second, _, err := c.conn.Prepare(tail)
	if stmt == nil || !stmt.ReadOnly() || stmt.ColumnCount() == 0 || second != nil || err != nil {
		return nil, errors.Join(sqldb.ErrNotSelect, stmt.Close(), second.Close())
	}
	if err := checkNames(c.conn, query); err != nil {
		return nil, errors.Join(err, stmt.Close())
	}
	return newReader(c, stmt), nil
}

// quotedOrComment matches each part of a statement in which a double quote may stand.
var quotedOrComment = regexp.MustCompile("(?s)'[^']*'|`[^`]*`|\\[[^]]*]|--[^\n]*|/\\*.*?\\*/|(\"[^\"]*\")+")

// checkNames fails if a name in double quotes is misspelt, which SQLite would take for a string.
// It never does that with backquotes.
func checkNames(conn *sqlite3.Conn, query string) error {
	stmt, _, err := conn.Prepare(quotedOrComment.ReplaceAllStringFunc(query, func(token string) string {
		if token[0] != '"' {
			return token
		}
		return "`" + strings.NewReplacer(`""`, `"`, "`", "``").Replace(token[1:len(token)-1]) + "`"
	}))
	return errors.Join(err, stmt.Close())
}
