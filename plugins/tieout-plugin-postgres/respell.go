package main

import (
	"bytes"
	"encoding/hex"
	"strconv"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/tieout/tieout/plugins/internal/canonical"
)

// respell appends the shared spelling of a value that the server sent as text, or as nil for a
// null. Under beginReading's settings, most types need no change.
func respell(dst, text []byte, oid uint32, style canonical.Style) []byte {
	if text == nil {
		return append(dst, style.Null...)
	}
	switch oid {
	case pgtype.BoolOID:
		return canonical.Bool(dst, string(text) == "t")
	case pgtype.Float4OID:
		return respellFloat(dst, text, 32)
	case pgtype.Float8OID:
		return respellFloat(dst, text, 64)
	case pgtype.NumericOID:
		if string(text) == "NaN" || bytes.HasSuffix(text, []byte("Infinity")) {
			return respellFloat(dst, text, 64)
		}
	case pgtype.DateOID, pgtype.TimestampOID, pgtype.TimestamptzOID:
		if moment, found := bytes.CutSuffix(text, []byte(" BC")); found && len(moment) > 4 {
			if year, err := strconv.Atoi(string(moment[:4])); err == nil {
				return append(canonical.Year(dst, 1-year), moment[4:]...)
			}
		}
	case pgtype.ByteaOID:
		if value, err := hex.AppendDecode(nil, bytes.TrimPrefix(text, []byte(`\x`))); err == nil {
			return style.Binary(dst, value)
		}
	}
	return append(dst, text...)
}

func respellFloat(dst, text []byte, bitSize int) []byte {
	x, err := strconv.ParseFloat(string(text), bitSize)
	if err != nil {
		return append(dst, text...)
	}
	return canonical.Float(dst, x, bitSize)
}
