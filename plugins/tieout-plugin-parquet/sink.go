package main

import (
	"context"
	"fmt"
	"io"
	"math/big"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/tieout/tieout/plugins/internal/delivery"
	"github.com/tieout/tieout/plugins/internal/stage"
	"github.com/tieout/tieout/sdk"
)

const (
	// The widest DECIMAL that most engines read.
	decimalDigits, decimalBytes = 38, 16
	// The writer holds a row group in memory.
	rowGroupBytes = 8 << 20
)

func outputSink() sdk.Sink {
	return sdk.Sink{
		Name:    "parquet",
		Help:    "folder with a Parquet file for each table",
		Options: delivery.Options(sdk.Option{Name: "path", Path: true, Help: "folder to write in"}, "existing files"),
		Deliver: deliver,
	}
}

func deliver(ctx context.Context, d *sdk.Delivery) error {
	settings, err := delivery.NewSettings(d, "path")
	if err != nil {
		return err
	}
	namer := delivery.Namer{MaxBytes: 200, Forbidden: `/\:*?"<>|`}
	files := namer.Names(settings.TableNames)
	for i := range files {
		files[i] += ".parquet"
	}
	return stage.Files(ctx, settings.Destination, files, settings.Replace, func(i int, draft string) error {
		return stage.Create(draft, func(file *os.File) error {
			return delivery.InTable(d.Tables[i].Name, writeTable(ctx, file, d.Tables[i]))
		})
	})
}

func writeTable(ctx context.Context, out io.Writer, table sdk.Table) error {
	shapes, err := delivery.Survey(ctx, table, sdk.Text, sdk.Decimal, sdk.Float)
	if err != nil {
		return err
	}
	schema, converters := newSchema(table, shapes)
	options := []parquet.WriterOption{schema, parquet.Compression(&parquet.Snappy), parquet.DataPageVersion(1)}
	for _, field := range schema.Fields() {
		// The writer would keep each page's least and greatest text, however long, until the end.
		if field.Type().Kind() == parquet.ByteArray {
			options = append(options, parquet.SkipPageBounds(field.Name()), parquet.SkipPageStatistics(field.Name()))
		}
	}
	writer := parquet.NewWriter(out, options...)
	rows, buffered := []parquet.Row{make(parquet.Row, len(converters))}, 0
	err = delivery.EachRow(ctx, table, func(record sdk.Record) error {
		for i, convert := range converters {
			cell := record.Field(i)
			buffered += len(cell) + 8
			if len(cell) == 0 && table.Columns[i].Type != sdk.Text {
				rows[0][i] = parquet.NullValue().Level(0, 0, i)
				continue
			}
			value, err := convert(cell)
			if err != nil {
				return fmt.Errorf("column %q: %w", table.Columns[i].Name, err)
			}
			rows[0][i] = value.Level(0, 1, i)
		}
		if _, err := writer.WriteRows(rows); err != nil || buffered < rowGroupBytes {
			return err
		}
		buffered = 0
		return writer.Flush()
	})
	if err != nil {
		return err
	}
	return writer.Close()
}

// orderedGroup keeps the order of its fields, which parquet.Group sorts by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

type converter func(cell []byte) (parquet.Value, error)

func newSchema(table sdk.Table, shapes []delivery.Shape) (*parquet.Schema, []converter) {
	root := orderedGroup{Group: parquet.Group{}}
	var converters []converter
	for i, name := range new(delivery.Namer).Names(delivery.ColumnNames(table)) {
		node, convert := columnType(table.Columns[i].Type, shapes[i])
		root.Group[name] = parquet.Optional(node)
		root.fields = append(root.fields, parquet.Group{name: root.Group[name]}.Fields()...)
		converters = append(converters, convert)
	}
	return parquet.NewSchema("schema", root), converters
}

// columnType chooses a type that holds every cell.
func columnType(kind sdk.Type, shape delivery.Shape) (parquet.Node, converter) {
	switch {
	case kind == sdk.Integer:
		return parquet.Int(64), func(cell []byte) (parquet.Value, error) {
			n, err := strconv.ParseInt(string(cell), 10, 64)
			return parquet.Int64Value(n), err
		}
	case kind == sdk.Decimal && shape.Whole+shape.Scale <= decimalDigits:
		node := parquet.Decimal(shape.Scale, decimalDigits, parquet.FixedLenByteArrayType(decimalBytes))
		return node, func(cell []byte) (parquet.Value, error) { return decimalValue(cell, shape.Scale) }
	case kind == sdk.Float && !shape.Wide:
		return parquet.Leaf(parquet.DoubleType), func(cell []byte) (parquet.Value, error) {
			x, _ := delivery.Double(cell)
			return parquet.DoubleValue(x), nil
		}
	}
	node := parquet.String()
	if shape.Binary {
		node = parquet.Leaf(parquet.ByteArrayType)
	}
	return parquet.Encoded(node, &parquet.Plain), func(cell []byte) (parquet.Value, error) {
		return parquet.ByteArrayValue(cell), nil
	}
}

func decimalValue(cell []byte, scale int) (parquet.Value, error) {
	whole, fraction := delivery.SplitDecimal(cell)
	n, ok := new(big.Int).SetString(string(slices.Concat(whole, fraction))+strings.Repeat("0", scale-len(fraction)), 10)
	if !ok {
		return parquet.Value{}, fmt.Errorf("%q is not a decimal", cell)
	}
	if cell[0] == '-' && n.Sign() != 0 {
		n.Sub(new(big.Int).Lsh(big.NewInt(1), 8*decimalBytes), n)
	}
	return parquet.FixedLenByteArrayValue(n.FillBytes(make([]byte, decimalBytes))), nil
}
