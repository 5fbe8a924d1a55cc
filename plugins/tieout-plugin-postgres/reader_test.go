package main

import (
	"strings"
	"testing"

	"github.com/tieout/tieout/plugins/internal/plugintest"
	"github.com/tieout/tieout/plugins/internal/sqldb"
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/sdktest"
)

func TestFormat(t *testing.T) {
	location := newSchema(t, `CREATE DOMAIN truth AS boolean;
		CREATE TABLE types (id int PRIMARY KEY, flag truth, single real, double float8, amount numeric(30, 2), code char(4),
			bytes bytea, day date, local timestamp, zoned timestamptz);
		INSERT INTO types VALUES
			(3, false, '-Infinity', 1e15, 'NaN', 'é', '', '0001-01-01 BC', 'infinity', '2024-01-02 00:00:00.25+00'),
			(1, true, 0.1, 0.30000000000000004, 1234567890123456789012.5, 'abcd', '\x00ff', '2024-02-29', '2024-01-02', '2024-01-02 12:00+09');
		INSERT INTO types (id) VALUES (2);
		CREATE TABLE "My ""Table""" AS SELECT 5 AS "a b"; CREATE SEQUENCE counter`).String()
	with := func(option, value string) sdk.Source {
		return sdk.Source{Location: location, Options: map[string]string{option: value}}
	}
	plugintest.Must(t, sdktest.TestFormat(t.Context(), inputFormat(), []sdktest.FormatCase{
		{
			Name: "types, in key order", Source: with("table", "TYPES"),
			Columns: []string{"id", "flag", "single", "double", "amount", "code", "bytes", "day", "local", "zoned"},
			Want: [][]string{
				{"1", "true", "0.1", "0.30000000000000004", "1234567890123456789012.50", "abcd", `\x00ff`, "2024-02-29", "2024-01-02 00:00:00", "2024-01-02 03:00:00+00"},
				{"2", "", "", "", "", "", "", "", "", ""},
				{"3", "false", "-inf", "1000000000000000", "nan", "é   ", `\x`, "0000-01-01", "infinity", "2024-01-02 00:00:00.25+00"},
			},
		},
		{
			Name: "money and times", Columns: []string{"debt", "east", "west", "early", "never", "vast"},
			Source: with("query", `SELECT (-1234.5)::money AS debt, '02:00:00.5+09'::timetz AS east, '22:00-03:30'::timetz AS west,
				'1969-12-31 23:59:59.25'::timestamp AS early, '-infinity'::date AS never, '-Infinity'::numeric AS vast`),
			Want: [][]string{{"-1234.50", "17:00:00.5+00", "01:30:00+00", "1969-12-31 23:59:59.25", "-infinity", "-inf"}},
		},
		{Name: "awkward name", Source: with("table", `My "Table"`), Columns: []string{"a b"}, Want: [][]string{{"5"}}},
		{Name: "query", Source: with("query", "SELECT 1 AS a, 'x' AS b;"), Columns: []string{"a", "b"}, Want: [][]string{{"1", "x"}}},
		{
			Name: "failing midway", Source: with("query", "SELECT 1 / (2 - i) FROM generate_series(1, 3) i"),
			Want: [][]string{{"1"}}, WantErr: "division by zero",
		},
	}...))
	for want, source := range map[string]sdk.Source{
		"choose what to read":         {Location: location},
		`there is no table "missing"`: with("table", "missing"),
		"DELETE in a read-only":       with("query", "DELETE FROM types RETURNING id"),
		"nextval() in a read-only":    with("query", "SELECT nextval('counter')"),
		"cannot insert multiple":      with("query", "COMMIT; DROP TABLE types"),
		sqldb.ErrNotSelect.Error():    with("query", "DROP TABLE types"),
	} {
		if _, err := plugintest.Read(t.Context(), inputFormat(), location, source.Options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gave %v, want %q", source.Options, err, want)
		}
	}
}
