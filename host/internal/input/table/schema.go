package table

import (
	"slices"

	"github.com/tieout/tieout/sdk"
)

// A schema is what is known of an input beside its names. It survives encoding/gob.
type schema struct {
	Declared sdk.Schema
	// Width counts the source's own columns.
	Width int
	// Derived has the columns that steps add or replace, by position.
	Derived map[int]sdk.Field
	Filters bool
	// HeaderRecords counts the records before the first row, and HeaderLine the lines.
	HeaderRecords, HeaderLine int64
}

func (in *Input) readSchema() {
	if in.Columns = in.reader.Columns(); in.Header && in.Columns != nil {
		in.schema.HeaderRecords = 1
	}
	if in.splitter != nil && in.Header {
		offset, lines := in.splitter.FirstRecord()
		if in.schema.HeaderLine = max(lines, 1); offset == 0 {
			in.schema.HeaderRecords = 0 // the names are in the records themselves
		}
	}
	if describer, ok := in.reader.(sdk.Describer); ok && describer.Schema() != nil {
		in.schema.Declared = *describer.Schema()
	}
}

// Field returns a column's derived type or else its declared one, and is zero if it has neither.
// Only derived numbers, dates and timestamps have a type.
func (in *Input) Field(column int) sdk.Field {
	field, derived := in.schema.Derived[column]
	if declared := in.schema.Declared.Fields; !derived && column < len(declared) {
		return declared[column]
	}
	return field
}

// Derived reports whether a step computes a column.
func (in *Input) Derived(column int) bool {
	_, derived := in.schema.Derived[column]
	return derived
}

// Typed reports whether a column holds numbers or times in the one spelling of their type, to
// which no side's notation or layout applies.
func (in *Input) Typed(column int) bool {
	kind := in.Field(column).Kind
	return slices.Contains([]sdk.Kind{
		sdk.KindInteger, sdk.KindDecimal, sdk.KindFloat32, sdk.KindFloat64, sdk.KindDate, sdk.KindTime, sdk.KindTimestamp,
	}, kind)
}

// Schema returns what the source declares, with a Field for each of Columns.
func (in *Input) Schema() *sdk.Schema {
	s := &sdk.Schema{Declares: in.schema.Declared.Declares}
	for column := range in.Columns {
		s.Fields = append(s.Fields, in.Field(column))
	}
	outside := func(column int) bool { return column < 0 || column >= in.schema.Width }
	if key := in.schema.Declared.Key; !slices.ContainsFunc(key, outside) {
		s.Key = key
	}
	return s
}

// HasNulls reports whether the source tells a null from an empty text.
func (in *Input) HasNulls() bool { return in.schema.Declared.Declares&sdk.DeclaresNulls != 0 }

// Filters reports whether a step may drop rows from chunks.
func (in *Input) Filters() bool { return in.schema.Filters }

// Labels returns Columns, or nil if those are only numbers.
func (in *Input) Labels() []string {
	if in.Numbered && in.Names == nil {
		return nil
	}
	return in.Columns
}

// HeaderRecords returns how many rows a user counts before the first of the data: 1 for a source
// that has names, wherever it keeps them, and otherwise 0.
func (in *Input) HeaderRecords() int64 {
	if in.Header {
		return 1
	}
	return 0
}

// HeaderLine returns the physical line on which the header ends, or 0 if that is unknown.
func (in *Input) HeaderLine() int64 { return in.schema.HeaderLine }
