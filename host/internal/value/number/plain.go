package number

import "github.com/tieout/tieout/sdk"

// PlainDecimals packs cells[0], cells[stride] and so on with their scales as written. A cell that
// is not a short plain decimal gets a tag above sdk.MaxScale. data includes its padding.
func PlainDecimals(dst []sdk.Packed, data []byte, cells []sdk.Span, stride int, point byte) {
	if len(dst) > 0 {
		packShort(dst, data, cells[:(len(dst)-1)*stride+1], stride, point)
	}
}
