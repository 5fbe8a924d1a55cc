package main

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"testing"

	"github.com/ncruces/go-sqlite3"

	"github.com/tieout/tieout/plugins/internal/plugintest"
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/sdktest"
)

func execute(path, statements string) error {
	conn, err := sqlite3.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(conn.Exec(statements), conn.Close())
}

func database(t *testing.T, statements string) []byte {
	path := filepath.Join(t.TempDir(), "made.db")
	plugintest.Must(t, execute(path, statements))
	content, err := os.ReadFile(path)
	plugintest.Must(t, err)
	return content
}

func with(option, value string) sdk.Source {
	return sdk.Source{Options: map[string]string{option: value}}
}

func TestFormat(t *testing.T) {
	types := database(t, `CREATE TABLE types (id INTEGER PRIMARY KEY AUTOINCREMENT, real REAL, amount DECIMAL(9, 2), flag BOOLEAN, day DATE, other);
		INSERT INTO types VALUES (1, 100.0, 1234.5, 1, '2024-02-29', x'00ff'), (2, NULL, NULL, NULL, NULL, NULL),
			(9223372036854775807, 0.1 + 0.2, 7, 0, '', 'Zürich')`)
	two := database(t, `CREATE TABLE "a ""b""" (x); INSERT INTO "a ""b""" VALUES (NULL), (''); CREATE TABLE c (y); CREATE VIEW v AS SELECT 5 AS z`)
	quoted := database(t, `CREATE VIEW v AS SELECT "open" AS z`)
	var many [][]string
	for i := range 20_000 {
		many = append(many, []string{strconv.Itoa(i)})
	}
	const count = `WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 19999) SELECT i FROM n`
	plugintest.Must(t, sdktest.TestFormat(t.Context(), inputFormat(), []sdktest.FormatCase{
		{Name: "types", Input: types, Columns: []string{"id", "real", "amount", "flag", "day", "other"}, Want: [][]string{
			{"1", "100", "1234.50", "true", "2024-02-29", `\x00ff`},
			{"2", "", "", "", "", ""},
			{"9223372036854775807", "0.30000000000000004", "7.00", "false", "", "Zürich"},
		}},
		{
			Name: "awkward name", Input: two, Source: sdk.Source{Options: map[string]string{"table": `A "b"`, "null": "NULL"}},
			Columns: []string{"x"}, Want: [][]string{{"NULL"}, {""}},
		},
		{Name: "view", Input: two, Source: with("table", "v"), Columns: []string{"z"}, Want: [][]string{{"5"}}},
		{Name: "string in double quotes", Input: quoted, Source: with("table", "v"), Columns: []string{"z"}, Want: [][]string{{"open"}}},
		{Name: "query of it", Input: quoted, Source: with("query", `SELECT "z" || '"' AS "a""b" FROM v -- "`), Columns: []string{`a"b`}, Want: [][]string{{`open"`}}},
		{Name: "misspelt name", Input: quoted, Source: with("query", `SELECT "zz" FROM v`), WantErr: "no such column"},
		{Name: "many batches", Input: two, Source: with("query", count+"; -- all"), Columns: []string{"i"}, Want: many},
		{Name: "which table", Input: two, WantErr: `the tables are: "a \"b\"", "c"`},
		{Name: "no such table", Input: two, Source: with("table", "c; DROP TABLE c"), WantErr: "there is no table"},
		{Name: "writing", Input: types, Source: with("query", "DELETE FROM types RETURNING id"), WantErr: "only reads"},
		{Name: "two statements", Input: types, Source: with("query", "SELECT 1; DELETE FROM types"), WantErr: "one statement"},
		{
			Name: "failing midway", Input: types, Source: with("query", "SELECT abs(-9223372036854775806 - id) AS n FROM types"),
			Want: [][]string{{"9223372036854775807"}}, WantErr: "integer overflow",
		},
		{Name: "text", Input: []byte("id,name\n1,a\n2,b\n3,c\n4,d\n"), WantErr: "not a SQLite database"},
		{Name: "cut short", Input: types[:len(types)-4096], WantErr: "malformed"},
		{Name: "cut within a page", Input: types[:len(types)-100], WantErr: "cut short"},
	}...))
}

func TestAWriteAheadDatabaseIsReadWholeAndLeftAlone(t *testing.T) {
	live, copied := filepath.Join(t.TempDir(), "live.db"), filepath.Join(t.TempDir(), "a?b#%20.db")
	check := func(path string) {
		t.Helper()
		before, _ := filepath.Glob(filepath.Join(filepath.Dir(path), "*"))
		rows, err := plugintest.Read(t.Context(), inputFormat(), path, nil)
		after, _ := filepath.Glob(filepath.Join(filepath.Dir(path), "*"))
		if err != nil || !reflect.DeepEqual(rows, [][]string{{"x"}, {"1"}}) || !reflect.DeepEqual(before, after) {
			t.Errorf("got %q and %v, and the files %q became %q", rows, err, before, after)
		}
	}
	conn, err := sqlite3.Open(live)
	plugintest.Must(t, err)
	plugintest.Must(t, conn.Exec("PRAGMA journal_mode = wal; CREATE TABLE t (x); INSERT INTO t VALUES (1)"))
	check(live)
	plugintest.Must(t, errors.Join(copyFile(copied, live), copyFile(copied+"-wal", live+"-wal"), conn.Close()))
	check(copied)
	check(live)
}
