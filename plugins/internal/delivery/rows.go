package delivery

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/tieout/tieout/sdk"
)

// EachRow makes one pass over a table. A record is valid until visit returns.
func EachRow(ctx context.Context, table sdk.Table, visit func(sdk.Record) error) (err error) {
	reader, err := table.Open(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, reader.Close()) }()
	var batch sdk.Batch
	for ctx.Err() == nil {
		batch.Reset()
		readErr := reader.Read(ctx, &batch)
		if readErr != nil && !errors.Is(readErr, io.EOF) {
			return readErr
		}
		for i := range batch.Rows {
			record := batch.Record(i)
			if record.Len() != len(table.Columns) {
				return fmt.Errorf("a row has %d cells for %d columns", record.Len(), len(table.Columns))
			}
			if err := visit(record); err != nil {
				return err
			}
		}
		if readErr != nil {
			return nil
		}
	}
	return ctx.Err()
}

// InTable says which table an error belongs to.
func InTable(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("table %q: %w", name, err)
}
