package main

import (
	"fmt"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"github.com/tieout/tieout/plugins/internal/canonical"
	"github.com/tieout/tieout/sdk"
)

// maxDecimalDigits is far above the 76 of the widest decimal type in use.
const maxDecimalDigits = 1000

// A column is one top-level field of the schema.
type column struct {
	name     string
	leaf     int // position among a row group's chunks
	optional bool
	physical format.Type
	width    int     // bytes in a value; 0 if that varies
	spell    speller // nil for text, which is its own spelling
	// unreadable is reported only if the column is wanted.
	unreadable error
}

// topColumns walks the schema, which lists its tree depth first.
func topColumns(footer *format.FileMetaData, style canonical.Style) (columns []column, err error) {
	schema := footer.Schema
	leaves, descendants := 0, int32(0)
	for i := 1; i < len(schema); i++ {
		element := &schema[i]
		if descendants == 0 {
			columns = append(columns, newColumn(element, leaves, style))
		} else {
			descendants--
		}
		if element.Type.Valid {
			leaves++
		} else {
			descendants += element.NumChildren.V
		}
	}
	if len(schema) == 0 || len(columns) != int(schema[0].NumChildren.V) || descendants != 0 {
		return nil, damaged("the schema is not a tree")
	}
	for _, group := range footer.RowGroups {
		if len(group.Columns) != leaves {
			return nil, damaged("a row group does not have the columns of the schema")
		}
	}
	return columns, nil
}

func newColumn(e *format.SchemaElement, leaf int, style canonical.Style) column {
	c := column{name: e.Name, leaf: leaf, optional: e.RepetitionType.V == format.Optional, physical: e.Type.V}
	if !e.Type.Valid || e.RepetitionType.V == format.Repeated {
		c.unreadable = noSpelling("a nested value (list, map or struct)")
		return c
	}
	switch c.physical {
	case format.Int32, format.Float:
		c.width = 4
	case format.Int64, format.Double:
		c.width = 8
	case format.Int96:
		c.width = 12
	case format.FixedLenByteArray:
		if c.width = int(e.TypeLength.V); c.width <= 0 {
			c.unreadable = damaged("a type of fixed length has no length")
			return c
		}
	}
	if e.ConvertedType.Valid && e.ConvertedType.V == deprecated.Interval {
		c.unreadable = noSpelling("an INTERVAL")
		return c
	}
	c.spell, c.unreadable = c.speller(logicalType(e), style)
	return c
}

func noSpelling(what string) error {
	return fmt.Errorf("%s has no text spelling; leave the column out of the comparison", what)
}

// logicalType returns an element's annotation, translating the legacy kind as the format's
// specification does. It returns nil if there is none.
func logicalType(e *format.SchemaElement) format.LogicalTypeValue {
	if e.LogicalType.Value != nil || !e.ConvertedType.Valid {
		return e.LogicalType.Value
	}
	switch e.ConvertedType.V {
	case deprecated.UTF8, deprecated.Enum, deprecated.Json:
		return &format.StringType{}
	case deprecated.Decimal:
		return &format.DecimalType{Scale: e.Scale.V, Precision: e.Precision.V}
	case deprecated.Date:
		return &format.DateType{}
	case deprecated.TimeMillis:
		return &format.TimeType{IsAdjustedToUTC: true, Unit: parquet.Millisecond.TimeUnit()}
	case deprecated.TimeMicros:
		return &format.TimeType{IsAdjustedToUTC: true, Unit: parquet.Microsecond.TimeUnit()}
	case deprecated.TimestampMillis:
		return &format.TimestampType{IsAdjustedToUTC: true, Unit: parquet.Millisecond.TimeUnit()}
	case deprecated.TimestampMicros:
		return &format.TimestampType{IsAdjustedToUTC: true, Unit: parquet.Microsecond.TimeUnit()}
	case deprecated.Uint8, deprecated.Uint16, deprecated.Uint32, deprecated.Uint64:
		return &format.IntType{}
	}
	return nil
}

func (c *column) speller(logical format.LogicalTypeValue, style canonical.Style) (speller, error) {
	integer := c.physical == format.Int32 || c.physical == format.Int64
	bytes := c.physical == format.ByteArray || c.physical == format.FixedLenByteArray
	switch t := logical.(type) {
	case nil, *format.NullType, *format.BsonType, *format.GeometryType, *format.GeographyType:
		return physicalSpeller(c.physical, style), nil
	case *format.StringType, *format.EnumType, *format.JsonType:
		if bytes {
			return nil, nil
		}
	case *format.IntType:
		if integer && t.IsSigned {
			return spellInt, nil
		} else if integer {
			return spellUint, nil
		}
	case *format.DecimalType:
		if t.Scale > maxDecimalDigits || c.width > maxDecimalDigits {
			return nil, errLongDecimal()
		} else if t.Scale >= 0 && (integer || bytes) {
			return decimalSpeller(int(t.Scale), bytes), nil
		}
	case *format.DateType:
		if c.physical == format.Int32 {
			return spellDate, nil
		}
	case *format.TimeType:
		if integer && t.Unit.Value != nil {
			return timeSpeller(tick(t.Unit), t.IsAdjustedToUTC), nil
		}
	case *format.TimestampType:
		if c.physical == format.Int64 && t.Unit.Value != nil {
			return timestampSpeller(tick(t.Unit), t.IsAdjustedToUTC), nil
		}
	case *format.UUIDType:
		if c.width == 16 {
			return canonical.UUID, nil
		}
	case *format.Float16Type:
		if c.width == 2 {
			return spellFloat16, nil
		}
	}
	return nil, noSpelling(fmt.Sprintf("%v stored as %v", logical, c.physical))
}

func errLongDecimal() error {
	return fmt.Errorf("%w: the DECIMAL type is longer than the limit of %d digits", sdk.ErrRefused, maxDecimalDigits)
}

func tick(unit format.TimeUnit) time.Duration {
	switch unit.Value.(type) {
	case *format.MilliSeconds:
		return time.Millisecond
	case *format.MicroSeconds:
		return time.Microsecond
	}
	return time.Nanosecond
}
