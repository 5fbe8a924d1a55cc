package main

import (
	"encoding/binary"
	"math"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/tieout/tieout/plugins/internal/canonical"
	"github.com/tieout/tieout/sdk"
)

// The server counts from 2000-01-01, this many days after 1970-01-01.
const epochDays = 10957

// A decoder turns a column's values into their one spelling. The zero value keeps the server's
// text, which for most types is just that.
type decoder struct {
	format int16 // that the server is asked for
	size   int   // of every value, if that is fixed
	append func(dst, value []byte) []byte
	// onlyWords spares a call to append for text that ends in a digit.
	onlyWords bool
	wanted    bool
}

// newDecoder takes binary values where the server's text would have to be parsed or costs it more.
func newDecoder(oid uint32, field sdk.Field, style canonical.Style) decoder {
	fixed := func(size int, append func(dst, value []byte) []byte) decoder {
		return decoder{format: pgtype.BinaryFormatCode, size: size, append: append}
	}
	switch oid {
	case pgtype.BoolOID:
		return decoder{append: func(dst, text []byte) []byte { return canonical.Bool(dst, string(text) == "t") }}
	case pgtype.NumericOID:
		return decoder{append: appendNumeric, onlyWords: true}
	case pgtype.ByteaOID:
		return decoder{format: pgtype.BinaryFormatCode, append: style.Binary}
	case pgtype.Float4OID:
		return fixed(4, func(dst, value []byte) []byte {
			return canonical.Float(dst, float64(math.Float32frombits(binary.BigEndian.Uint32(value))), 32)
		})
	case pgtype.Float8OID:
		return fixed(8, func(dst, value []byte) []byte {
			return canonical.Float(dst, math.Float64frombits(binary.BigEndian.Uint64(value)), 64)
		})
	case moneyOID:
		return fixed(8, func(dst, value []byte) []byte { return sdk.AppendDecimal(dst, int64At(value), field.Scale) })
	case pgtype.DateOID:
		return fixed(4, appendDate)
	case pgtype.TimestampOID:
		return fixed(8, func(dst, value []byte) []byte { return appendTimestamp(dst, value, "") })
	case pgtype.TimestamptzOID:
		return fixed(8, func(dst, value []byte) []byte { return appendTimestamp(dst, value, canonical.UTC) })
	case pgtype.TimetzOID:
		return fixed(12, appendZonedTime)
	}
	return decoder{}
}

func int32At(value []byte) int64 { return int64(int32(binary.BigEndian.Uint32(value))) }
func int64At(value []byte) int64 { return int64(binary.BigEndian.Uint64(value)) }

func appendNumeric(dst, text []byte) []byte {
	switch string(text) {
	case "NaN":
		return canonical.Float(dst, math.NaN(), 64)
	case "Infinity":
		return canonical.Float(dst, math.Inf(1), 64)
	case "-Infinity":
		return canonical.Float(dst, math.Inf(-1), 64)
	}
	return append(dst, text...)
}

func appendDate(dst, value []byte) []byte {
	switch days := int32At(value); days {
	case math.MaxInt32:
		return append(dst, canonical.Infinity...)
	case math.MinInt32:
		return append(dst, "-"+canonical.Infinity...)
	default:
		return canonical.Date(dst, days+epochDays)
	}
}

func appendTimestamp(dst, value []byte, zone string) []byte {
	switch micros := int64At(value); micros {
	case math.MaxInt64:
		return append(dst, canonical.Infinity...)
	case math.MinInt64:
		return append(dst, "-"+canonical.Infinity...)
	default:
		return append(canonical.Timestamp(dst, micros/1e6+epochDays*86400, micros%1e6*1000), zone...)
	}
}

// appendZonedTime moves a time of day to UTC. Its offset is in seconds west.
func appendZonedTime(dst, value []byte) []byte {
	const day = 86400e6
	micros := (int64At(value) + int32At(value[8:])*1e6 + day) % day
	return append(canonical.Time(dst, micros/1e6, micros%1e6*1000), canonical.UTC...)
}
