package main

import (
	"reflect"
	"testing"
	"time"

	"github.com/tieout/tieout/plugins/internal/plugintest"
	"github.com/tieout/tieout/plugins/internal/sqldb"
	"github.com/tieout/tieout/plugins/internal/sqldb/sqldbtest"
	"github.com/tieout/tieout/sdk"
)

func TestCatalog(t *testing.T) {
	location := newSchema(t, "").String()
	sqldbtest.TestCatalog(t, inputFormat(), location, func(statements string) error { return execute(location, statements) })
}

func TestADroppedConnection(t *testing.T) {
	location := newSchema(t, sqldbtest.CreateLarge("large"))
	sqldbtest.TestDroppedConnection(t, inputFormat(), *location, "large")
}

func TestSchema(t *testing.T) {
	location := newSchema(t, `CREATE DOMAIN label AS varchar(40) NOT NULL; CREATE TYPE size AS ENUM ('s');
		CREATE TABLE a (gone int, code char(5), n bigint, name label, amount numeric(9, 2), hundreds numeric(5, -2), price money, size size,
			doc jsonb, PRIMARY KEY (n, code)) PARTITION BY LIST (n);
		ALTER TABLE a DROP gone; CREATE TABLE a1 PARTITION OF a FOR VALUES IN (1)`)
	catalog := sqldbtest.OpenCatalog(t, inputFormat(), server(t), map[string]string{"schema": location.Query().Get("search_path")})
	if got := catalog.Tables(); !reflect.DeepEqual(got, []string{"a"}) {
		t.Errorf("the tables are %q", got)
	}
	sqldbtest.CheckSchema(t, catalog, "a", sdk.Schema{Key: []int{1, 0}, Declares: sqldb.TableDeclarations, Fields: []sdk.Field{
		{Kind: sdk.KindText, Declared: "character(5)", Length: 5, Padded: true, NotNull: true},
		{Kind: sdk.KindInteger, Declared: "bigint", NotNull: true},
		{Kind: sdk.KindText, Declared: "character varying(40)", Length: 40, NotNull: true},
		{Kind: sdk.KindDecimal, Declared: "numeric(9,2)", Precision: 9, Scale: 2},
		{Kind: sdk.KindDecimal, Declared: "numeric(5,-2)", Precision: 5},
		{Kind: sdk.KindDecimal, Declared: "money", Precision: 19, Scale: 2},
		{Kind: sdk.KindText, Declared: location.Query().Get("search_path") + ".size"},
		{Kind: sdk.KindJSON, Declared: "jsonb"},
	}})
}

func TestATableThatCannotBeReadWholeIsAnError(t *testing.T) {
	owner := newSchema(t, `CREATE TABLE filtered AS SELECT generate_series(1, 2) AS id;
		ALTER TABLE filtered ENABLE ROW LEVEL SECURITY; CREATE POLICY first ON filtered USING (id = 1);
		CREATE TABLE forbidden AS SELECT 1 AS id; CREATE TABLE plain AS SELECT 1 AS id;
		CREATE TABLE emptied (id int) PARTITION BY LIST (id); CREATE TABLE part PARTITION OF emptied DEFAULT; INSERT INTO emptied VALUES (1)`)
	location := newRole(t, owner, "GRANT SELECT ON filtered, plain, emptied TO ROLE")
	catalog := sqldbtest.OpenCatalog(t, inputFormat(), location, nil)
	plugintest.Must(t, execute(owner.String(), "TRUNCATE part"))
	sqldbtest.CheckUnreadable(t, catalog, "filtered", "row-level security may hide rows")
	sqldbtest.CheckUnreadable(t, catalog, "forbidden", "permission denied")
	sqldbtest.CheckUnreadable(t, catalog, "emptied", "emptied or rewritten")
	if rows, err := sqldbtest.CountRows(t, catalog, "plain"); rows != 1 || err != nil {
		t.Errorf("the table after them gave %d rows, %v", rows, err)
	}
	if got, err := plugintest.Read(t.Context(), inputFormat(), location, map[string]string{"table": "filtered"}); err == nil {
		t.Errorf("the filtered table gave %q", got)
	}
	if got, err := plugintest.Read(t.Context(), inputFormat(), location, map[string]string{"query": "TABLE filtered"}); len(got) != 2 || err != nil {
		t.Errorf("a query of it gave %q, %v", got, err)
	}
}

func TestARolesTimeoutsDoNotEndARun(t *testing.T) {
	location := newRole(t, newSchema(t, "CREATE TABLE t AS SELECT 1 AS id"), `GRANT SELECT ON t TO ROLE;
		ALTER USER ROLE SET idle_in_transaction_session_timeout = 300; ALTER USER ROLE SET statement_timeout = 300`)
	catalog := sqldbtest.OpenCatalog(t, inputFormat(), location, nil)
	if _, err := plugintest.Read(t.Context(), inputFormat(), location, map[string]string{"query": "SELECT pg_sleep(0.4)"}); err != nil {
		t.Error(err)
	}
	for range 2 { // with a new session, and with one that has waited
		if rows, err := sqldbtest.CountRows(t, catalog, "t"); rows != 1 || err != nil {
			t.Errorf("got %d rows, %v", rows, err)
		}
		time.Sleep(400 * time.Millisecond)
	}
}
