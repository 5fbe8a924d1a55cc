package canonical

import (
	"bytes"
	"encoding/binary"
	"math/big"
	"slices"
	"strconv"

	"github.com/tieout/tieout/sdk"
)

// Int appends an integer.
func Int(dst []byte, n int64) []byte { return sdk.AppendDecimal(dst, n, 0) }

// Uint appends an unsigned integer.
func Uint(dst []byte, n uint64) []byte { return strconv.AppendUint(dst, n, 10) }

// Float appends a float of 32 or 64 bits in the fewest digits that read back to it.
func Float(dst []byte, x float64, bitSize int) []byte { return sdk.AppendFloat(dst, x, bitSize) }

// WideDecimal is sdk.AppendDecimal for an unscaled value in big-endian two's complement.
func WideDecimal(dst, unscaled []byte, scale int) []byte {
	if n, ok := Narrow(unscaled); ok {
		return sdk.AppendDecimal(dst, n, scale)
	}
	n := new(big.Int).SetBytes(unscaled)
	if unscaled[0] >= 0x80 {
		dst = append(dst, '-')
		n.Sub(new(big.Int).Lsh(big.NewInt(1), uint(8*len(unscaled))), n)
	}
	digits := n.Append(nil, 10)
	if dst = append(padZeros(dst, scale+1-len(digits)), digits...); scale == 0 {
		return dst
	}
	return slices.Insert(dst, len(dst)-scale, '.')
}

// Narrow reads big-endian two's complement, if it fits in 64 bits.
func Narrow(wide []byte) (n int64, ok bool) {
	if len(wide) < 8 {
		for _, b := range wide {
			n = n<<8 | int64(b)
		}
		spare := 64 - 8*len(wide)
		return n << spare >> spare, true
	}
	n = int64(binary.BigEndian.Uint64(wide[len(wide)-8:]))
	for _, b := range wide[:len(wide)-8] {
		if b != byte(n>>63) {
			return 0, false
		}
	}
	return n, true
}

// PadScale gives the number that Int or Float left in dst[start:] at least scale places.
func PadScale(dst []byte, start, scale int) []byte {
	if scale == 0 || bytes.ContainsAny(dst[start:], "en") {
		return dst
	}
	_, fraction, found := bytes.Cut(dst[start:], []byte("."))
	if !found {
		dst = append(dst, '.')
	}
	return padZeros(dst, scale-len(fraction))
}

func padZeros(dst []byte, count int) []byte {
	for range count {
		dst = append(dst, '0')
	}
	return dst
}
