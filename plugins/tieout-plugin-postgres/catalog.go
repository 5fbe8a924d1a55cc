package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/tieout/tieout/plugins/internal/selection"
)

// A name is taken as it is stored if there is such a table, and otherwise as SQL would read it.
const (
	exactNameQuery = `SELECT c.oid::regclass FROM pg_catalog.pg_class c
		JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
		WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND (n.nspname || '.' || c.relname = $1::text
			OR c.relname::text = $1 AND pg_catalog.pg_table_is_visible(c.oid))
		ORDER BY c.relname::text = $1 DESC`
	sqlNameQuery = `SELECT pg_catalog.to_regclass($1)`

	tablesQuery = `SELECT c.oid::regclass::text FROM pg_catalog.pg_class c
		JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
		WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition
			AND n.nspname <> 'information_schema' AND n.nspname !~ '^pg_' ORDER BY 1`

	primaryKeyQuery = `SELECT pg_catalog.quote_ident(a.attname) FROM pg_catalog.pg_constraint c
		CROSS JOIN pg_catalog.unnest(c.conkey) WITH ORDINALITY k (attnum, place)
		JOIN pg_catalog.pg_attribute a ON a.attrelid = c.conrelid AND a.attnum = k.attnum
		WHERE c.conrelid = $1::regclass AND c.contype = 'p' ORDER BY k.place`
)

// fromClause returns the part of a query, from FROM on, that reads a table in a repeatable order.
func fromClause(ctx context.Context, conn *pgconn.PgConn, name string) (string, error) {
	identifier, err := findTable(ctx, conn, name)
	if err != nil {
		return "", err
	}
	key, err := queryColumn(ctx, conn, primaryKeyQuery, identifier)
	if len(key) == 0 {
		return " FROM " + identifier, err
	}
	return " FROM " + identifier + " ORDER BY " + strings.Join(key, ", "), err
}

// findTable returns an identifier that the server has quoted.
func findTable(ctx context.Context, conn *pgconn.PgConn, name string) (string, error) {
	problem := "choose what to read with option table or query"
	if name != "" {
		problem = fmt.Sprintf("there is no table %q", name)
		for _, query := range []string{exactNameQuery, sqlNameQuery} {
			found, err := queryColumn(ctx, conn, query, name)
			if err != nil {
				return "", fmt.Errorf("looking for table %q: %w", name, err)
			}
			if len(found) > 0 && found[0] != "" {
				return found[0], nil
			}
		}
	}
	tables, err := queryColumn(ctx, conn, tablesQuery)
	if err != nil {
		return "", err
	}
	return "", fmt.Errorf("%s; the tables and views are: %s", problem, selection.List(tables))
}
