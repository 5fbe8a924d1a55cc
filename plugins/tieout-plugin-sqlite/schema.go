package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"github.com/tieout/tieout/plugins/internal/sqldb"
	"github.com/tieout/tieout/sdk"
)

// parseType reads a column's declaration, which SQLite keeps as written and does not enforce.
func parseType(declaration string) sdk.Field {
	const maxScale = 1000
	name, arguments, _ := strings.Cut(strings.ToUpper(strings.Join(strings.Fields(declaration), "")), "(")
	var size, scale int
	_, _ = fmt.Sscanf(arguments, "%d,%d", &size, &scale) // either may be missing
	field := sdk.Field{Kind: kindOf(name), Declared: declaration}
	switch field.Kind {
	case sdk.KindDecimal:
		field.Precision, field.Scale = max(0, size), max(0, min(scale, maxScale))
	case sdk.KindText:
		field.Length = max(0, size)
		field.Padded = size > 0 && strings.Contains(name, "CHAR") && !strings.Contains(name, "VAR")
	}
	return field
}

// kindOf knows other databases' names, and then follows SQLite's rules of affinity.
func kindOf(name string) sdk.Kind {
	switch name {
	case "BOOLEAN", "BOOL":
		return sdk.KindBoolean
	case "DECIMAL", "DEC", "NUMERIC", "NUMBER", "MONEY":
		return sdk.KindDecimal
	case "DATE":
		return sdk.KindDate
	case "JSON", "JSONB":
		return sdk.KindJSON
	case "INTERVAL", "POINT":
		return sdk.KindUnknown
	}
	has := func(part string) bool { return strings.Contains(name, part) }
	switch {
	case has("DATETIME"), has("TIMESTAMP"):
		return sdk.KindTimestamp
	case strings.HasPrefix(name, "TIME"):
		return sdk.KindTime
	case has("INT"):
		return sdk.KindInteger
	case has("CHAR"), has("CLOB"), has("TEXT"):
		return sdk.KindText
	case has("BLOB"), has("BINARY"):
		return sdk.KindBinary
	case has("REAL"), has("FLOA"), has("DOUB"):
		return sdk.KindFloat64
	}
	return sdk.KindUnknown
}

// A primary key with no index of its own is the row's id, the one key that cannot be null unasked.
const constraintsQuery = `SELECT pk, "notnull" OR pk AND NOT EXISTS (SELECT 1 FROM pragma_index_list(?1) WHERE origin = 'pk')
	FROM pragma_table_xinfo(?1) ORDER BY cid`

// addConstraints completes the schema of all the columns of a base table.
func addConstraints(conn *sqlite3.Conn, table string, schema *sdk.Schema) error {
	stmt, _, err := conn.Prepare(constraintsQuery)
	if err != nil {
		return err
	}
	err = stmt.BindText(1, table)
	key := map[int]int{}
	for i := 0; i < len(schema.Fields) && stmt.Step(); i++ {
		if place := stmt.ColumnInt(0); place > 0 {
			key[place] = i
		}
		schema.Fields[i].NotNull = stmt.ColumnBool(1)
	}
	schema.Key, schema.Declares = sqldb.KeyColumns(key), sqldb.TableDeclarations
	return errors.Join(err, stmt.Err(), stmt.Close())
}
