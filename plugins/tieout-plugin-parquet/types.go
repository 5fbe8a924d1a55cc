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

// A valueType says how a leaf's values are stored, and what they mean.
type valueType struct {
	physical format.Type
	width    int // bytes in a value; 0 if that varies
	field    sdk.Field
	format   formatter
	verbatim bool // a value is its own text

	vector sdk.VectorType
	// word reads a value for a vector that is not text: an integer, or a double's bits. It is nil
	// for a value that only needs widening.
	word func(value []byte) int64
}

func newValueType(e *format.SchemaElement, style canonical.Style) (valueType, error) {
	t := valueType{physical: e.Type.V, vector: sdk.VectorType{Kind: sdk.KindText}}
	switch t.physical {
	case format.Int32, format.Float:
		t.width = 4
	case format.Int64, format.Double:
		t.width = 8
	case format.Int96:
		t.width = 12
	case format.FixedLenByteArray:
		if t.width = int(e.TypeLength.V); t.width <= 0 {
			return t, damaged("a type of fixed length has no length")
		}
	}
	if e.ConvertedType.Valid && e.ConvertedType.V == deprecated.Interval {
		return t, errNoText("an INTERVAL")
	}
	logical := logicalType(e)
	t.field.Declared = t.physical.String()
	if decimal, ok := logical.(*format.DecimalType); ok && (decimal.Scale > maxDecimalDigits || t.width > maxDecimalDigits) {
		return t, fmt.Errorf("%w: the DECIMAL type is longer than the limit of %d digits", sdk.ErrRefused, maxDecimalDigits)
	}
	if t.annotate(logical, style); t.format == nil {
		return t, errNoText(fmt.Sprintf("%v stored as %v", logical, t.physical))
	}
	return t, nil
}

func errNoText(what string) error {
	return fmt.Errorf("%s cannot be read as text; leave the column out of the comparison", what)
}

func (t *valueType) set(kind sdk.Kind, declared string, f formatter) {
	t.field.Kind, t.field.Declared, t.format = kind, declared, f
}

// annotate leaves format nil if the annotation does not suit the physical type.
func (t *valueType) annotate(logical format.LogicalTypeValue, style canonical.Style) {
	integer := t.physical == format.Int32 || t.physical == format.Int64
	bytes := t.physical == format.ByteArray || t.physical == format.FixedLenByteArray
	switch l := logical.(type) {
	case nil, *format.BsonType, *format.GeometryType, *format.GeographyType:
		t.unannotated(style)
	case *format.NullType:
		t.unannotated(style)
		t.set(sdk.KindUnknown, "NULL", t.format)
	case *format.StringType, *format.EnumType:
		if t.verbatim = bytes; bytes {
			t.set(sdk.KindText, "STRING", formatText)
		}
	case *format.JsonType:
		if t.verbatim = bytes; bytes {
			t.set(sdk.KindJSON, "JSON", formatText)
		}
	case *format.IntType:
		if integer {
			t.integer(l.IsSigned)
		}
	case *format.DecimalType:
		if l.Scale >= 0 && (integer || bytes) {
			t.decimal(int(l.Precision), int(l.Scale), bytes)
		}
	case *format.DateType:
		if t.physical == format.Int32 {
			t.set(sdk.KindDate, "DATE", formatDate)
			t.vector.Kind = sdk.KindDate
		}
	case *format.TimeType:
		if integer && l.Unit.Value != nil {
			t.set(sdk.KindTime, "TIME", timeFormatter(tick(l.Unit), l.IsAdjustedToUTC))
		}
	case *format.TimestampType:
		if t.physical == format.Int64 && l.Unit.Value != nil {
			t.set(sdk.KindTimestamp, "TIMESTAMP", timestampFormatter(tick(l.Unit), l.IsAdjustedToUTC))
		}
	case *format.UUIDType:
		if t.width == 16 {
			t.set(sdk.KindText, "UUID", canonical.UUID)
		}
	case *format.Float16Type:
		if t.width == 2 {
			t.set(sdk.KindFloat32, "FLOAT16", formatFloat16)
		}
	}
}

func (t *valueType) unannotated(style canonical.Style) {
	switch name := t.field.Declared; t.physical {
	case format.Boolean:
		t.set(sdk.KindBoolean, name, formatText) // only ever decoded to a dictionary
	case format.Int32, format.Int64:
		t.integer(true)
	case format.Int96:
		t.set(sdk.KindTimestamp, name, formatInt96)
	case format.Float:
		t.set(sdk.KindFloat32, name, formatFloat)
	case format.Double:
		t.set(sdk.KindFloat64, name, formatDouble)
		t.vector.Kind = sdk.KindFloat64
	default:
		if t.set(sdk.KindBinary, name, style.Binary); style.BinaryAsText {
			t.field.Kind, t.verbatim = sdk.KindText, true
		}
	}
}

func (t *valueType) integer(isSigned bool) {
	if t.set(sdk.KindInteger, t.field.Declared, formatInt); !isSigned {
		t.set(sdk.KindInteger, "U"+t.field.Declared, formatUint)
		t.word = unsigned32
	}
	if isSigned || t.width == 4 {
		t.vector.Kind = sdk.KindDecimal
	}
}

func (t *valueType) decimal(precision, scale int, wide bool) {
	t.set(sdk.KindDecimal, fmt.Sprintf("DECIMAL(%d,%d)", precision, scale), decimalFormatter(scale, wide))
	if t.field.Precision, t.field.Scale = precision, scale; wide {
		t.word = bigEndian
	}
	if 0 < t.width && t.width <= 8 && scale <= sdk.MaxVectorScale {
		t.vector = sdk.VectorType{Kind: sdk.KindDecimal, Scale: scale}
	}
}

// logicalType returns an element's annotation, translating the legacy kind as the format's
// specification does. It returns nil if there is none.
func logicalType(e *format.SchemaElement) format.LogicalTypeValue {
	if e.LogicalType.Value != nil || !e.ConvertedType.Valid {
		return e.LogicalType.Value
	}
	switch e.ConvertedType.V {
	case deprecated.UTF8, deprecated.Enum:
		return &format.StringType{}
	case deprecated.Json:
		return &format.JsonType{}
	case deprecated.List:
		return &format.ListType{}
	case deprecated.Map, deprecated.MapKeyValue:
		return &format.MapType{}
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

func tick(unit format.TimeUnit) time.Duration {
	switch unit.Value.(type) {
	case *format.MilliSeconds:
		return time.Millisecond
	case *format.MicroSeconds:
		return time.Microsecond
	}
	return time.Nanosecond
}
