package main

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout/tieout/plugins/internal/sqldb"
	"github.com/tieout/tieout/sdk"
)

// A table is what information_schema says of a table or view.
type table struct {
	base bool
	// unversioned names an engine that keeps no snapshots, such as MyISAM.
	unversioned string
	columns     []string
	schema      sdk.Schema
}

const (
	tablesQuery = `SELECT t.table_name, t.table_type, IF(e.transactions = 'NO', t.engine, '') FROM information_schema.tables t
		LEFT JOIN information_schema.engines e ON e.engine = t.engine WHERE t.table_schema = ? AND t.table_type <> 'SEQUENCE'`
	// The column that is left out is the key that MySQL may add by itself.
	columnsQuery = `SELECT table_name, column_name, data_type, column_type, is_nullable, character_maximum_length, numeric_precision, numeric_scale
		FROM information_schema.columns WHERE NOT (column_name = 'my_row_id' AND extra LIKE '%INVISIBLE%') AND table_schema = ?`
	// The column_key of a column will not do: it also marks a unique index where there is no key.
	keysQuery = `SELECT table_name, column_name FROM information_schema.statistics WHERE index_name = 'PRIMARY' AND table_schema = ?`
	// To MariaDB, JSON is text with a check.
	checksQuery = `SELECT table_name, check_clause FROM information_schema.check_constraints WHERE constraint_schema = ?`
)

// listTables returns the tables and views that the user has any privilege on, without their columns.
func listTables(ctx context.Context, s *session, database string) (map[string]*table, error) {
	rows, err := s.queryText(ctx, tablesQuery, database)
	tables := map[string]*table{}
	for _, row := range rows {
		t := &table{base: row[1] == "BASE TABLE" || row[1] == "SYSTEM VERSIONED", unversioned: row[2]}
		if t.schema.Declares = sqldb.ResultDeclarations; t.base {
			t.schema.Declares = sqldb.TableDeclarations
		}
		tables[row[0]] = t
	}
	return tables, err
}

// describeTables fills in one of the tables, or all if only is empty.
func describeTables(ctx context.Context, s *session, database, only string, tables map[string]*table) error {
	each := func(query, order string, visit func(t *table, row []string)) error {
		arguments := []any{database}
		if only != "" {
			query, arguments = query+" AND table_name = ?", append(arguments, only)
		}
		rows, err := s.queryText(ctx, query+order, arguments...)
		for _, row := range rows {
			if t := tables[row[0]]; t != nil {
				visit(t, row[1:])
			}
		}
		return err
	}
	err := errors.Join(each(columnsQuery, " ORDER BY ordinal_position", (*table).addColumn), each(keysQuery, " ORDER BY seq_in_index", (*table).addKey))
	if err != nil {
		return err
	}
	const unknownColumn, unknownTable = 1054, 1109 // as MySQL answers
	if err := each(checksQuery, "", (*table).addCheck); !hasCode(err, unknownColumn, unknownTable) {
		return err
	}
	return nil
}

func (t *table) addColumn(row []string) {
	number := func(text string) int {
		n, _ := strconv.Atoi(text) // a null is 0
		return n
	}
	field := sdk.Field{Kind: kindOf(row[1]), Declared: row[2], NotNull: row[3] == "NO" && t.base}
	switch row[1] {
	case "char", "varchar":
		field.Length, field.Padded = number(row[4]), row[1] == "char"
	case "decimal":
		field.Precision, field.Scale = number(row[5]), number(row[6])
	}
	t.columns, t.schema.Fields = append(t.columns, row[0]), append(t.schema.Fields, field)
}

func (t *table) addKey(row []string) {
	if i := slices.Index(t.columns, row[0]); i >= 0 {
		t.schema.Key = append(t.schema.Key, i)
	}
}

func (t *table) addCheck(row []string) {
	for i, name := range t.columns {
		if field := &t.schema.Fields[i]; field.Declared == "longtext" && row[0] == "json_valid("+quote(name)+")" {
			field.Kind, field.Declared = sdk.KindJSON, "json"
		}
	}
}

// describeResult is what the protocol says of a query's columns.
func describeResult(types []*sql.ColumnType) sqldb.Result {
	names, schema := make([]string, len(types)), sdk.Schema{Declares: sdk.DeclaresNulls | sdk.DeclaresScale}
	for i, column := range types {
		field := sdk.Field{Kind: kindOf(typeName(column)), Declared: typeName(column), Padded: typeName(column) == "char"}
		if precision, scale, _ := column.DecimalSize(); field.Kind == sdk.KindDecimal {
			field.Precision, field.Scale = int(precision), int(scale)
		}
		names[i], schema.Fields = column.Name(), append(schema.Fields, field)
	}
	return sqldb.NewResult(names, schema)
}

// typeName is in the words of information_schema.
func typeName(column *sql.ColumnType) string {
	return strings.TrimPrefix(strings.ToLower(column.DatabaseTypeName()), "unsigned ")
}

func kindOf(typeName string) sdk.Kind {
	switch typeName {
	case "tinyint", "smallint", "mediumint", "int", "bigint", "year", "bit":
		return sdk.KindInteger
	case "decimal":
		return sdk.KindDecimal
	case "float":
		return sdk.KindFloat32
	case "double":
		return sdk.KindFloat64
	case "date":
		return sdk.KindDate
	case "time":
		return sdk.KindTime
	case "datetime", "timestamp":
		return sdk.KindTimestamp
	case "json":
		return sdk.KindJSON
	case "char", "varchar", "tinytext", "text", "mediumtext", "longtext", "enum", "set":
		return sdk.KindText
	case "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob", "geometry", "vector":
		return sdk.KindBinary
	}
	return sdk.KindUnknown
}
