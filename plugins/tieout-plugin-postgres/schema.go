package main

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/tieout/tieout/plugins/internal/sqldb"
	"github.com/tieout/tieout/sdk"
)

const moneyOID = 790

const (
	// The server's locale decides how many of money's digits are a fraction.
	typesQuery = `SELECT pg_catalog.format_type(f.type, f.modifier), (SELECT typcategory IN ('S', 'E') FROM pg_catalog.pg_type WHERE oid = f.type),
			pg_catalog.scale(0::pg_catalog.money::numeric)
		FROM ROWS FROM (pg_catalog.unnest($1::oid[]), pg_catalog.unnest($2::int[])) WITH ORDINALITY f (type, modifier, place) ORDER BY f.place`

	constraintsQuery = `SELECT a.attnotnull OR (SELECT typnotnull FROM pg_catalog.pg_type WHERE oid = a.atttypid),
			(SELECT pg_catalog.array_position(conkey, a.attnum) FROM pg_catalog.pg_constraint WHERE conrelid = c.oid AND contype = 'p')
		FROM pg_catalog.pg_class c JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid
		WHERE c.oid = $1::pg_catalog.regclass AND c.relkind IN ('r', 'p') AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attnum`
)

// describeColumns declares a result's types. The server has already put a domain's base type in its place.
func describeColumns(ctx context.Context, conn *pgconn.PgConn, columns []pgconn.FieldDescription) (sdk.Schema, error) {
	var types, modifiers []string
	for _, column := range columns {
		types, modifiers = append(types, fmt.Sprint(column.DataTypeOID)), append(modifiers, fmt.Sprint(column.TypeModifier))
	}
	rows, err := queryText(ctx, conn, typesQuery, "{"+strings.Join(types, ",")+"}", "{"+strings.Join(modifiers, ",")+"}")
	schema := sdk.Schema{Declares: sqldb.ResultDeclarations}
	for i, row := range rows {
		field := sdk.Field{Kind: kindOf(columns[i].DataTypeOID), Declared: row[0]}
		if row[1] == "t" {
			field.Kind = sdk.KindText
		}
		const header = 4 // which every modifier counts
		switch oid, size := columns[i].DataTypeOID, int(columns[i].TypeModifier)-header; {
		case oid == moneyOID:
			field.Precision = 19
			field.Scale, _ = strconv.Atoi(row[2])
		case oid == pgtype.BPCharOID, oid == pgtype.VarcharOID:
			field.Length, field.Padded = max(size, 0), oid == pgtype.BPCharOID
		case oid == pgtype.NumericOID && size >= 0:
			field.Precision, field.Scale = size>>16, max(0, (size&0x7ff^0x400)-0x400) // 11 bits with a sign
		}
		schema.Fields = append(schema.Fields, field)
	}
	return schema, err
}

// addConstraints completes the schema of all the columns of a base table, and leaves a view's alone.
func addConstraints(ctx context.Context, conn *pgconn.PgConn, identifier string, schema *sdk.Schema) error {
	rows, err := queryText(ctx, conn, constraintsQuery, identifier)
	if err != nil || len(rows) == 0 {
		return err
	}
	if len(rows) != len(schema.Fields) {
		return fmt.Errorf("table %s was altered after the snapshot was taken; run again", identifier)
	}
	key := map[int]int{}
	for i, row := range rows {
		schema.Fields[i].NotNull = row[0] == "t"
		if place, err := strconv.Atoi(row[1]); err == nil {
			key[place] = i
		}
	}
	schema.Key, schema.Declares = sqldb.KeyColumns(key), sqldb.TableDeclarations
	return nil
}

func kindOf(oid uint32) sdk.Kind {
	switch oid {
	case pgtype.Int2OID, pgtype.Int4OID, pgtype.Int8OID:
		return sdk.KindInteger
	case pgtype.NumericOID, moneyOID:
		return sdk.KindDecimal
	case pgtype.Float4OID:
		return sdk.KindFloat32
	case pgtype.Float8OID:
		return sdk.KindFloat64
	case pgtype.BoolOID:
		return sdk.KindBoolean
	case pgtype.DateOID:
		return sdk.KindDate
	case pgtype.TimeOID, pgtype.TimetzOID:
		return sdk.KindTime
	case pgtype.TimestampOID, pgtype.TimestamptzOID:
		return sdk.KindTimestamp
	case pgtype.JSONOID, pgtype.JSONBOID:
		return sdk.KindJSON
	case pgtype.ByteaOID:
		return sdk.KindBinary
	}
	return sdk.KindUnknown
}
