package delivery

import (
	"bytes"
	"context"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/tieout/tieout/sdk"
)

// A Shape is what a sink must know about a column to choose a type that holds it.
type Shape struct {
	Binary bool // Text: some cell is not IsText
	// Whole and Scale are the most digits before and after the point in a Decimal column.
	Whole, Scale int
	Wide         bool // Float: some cell does not fit a Double
	NaN          bool // Float: some cell is not a number
	Infinite     bool // Float: some cell is infinite
}

// Survey returns the shape of each column of the given types. It reads the table only if it has
// such a column.
func Survey(ctx context.Context, table sdk.Table, types ...sdk.Type) ([]Shape, error) {
	shapes := make([]Shape, len(table.Columns))
	var surveyed []int
	for i, column := range table.Columns {
		if slices.Contains(types, column.Type) {
			surveyed = append(surveyed, i)
		}
	}
	if len(surveyed) == 0 {
		return shapes, nil
	}
	return shapes, EachRow(ctx, table, func(record sdk.Record) error {
		for _, i := range surveyed {
			if cell := record.Field(i); len(cell) > 0 {
				shapes[i].admit(table.Columns[i].Type, cell)
			}
		}
		return nil
	})
}

func (s *Shape) admit(kind sdk.Type, cell []byte) {
	switch kind {
	case sdk.Text:
		s.Binary = s.Binary || !IsText(cell)
	case sdk.Decimal:
		whole, fraction := SplitDecimal(cell)
		s.Whole, s.Scale = max(s.Whole, len(whole)), max(s.Scale, len(fraction))
	case sdk.Float:
		x, fits := Double(cell)
		s.Wide, s.NaN, s.Infinite = s.Wide || !fits, s.NaN || math.IsNaN(x), s.Infinite || math.IsInf(x, 0)
	}
}

// IsText reports whether a cell is UTF-8 with no NUL, which is what databases take for text.
func IsText(cell []byte) bool {
	return bytes.IndexByte(cell, 0) < 0 && utf8.Valid(cell)
}

// SplitDecimal returns the digits before and after the point.
func SplitDecimal(cell []byte) (whole, fraction []byte) {
	whole, fraction, _ = bytes.Cut(bytes.TrimPrefix(cell, []byte("-")), []byte("."))
	return whole, fraction
}

// Double returns the double nearest to a Float cell. The cell fits unless that changes its whole
// part, or it is too small to keep a double's precision.
func Double(cell []byte) (x float64, fits bool) {
	const smallestNormal, lastExactInteger = 0x1p-1022, 1 << 53
	if string(cell) == "-nan" {
		return math.NaN(), true
	}
	x, err := strconv.ParseFloat(string(cell), 64)
	switch size := math.Abs(x); {
	case err != nil:
		return x, false
	case size < smallestNormal:
		return x, SignificantDigits(cell) == ""
	case size >= lastExactInteger && !math.IsInf(x, 0):
		return x, SignificantDigits(cell) == SignificantDigits(strconv.AppendFloat(nil, x, 'e', -1, 64))
	}
	return x, true
}

// SignificantDigits returns a number's digits from the first to the last that is not zero.
func SignificantDigits(number []byte) string {
	if exponent := bytes.IndexAny(number, "eE"); exponent >= 0 {
		number = number[:exponent]
	}
	whole, fraction, _ := bytes.Cut(bytes.Trim(number, "+-0."), []byte("."))
	return string(whole) + string(fraction)
}
