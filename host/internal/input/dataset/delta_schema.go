package dataset

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tieout/tieout/sdk"
)

// columns returns the table's columns in its schema's order.
func (m *metadataAction) columns() (columns []column, err error) {
	var schema struct {
		Fields []struct {
			Name     string
			Type     any
			Nullable bool
		}
	}
	if err := json.Unmarshal([]byte(m.SchemaString), &schema); err != nil {
		return nil, fmt.Errorf("the Delta table's schema is damaged: %w", err)
	}
	for _, f := range schema.Fields {
		field := sdk.Field{Kind: sdk.KindJSON, Declared: "nested"}
		if primitive, ok := f.Type.(string); ok {
			field = deltaField(primitive)
		}
		field.NotNull = !f.Nullable
		isPartition := slices.ContainsFunc(m.PartitionColumns, func(name string) bool { return strings.EqualFold(name, f.Name) })
		columns = append(columns, column{Name: f.Name, Field: field, Partition: isPartition})
	}
	return columns, nil
}

func deltaField(primitive string) sdk.Field {
	field := sdk.Field{Declared: primitive, Kind: map[string]sdk.Kind{
		"string": sdk.KindText, "binary": sdk.KindBinary, "boolean": sdk.KindBoolean,
		"byte": sdk.KindInteger, "short": sdk.KindInteger, "integer": sdk.KindInteger, "long": sdk.KindInteger,
		"float": sdk.KindFloat32, "double": sdk.KindFloat64,
		"date": sdk.KindDate, "timestamp": sdk.KindTimestamp, "timestamp_ntz": sdk.KindTimestamp,
	}[primitive]}
	const mostDigits = 38
	var precision, scale int
	if _, err := fmt.Sscanf(primitive, "decimal(%d,%d)", &precision, &scale); err == nil && scale >= 0 && scale <= mostDigits {
		field.Kind, field.Precision, field.Scale = sdk.KindDecimal, precision, scale
	}
	return field
}

// partitionOf returns the values that the log gives a file. There, empty text is a null.
func partitionOf(add *addAction, columns []column) (values []partitionValue) {
	for _, c := range columns {
		if !c.Partition {
			continue
		}
		value := partitionValue{Column: c.Name, Null: true}
		for name, text := range add.PartitionValues {
			if strings.EqualFold(name, c.Name) && text != nil && *text != "" {
				value.Text, value.Null = respell(*text, c.Field), false
			}
		}
		values = append(values, value)
	}
	return values
}

// respell turns the log's spelling of a value into the one that a data file's would have. Text
// that is not of its type stays as it is.
func respell(text string, field sdk.Field) string {
	switch field.Kind {
	case sdk.KindFloat32, sdk.KindFloat64:
		bits := map[sdk.Kind]int{sdk.KindFloat32: 32, sdk.KindFloat64: 64}[field.Kind]
		if x, err := strconv.ParseFloat(text, bits); err == nil {
			return string(sdk.AppendFloat(nil, x, bits))
		}
	case sdk.KindDecimal:
		const longestExponent = len("e-38")
		if exponent := strings.IndexAny(text, "eEpP"); exponent < 0 || len(text)-exponent <= longestExponent {
			if x, ok := new(big.Rat).SetString(text); ok {
				return x.FloatString(field.Scale)
			}
		}
	case sdk.KindTimestamp:
		for _, layout := range []string{time.DateTime, time.RFC3339} {
			if t, err := time.Parse(layout, text); err == nil {
				return t.UTC().Format(time.DateTime+".999999999") + map[string]string{"timestamp": "+00"}[field.Declared]
			}
		}
	case sdk.KindBinary:
		return `\x` + hex.EncodeToString([]byte(text))
	}
	return text
}
