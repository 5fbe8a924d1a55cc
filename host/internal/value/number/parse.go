package number

import (
	"errors"
	"slices"

	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/float80"
)

// A Parser reads fields as numbers. It is safe for concurrent use. Its errors are
// float80.ErrSyntax and float80.ErrRange.
type Parser struct {
	Point       byte // the decimal point
	SkipMissing bool // take NA, N/A and NaN as missing values
}

// Field reads one number, which must fill the field.
func (p Parser) Field(field []byte) (float80.Float, error) {
	x, used, err := float80.ParsePrefix(field, p.Point)
	if used != len(field) {
		return float80.Float{}, float80.ErrSyntax
	}
	return x, err
}

// Column sets dst to the numbers in cells[0], cells[stride] and so on, rows of them in all. At a
// bad field it stops and returns that row, with the earlier rows in dst; otherwise it returns rows.
// It is fastest when data has 16 bytes of spare capacity after the last cell.
func (p Parser) Column(dst *sdk.Numbers, data []byte, cells []sdk.Span, stride, rows int) (row int, err error) {
	dst.Reset()
	dst.Packed = slices.Grow(dst.Packed, rows)[:rows]
	if rows == 0 {
		return 0, nil
	}
	data, cells = data[:cap(data)], cells[:(rows-1)*stride+1]
	if packShort(dst.Packed, data, cells, stride, p.Point) {
		return rows, nil
	}
	for row, word := range dst.Packed {
		if word != unread {
			continue
		}
		cell := cells[row*stride]
		if digits, exp, ok := scanLong(data, cell, p.Point); ok {
			dst.Packed[row] = packDecimal(dst, digits, exp)
		} else if dst.Packed[row], err = p.pack(dst, data[cell.Off:cell.Off+cell.Len]); err != nil {
			dst.Packed = dst.Packed[:row]
			return row, err
		}
	}
	return rows, nil
}

// packDecimal makes floats of all long numbers, though some would fit. A column of measurements
// then takes one form throughout, and the branches on it are predictable.
func packDecimal(dst *sdk.Numbers, digits int64, exp int) sdk.Packed {
	const long = 1e15
	if uint64(digits+long) < 2*long && uint(-exp) <= sdk.MaxScale {
		return sdk.Pack(digits, uint8(-exp))
	}
	return packFloat(dst, float80.FromDecimal(digits, exp))
}

// pack reads any field.
func (p Parser) pack(dst *sdk.Numbers, field []byte) (sdk.Packed, error) {
	if p.SkipMissing && sdk.IsMissing(field) {
		return sdk.TagMissing, nil
	}
	x, err := p.Field(field)
	return packFloat(dst, x), err
}

func packFloat(dst *sdk.Numbers, x float80.Float) sdk.Packed {
	dst.Floats = append(dst.Floats, x)
	return sdk.Pack(int64(len(dst.Floats)-1), sdk.TagFloat)
}

// CanRunOn reports whether a valid number can continue through this field separator, so that
// text fields need CheckRunOn.
func (p Parser) CanRunOn(separator byte) bool {
	return separator == p.Point || separator-'0' < 10 || separator|0x20-'a' < 26 || separator == '('
}

// CheckRunOn applies a quirk that compare inherits: a text field is first read on into the rest
// of its record, and is bad if that is out of range or overshoots a long field. The field is the
// first length bytes of rest, and has been read alone as a number, not as a missing value.
func (p Parser) CheckRunOn(rest []byte, length int) error {
	const longField = 512
	_, used, err := float80.ParsePrefix(rest, p.Point)
	switch {
	case errors.Is(err, float80.ErrRange):
		return err
	case used > length && length >= longField:
		return float80.ErrSyntax
	}
	return nil
}
