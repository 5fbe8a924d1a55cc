package main

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"github.com/tieout/tieout/plugins/internal/delivery"
	"github.com/tieout/tieout/plugins/internal/sqldb"
	"github.com/tieout/tieout/sdk"
)

// statementBytes is about how much one INSERT holds, well within any server's max_allowed_packet.
const statementBytes = 256 << 10

func writeTable(ctx context.Context, s *session, identifier string, table sdk.Table) error {
	shapes, err := delivery.Survey(ctx, table, sdk.Text, sdk.Decimal, sdk.Float)
	if err != nil {
		return err
	}
	definitions := sqldb.Definitions(identifiers(delivery.ColumnNames(table)), func(i int) string { return sqlType(table.Columns[i].Type, shapes[i]) })
	if err := s.execute(ctx, "CREATE TABLE "+identifier+definitions+" CHARACTER SET utf8mb4 COLLATE utf8mb4_bin"); err != nil {
		return err
	}
	row := "(?" + strings.Repeat(",?", len(table.Columns)-1) + ")"
	var values []any
	size := 0
	flush := func() error {
		if len(values) == 0 {
			return nil
		}
		_, err := s.ExecContext(ctx, "INSERT INTO "+identifier+" VALUES "+row+strings.Repeat(","+row, len(values)/len(table.Columns)-1), values...)
		values, size = values[:0], 0
		return explain(err)
	}
	err = delivery.EachRow(ctx, table, func(record sdk.Record) error {
		for i, column := range table.Columns {
			const perValue = 8 // which also keeps a statement below 65,536 parameters
			values, size = append(values, value(record.Field(i), column.Type, shapes[i])), size+perValue+len(record.Field(i))
		}
		if size < statementBytes {
			return nil
		}
		return flush()
	})
	if err != nil {
		return err
	}
	return flush()
}

// sqlType is text for numbers that no numeric column would hold.
func sqlType(kind sdk.Type, shape delivery.Shape) string {
	const maxPrecision, maxScale = 65, 30
	switch {
	case kind == sdk.Integer:
		return "BIGINT"
	case kind == sdk.Decimal && shape.Whole+shape.Scale <= maxPrecision && shape.Scale <= maxScale:
		return fmt.Sprintf("DECIMAL(%d, %d)", maxPrecision, shape.Scale)
	case kind == sdk.Float && !shape.Wide && !shape.NaN && !shape.Infinite:
		return "DOUBLE"
	case shape.Binary:
		return "LONGBLOB"
	}
	return "LONGTEXT"
}

func value(cell []byte, kind sdk.Type, shape delivery.Shape) any {
	switch {
	case len(cell) == 0 && kind != sdk.Text:
		return nil
	case shape.Binary && len(cell) > 0:
		return bytes.Clone(cell)
	}
	return string(cell)
}
