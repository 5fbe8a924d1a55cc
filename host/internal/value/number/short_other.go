//go:build !amd64 || purego

package number

import "github.com/tieout/tieout/sdk"

func packShort(dst []sdk.Packed, data []byte, cells []sdk.Span, stride int, point byte) (all bool) {
	return packShortPortable(dst, data, cells, stride, point)
}

func scanLong(data []byte, cell sdk.Span, point byte) (digits int64, exp int, ok bool) {
	return scanDecimal(data[cell.Off:cell.Off+cell.Len], point)
}

func packDoubles(dst []sdk.Packed, doubles []float64, scale uint8) (all bool) {
	return packDoublesPortable(dst, doubles, scale)
}
