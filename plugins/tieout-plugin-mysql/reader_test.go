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
	database := newDatabase(t, `CREATE TABLE numbers (id INT PRIMARY KEY, flag TINYINT(1), one BIT(1), many BIT(10), big BIGINT UNSIGNED,
			padded INT(5) ZEROFILL, filled DECIMAL(6, 2) ZEROFILL, amount DECIMAL(30, 4), narrow FLOAT, wide DOUBLE, born YEAR, hidden INT INVISIBLE DEFAULT 4);
		INSERT INTO numbers VALUES (2, 7, 0, 0, 0, 0, 0, -0.25, 0.1, 1e21, 1901),
			(1, 1, 1, 513, 18446744073709551615, 42, 10.5, 12345678901234567890.5, 1.2345678, 1e-7, 2024);
		CREATE TABLE others (day DATE, wall DATETIME(6), instant TIMESTAMP(3) NULL, span TIME(3), old CHAR(9) CHARACTER SET latin1,
			body TEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, size ENUM('s', 'm'), raw BLOB);
		INSERT INTO others VALUES ('2024-02-29', '2024-01-02 00:00:00', '2024-07-01 22:00:00.25', '-100:00:00.5', 'café', '日本 😀', 'm', x'00ff'),
			('0000-00-00', '2024-01-02 03:04:50.12', 0, '00:00:00', NULL, '', NULL, '');
		CREATE TABLE `+"`My ``Table``?` AS SELECT 5 AS `a b`")
	location := database.String()
	with := func(option, value string) sdk.Source {
		return sdk.Source{Location: location, Options: map[string]string{option: value}}
	}
	plugintest.Must(t, sdktest.TestFormat(t.Context(), inputFormat(), []sdktest.FormatCase{
		{
			Name: "numbers, in key order", Source: with("table", "NUMBERS"),
			Columns: []string{"id", "flag", "one", "many", "big", "padded", "filled", "amount", "narrow", "wide", "born", "hidden"},
			Want: [][]string{
				{"1", "1", "1", "513", "18446744073709551615", "42", "10.50", "12345678901234567890.5000", "1.2345678", "1e-07", "2024", "4"},
				{"2", "7", "0", "0", "0", "0", "0.00", "-0.2500", "0.1", "1e+21", "1901", "4"},
			},
		},
		{
			Name: "times, text and bytes", Source: with("table", database.Path[1:]+".others"),
			Columns: []string{"day", "wall", "instant", "span", "old", "body", "size", "raw"},
			Want: [][]string{
				{"2024-02-29", "2024-01-02 00:00:00", "2024-07-01 22:00:00.25+00", "-100:00:00.5", "café", "日本 😀", "m", `\x00ff`},
				{"0000-00-00", "2024-01-02 03:04:50.12", "0000-00-00 00:00:00", "00:00:00", "", "", "", `\x`},
			},
		},
		{Name: "awkward name", Source: with("table", "My `Table`?"), Columns: []string{"a b"}, Want: [][]string{{"5"}}},
		{
			Name: "query", Source: with("query", "WITH t AS (SELECT 1 AS a) SELECT a, 'x' AS b, a FROM t ORDER BY a LIMIT 5 -- all\n;"),
			Columns: []string{"a", "b", "a"}, Want: [][]string{{"1", "x", "1"}},
		},
		{
			Name: "failing midway", Source: with("query", "SELECT 9223372036854775806 + id AS n FROM numbers ORDER BY id"),
			Want: [][]string{{"9223372036854775807"}}, WantErr: "out of range",
		},
	}...))
	for _, c := range []struct{ option, value, want string }{
		{"table", "", "choose what to read"},
		{"table", "missing", `there is no table "missing"`},
		{"query", "SELECT nothing FROM numbers", "Unknown column"},
		{"query", "SELECT 1; DROP TABLE numbers", "syntax"},
		{"query", "DELETE FROM numbers", "READ ONLY"},
		{"query", "DROP TABLE numbers", sqldb.ErrNotSelect.Error()},
		{"query", "SET @a = 1", sqldb.ErrNotSelect.Error()},
		{"query", "SELECT 1 INTO @a", sqldb.ErrNotSelect.Error()},
	} {
		_, err := plugintest.Read(t.Context(), inputFormat(), location, map[string]string{c.option: c.value})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s gave %v, want %q", c.value, err, c.want)
		}
	}
}
