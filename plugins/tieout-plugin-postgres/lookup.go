package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/tieout/tieout/plugins/internal/sqldb"
)

// A name is taken as it is stored if there is such a table, and otherwise as SQL would read it.
const (
	exactNameQuery = `SELECT c.oid::regclass FROM pg_catalog.pg_class c
		JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
		WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND (n.nspname || '.' || c.relname = $1::text
			OR c.relname::text = $1 AND pg_catalog.pg_table_is_visible(c.oid))
		ORDER BY c.relname::text = $1 DESC`
	sqlNameQuery = `SELECT pg_catalog.to_regclass($1)`

	relationsQuery = `SELECT c.oid::regclass::text FROM pg_catalog.pg_class c
		JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
		WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition
			AND n.nspname <> 'information_schema' AND n.nspname !~ '^pg_' ORDER BY 1`

	// baseTablesQuery leaves out partitions, and the tables that extensions keep for themselves.
	baseTablesQuery = `SELECT c.relname FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
		WHERE n.nspname = $1 AND c.relkind IN ('r', 'p') AND NOT c.relispartition AND NOT EXISTS (
			SELECT FROM pg_catalog.pg_depend d WHERE d.classid = c.tableoid AND d.objid = c.oid AND d.deptype = 'e')
		ORDER BY 1`

	// rewrittenQuery sets a table's files, and its partitions', as the snapshot knows them against today's.
	rewrittenQuery = `WITH RECURSIVE tree (oid) AS (
			SELECT $1::pg_catalog.regclass::oid UNION SELECT inhrelid FROM pg_catalog.pg_inherits JOIN tree ON inhparent = tree.oid)
		SELECT 1 FROM tree WHERE NOT EXISTS (SELECT FROM pg_catalog.pg_class c
			WHERE c.oid = tree.oid AND c.relfilenode IN (0, pg_catalog.pg_relation_filenode(c.oid)) OFFSET 0)`
)

// findTable returns an identifier that the server has quoted.
func findTable(ctx context.Context, conn *pgconn.PgConn, name string) (string, error) {
	if name != "" {
		for _, query := range []string{exactNameQuery, sqlNameQuery} {
			if found, err := queryValue(ctx, conn, query, name); err != nil {
				return "", fmt.Errorf("looking for table %q: %w", name, err)
			} else if found != "" {
				return found, nil
			}
		}
	}
	tables, err := queryColumn(ctx, conn, relationsQuery)
	if err != nil {
		return "", err
	}
	return "", sqldb.NoSuchTable(name, tables)
}

// chooseSchema makes the named schema the whole search path, or returns the first on it.
func chooseSchema(ctx context.Context, conn *pgconn.PgConn, name string) (string, error) {
	if name != "" {
		if _, err := queryValue(ctx, conn, "SELECT pg_catalog.set_config('search_path', $1, true)", sqldb.Quote(name)); err != nil {
			return "", err
		}
	}
	schema, err := queryValue(ctx, conn, "SELECT pg_catalog.current_schema()")
	switch {
	case err != nil || schema != "":
		return schema, err
	case name != "":
		return "", fmt.Errorf("there is no schema %q that the user may use", name)
	}
	return "", errors.New("the search path has no schema that the user may use; choose one with option schema")
}

// checkNotRewritten fails if TRUNCATE or ALTER TABLE has replaced a table's rows. To an older
// snapshot, such a table looks empty.
func checkNotRewritten(ctx context.Context, conn *pgconn.PgConn, identifier string) error {
	rewritten, err := queryValue(ctx, conn, rewrittenQuery, identifier)
	if rewritten != "" {
		return fmt.Errorf("table %s was emptied or rewritten after the snapshot was taken; run again", identifier)
	}
	return err
}
