package main

import (
	"strings"
	"testing"

	"github.com/tieout/tieout/plugins/internal/plugintest"
	"github.com/tieout/tieout/plugins/internal/sqldb"
	"github.com/tieout/tieout/plugins/internal/sqldb/sqldbtest"
	"github.com/tieout/tieout/sdk"
)

func TestCatalog(t *testing.T) {
	location := newDatabase(t, "").String()
	sqldbtest.TestCatalog(t, inputFormat(), location, func(statements string) error { return execute(location, statements) })
}

func TestADroppedConnection(t *testing.T) {
	sqldbtest.TestDroppedConnection(t, inputFormat(), *newDatabase(t, sqldbtest.CreateLarge("large")), "large")
}

func TestSchema(t *testing.T) {
	location := newDatabase(t, `CREATE TABLE a (code CHAR(5), day DATE, name VARCHAR(40) NOT NULL, amount DECIMAL(9, 2), narrow FLOAT, doc JSON,
			PRIMARY KEY (day, code));
		CREATE TABLE b (code VARCHAR(5) NOT NULL UNIQUE)`)
	catalog := sqldbtest.OpenCatalog(t, inputFormat(), server(t), map[string]string{"schema": location.Path[1:]})
	sqldbtest.CheckSchema(t, catalog, "a", sdk.Schema{Key: []int{1, 0}, Declares: sqldb.TableDeclarations, Fields: []sdk.Field{
		{Kind: sdk.KindText, Declared: "char(5)", Length: 5, Padded: true, NotNull: true},
		{Kind: sdk.KindDate, Declared: "date", NotNull: true},
		{Kind: sdk.KindText, Declared: "varchar(40)", Length: 40, NotNull: true},
		{Kind: sdk.KindDecimal, Declared: "decimal(9,2)", Precision: 9, Scale: 2},
		{Kind: sdk.KindFloat32, Declared: "float"},
		{Kind: sdk.KindJSON, Declared: "json"},
	}})
	sqldbtest.CheckSchema(t, catalog, "b", sdk.Schema{Declares: sqldb.TableDeclarations, Fields: []sdk.Field{
		{Kind: sdk.KindText, Declared: "varchar(5)", Length: 5, NotNull: true},
	}})
}

func TestATableThatCannotBeReadWholeIsAnError(t *testing.T) {
	owner := newDatabase(t, `CREATE TABLE partly AS SELECT 1 AS id, 2 AS salary; CREATE TABLE forbidden AS SELECT 1 AS id;
		CREATE TABLE emptied AS SELECT 1 AS id; CREATE TABLE plain AS SELECT 1 AS id`)
	catalog := sqldbtest.OpenCatalog(t, inputFormat(), newUser(t, owner, `GRANT SELECT (id) ON partly TO NAME;
		GRANT INSERT ON forbidden TO NAME; GRANT SELECT ON emptied TO NAME; GRANT SELECT ON plain TO NAME`), nil)
	plugintest.Must(t, execute(owner.String(), "TRUNCATE emptied"))
	sqldbtest.CheckUnreadable(t, catalog, "partly", "denied")
	sqldbtest.CheckUnreadable(t, catalog, "forbidden", "denied")
	sqldbtest.CheckUnreadable(t, catalog, "emptied", "definition has changed")
	if rows, err := sqldbtest.CountRows(t, catalog, "plain"); rows != 1 || err != nil {
		t.Errorf("the table after them gave %d rows, %v", rows, err)
	}
}

func TestATableOutsideTheSnapshotIsWarnedOf(t *testing.T) {
	catalog := sqldbtest.OpenCatalog(t, inputFormat(), newDatabase(t, "CREATE TABLE old (id INT) ENGINE = MyISAM; CREATE TABLE new (id INT)").String(), nil)
	for table, want := range map[string]bool{"old": true, "new": false} {
		reader, err := catalog.Open(t.Context(), table, &sdk.Source{})
		plugintest.Must(t, err)
		if warnings := reader.(sdk.Warner).Warnings(); strings.Contains(strings.Join(warnings, ""), "no snapshot") != want {
			t.Errorf("table %s gave %q", table, warnings)
		}
		plugintest.Must(t, reader.Close())
	}
}
