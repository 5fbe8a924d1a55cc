package main

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/ext/fts5"

	"github.com/tieout/tieout/plugins/internal/plugintest"
	"github.com/tieout/tieout/plugins/internal/sqldb"
	"github.com/tieout/tieout/plugins/internal/sqldb/sqldbtest"
	"github.com/tieout/tieout/sdk"
)

// application returns a new database and a connection to it that stays open.
func application(t *testing.T, statements string) (string, *sqlite3.Conn) {
	path := filepath.Join(t.TempDir(), "app.db")
	conn, err := sqlite3.Open(path)
	plugintest.Must(t, err)
	t.Cleanup(func() { plugintest.Must(t, conn.Close()) })
	plugintest.Must(t, errors.Join(fts5.Register(conn), conn.Exec(statements)))
	return path, conn
}

func TestSchema(t *testing.T) {
	path, _ := application(t, `CREATE TABLE a (code CHAR (5), n BIGINT NOT NULL, name varchar(40), amount DECIMAL(9, 2), at DATETIME,
			twice REAL AS (2 * n), other, PRIMARY KEY (n, code));
		CREATE TABLE b (id INTEGER PRIMARY KEY)`)
	catalog := sqldbtest.OpenCatalog(t, inputFormat(), path, nil)
	sqldbtest.CheckSchema(t, catalog, "a", sdk.Schema{Key: []int{1, 0}, Declares: sqldb.TableDeclarations, Fields: []sdk.Field{
		{Kind: sdk.KindText, Declared: "CHAR (5)", Length: 5, Padded: true},
		{Kind: sdk.KindInteger, Declared: "BIGINT", NotNull: true},
		{Kind: sdk.KindText, Declared: "varchar(40)", Length: 40},
		{Kind: sdk.KindDecimal, Declared: "DECIMAL(9, 2)", Precision: 9, Scale: 2},
		{Kind: sdk.KindTimestamp, Declared: "DATETIME"},
		{Kind: sdk.KindFloat64, Declared: "REAL"},
		{},
	}})
	sqldbtest.CheckSchema(t, catalog, "b", sdk.Schema{Key: []int{0}, Declares: sqldb.TableDeclarations, Fields: []sdk.Field{
		{Kind: sdk.KindInteger, Declared: "INTEGER", NotNull: true},
	}})
}

func TestCatalogIsOneSnapshotOfALiveDatabase(t *testing.T) {
	path, conn := application(t, "PRAGMA journal_mode = wal; CREATE TABLE counted (id INTEGER PRIMARY KEY AUTOINCREMENT); DROP TABLE counted")
	sqldbtest.TestCatalog(t, inputFormat(), path, conn.Exec)
}

func TestAnIndexIsNoTableButCanBeRead(t *testing.T) {
	path, _ := application(t, `CREATE TABLE search_log (x); INSERT INTO search_log VALUES (1);
		CREATE VIRTUAL TABLE "Search" USING FTS5(item); INSERT INTO search VALUES ('bolt')`)
	if got := sqldbtest.OpenCatalog(t, inputFormat(), path, nil).Tables(); !reflect.DeepEqual(got, []string{"search_log"}) {
		t.Errorf("the tables are %q", got)
	}
	for name, want := range map[string][][]string{"": {{"x"}, {"1"}}, "search": {{"item"}, {"bolt"}}} {
		if got, err := plugintest.Read(t.Context(), inputFormat(), path, map[string]string{"table": name}); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("table %q gave %q, %v", name, got, err)
		}
	}
}

func TestAChangeThatNoLockHoldsOffIsAnError(t *testing.T) {
	for mode, change := range map[string]func(path string) error{
		"wal":    func(path string) error { return execute(path, "INSERT INTO t VALUES (zeroblob(9000))") },
		"delete": func(path string) error { return os.Truncate(path, 1<<20) },
	} {
		path := filepath.Join(t.TempDir(), "closed.db")
		plugintest.Must(t, execute(path, "PRAGMA journal_mode = "+mode+"; CREATE TABLE t (x); INSERT INTO t VALUES (1)"))
		reader, err := open(t.Context(), &sdk.Source{Location: path})
		plugintest.Must(t, errors.Join(err, change(path)))
		if err := reader.Read(t.Context(), new(sdk.Batch)); !errors.Is(err, errChanged) || errors.Is(err, io.EOF) {
			t.Errorf("in mode %s, got %v", mode, err)
		}
		plugintest.Must(t, reader.Close())
	}
}
