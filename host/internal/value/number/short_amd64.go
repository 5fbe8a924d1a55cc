//go:build !purego

package number

import (
	"golang.org/x/sys/cpu"

	"github.com/tieout/tieout/sdk"
)

// packShort reads the fields that are short plain decimals, marks the rest unread, and reports
// whether it read them all.
func packShort(dst []sdk.Packed, data []byte, cells []sdk.Span, stride int, point byte) (all bool) {
	const lanes, laneBytes = 4, 16
	done, all := 0, true
	if cpu.X86.HasAVX2 && len(data) >= laneBytes && len(dst) >= lanes {
		done, all = packShortAVX2(dst[:len(dst)&^(lanes-1)], data[:len(data)-laneBytes], cells, stride, point)
	}
	if done == len(dst) {
		return all
	}
	return packShortPortable(dst[done:], data, cells[done*stride:], stride, point) && all
}

// packShortAVX2 takes four fields of up to 16 bytes at a time. It stops early at a field that
// starts beyond len(data), and needs 16 readable bytes after that.
//
//go:noescape
func packShortAVX2(dst []sdk.Packed, data []byte, cells []sdk.Span, stride int, point byte) (done int, all bool)

// scanLong is scanDecimal for a cell.
func scanLong(data []byte, cell sdk.Span, point byte) (digits int64, exp int, ok bool) {
	const reach = 32
	if cell.Len < reach && cell.Off > reach && int(cell.Off)+reach <= len(data) && cpu.X86.HasAVX2 && cpu.X86.HasBMI2 {
		if digits, exp, ok = scanLongAVX2(&data[cell.Off], int(cell.Len), point); ok {
			return digits, exp, true
		}
	}
	return scanDecimal(data[cell.Off:cell.Off+cell.Len], point)
}

// scanLongAVX2 reads 32 bytes to either side of the field's start. It declines a leading plus and
// an exponent of more than three digits.
//
//go:noescape
func scanLongAVX2(field *byte, length int, point byte) (digits int64, exp int, ok bool)
