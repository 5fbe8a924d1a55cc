package wire

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/internal/wire/pb"
)

// A description is what a reader says of its source before any row.
type description struct {
	columns []string
	schema  *sdk.Schema
	types   []sdk.VectorType
	version string
}

func (d *description) Columns() []string             { return d.columns }
func (d *description) Schema() *sdk.Schema           { return d.schema }
func (d *description) VectorTypes() []sdk.VectorType { return d.types }
func (d *description) Version() string               { return d.version }

func encodeDescription(reader sdk.Reader, details bool) *pb.Opened {
	columns := reader.Columns()
	opened := &pb.Opened{Named: columns != nil, Columns: each(columns, encodeText)}
	if describer, ok := reader.(sdk.Describer); ok && details {
		opened.Schema = encodeSchema(describer.Schema())
	}
	if vectorizer, ok := reader.(sdk.Vectorizer); ok && details {
		opened.VectorTypes = each(vectorizer.VectorTypes(), encodeVectorType)
	}
	if selector, ok := reader.(sdk.Selector); ok && details {
		opened.Version = []byte(selector.Version())
	}
	return opened
}

func decodeDescription(opened *pb.Opened) (description, error) {
	d := description{schema: decodeSchema(opened.Schema), types: each(opened.VectorTypes, decodeVectorType), version: string(opened.Version)}
	if opened.Named {
		d.columns = append([]string{}, each(opened.Columns, decodeText)...)
	}
	if s := d.schema; s != nil {
		if len(s.Fields) > 0 && len(s.Fields) != len(d.columns) {
			return d, fmt.Errorf("the schema has %d fields for %d columns", len(s.Fields), len(d.columns))
		}
		if len(s.Key) > 0 && slices.Max(s.Key) >= len(d.columns) {
			return d, errors.New("the key is not among the columns")
		}
	}
	if len(d.types) > 0 && len(d.types) != len(d.columns) {
		return d, fmt.Errorf("there are %d vector types for %d columns", len(d.types), len(d.columns))
	}
	for i, t := range d.types {
		unscaled := t.Kind == sdk.KindText || t.Kind == sdk.KindFloat64 || t.Kind == sdk.KindDate
		if (!unscaled || t.Scale != 0) && (t.Kind != sdk.KindDecimal || t.Scale > sdk.MaxVectorScale) {
			return d, fmt.Errorf("no vector has the type of column %q", d.columns[i])
		}
	}
	return d, nil
}
