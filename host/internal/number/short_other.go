//go:build !amd64 || purego

package number

import "github.com/tieout/tieout/sdk"

func packShort(dst []sdk.Packed, data []byte, cells []sdk.Span, stride int, point byte) (all bool) {
	return packShortPortable(dst, data, cells, stride, point)
}
