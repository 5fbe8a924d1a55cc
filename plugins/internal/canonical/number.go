package canonical

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/big"
	"math/bits"
	"slices"
	"strconv"
)

const (
	e8        = 100_000_000
	zeroChars = 0x3030303030303030
)

// eightDigits returns the digits of n < 1e8 as byte values, the first in the lowest byte. It
// halves all groups at once, which is several times faster than strconv.
func eightDigits(n uint64) uint64 {
	fours := n/10000 | n%10000<<32
	high := fours * 10486 >> 20 & 0x0000007f0000007f
	twos := high | (fours-100*high)<<16
	high = twos * 103 >> 10 & 0x000f000f000f000f
	return high | (twos-10*high)<<8
}

// appendWord appends the first n bytes of a little-endian word.
func appendWord(dst []byte, word uint64, n int) []byte {
	return binary.LittleEndian.AppendUint64(dst, word)[:len(dst)+n]
}

// Uint spells an unsigned integer.
func Uint(dst []byte, n uint64) []byte {
	if n >= e8 {
		return appendWord(Uint(dst, n/e8), eightDigits(n%e8)|zeroChars, 8)
	}
	digits := eightDigits(n)
	zeros := bits.TrailingZeros64(digits|1<<56) / 8
	return appendWord(dst, (digits|zeroChars)>>(8*zeros&63), 8-zeros)
}

// Int spells an integer.
func Int(dst []byte, n int64) []byte {
	dst, magnitude := sign(dst, n)
	return Uint(dst, magnitude)
}

// sign appends a minus if n needs one. It does not branch, because signs are unpredictable.
func sign(dst []byte, n int64) (_ []byte, magnitude uint64) {
	mask := n >> 63
	return append(dst, '-')[:len(dst)+1-int(mask+1)], uint64((n ^ mask) - mask)
}

// Decimal spells unscaled / 10^scale with exactly scale places.
func Decimal(dst []byte, unscaled int64, scale int) []byte {
	dst, magnitude := sign(dst, unscaled)
	if scale == 0 || scale >= 8 {
		return placePoint(Uint(dst, magnitude), len(dst), scale)
	}
	digits := eightDigits(magnitude % e8)
	whole, zeros := 8-scale, 0
	if magnitude >= e8 {
		dst = Uint(dst, magnitude/e8)
	} else {
		zeros = min(bits.TrailingZeros64(digits)/8, whole-1)
	}
	digits |= zeroChars
	dst = appendWord(dst, digits>>(8*zeros&63), whole-zeros)
	return appendWord(dst, digits>>(8*whole&63)<<8|'.', 1+scale)
}

// WideDecimal is Decimal for an unscaled value in big-endian two's complement of any length.
func WideDecimal(dst, unscaled []byte, scale int) []byte {
	if n, ok := narrow(unscaled); ok {
		return Decimal(dst, n, scale)
	}
	n := new(big.Int).SetBytes(unscaled)
	if unscaled[0] >= 0x80 {
		dst = append(dst, '-')
		n.Sub(new(big.Int).Lsh(big.NewInt(1), uint(8*len(unscaled))), n)
	}
	return placePoint(n.Append(dst, 10), len(dst), scale)
}

func narrow(wide []byte) (n int64, ok bool) {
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

// placePoint puts a point before the last scale digits of dst[start:].
func placePoint(dst []byte, start, scale int) []byte {
	if scale == 0 {
		return dst
	}
	if missing := scale + 1 - (len(dst) - start); missing > 0 {
		end := len(dst)
		dst = padZeros(dst, missing)
		copy(dst[start+missing:], dst[start:end])
		padZeros(dst[:start], missing)
	}
	return slices.Insert(dst, len(dst)-scale, '.')
}

func padZeros(dst []byte, count int) []byte {
	for range count {
		dst = append(dst, '0')
	}
	return dst
}

// PadScale gives the number that Int or Float spelled in dst[start:] at least scale places.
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

// Float spells a float of 32 or 64 bits in the fewest digits that read back to it.
func Float(dst []byte, x float64, bitSize int) []byte {
	size := math.Abs(x)
	// Most floats are amounts. A decimal of up to 15 digits that reads back is the shortest.
	if bitSize == 64 && size < 1e11 {
		if scaled := int64(float64(x*1e4) + math.Copysign(0.5, x)); float64(scaled)/1e4 == x {
			return tenThousandths(dst, scaled)
		}
	}
	switch {
	case x == 0:
		return append(dst, '0')
	case math.IsNaN(x):
		return append(dst, "nan"...)
	case math.IsInf(x, 1):
		return append(dst, "inf"...)
	case math.IsInf(x, -1):
		return append(dst, "-inf"...)
	case size >= 1e21 || float32(size) < 1e-6:
		return strconv.AppendFloat(dst, x, 'e', -1, bitSize)
	}
	return strconv.AppendFloat(dst, x, 'f', -1, bitSize)
}

// tenThousandths spells n / 10^4 with no zeros at the end of its fraction. It does not branch on
// the number of digits, which is unpredictable.
func tenThousandths(dst []byte, n int64) []byte {
	dst, magnitude := sign(dst, n)
	const pointZeros = 0x303030302e // ".0000"
	fraction := eightDigits(magnitude%1e4) >> 24
	return appendWord(Uint(dst, magnitude/1e4), fraction|pointZeros, (bits.Len64(fraction)+7)/8)
}

// trimFraction drops the zeros that end a fraction, and then a bare point.
func trimFraction(dst []byte) []byte {
	end := len(dst)
	for dst[end-1] == '0' {
		end--
	}
	if dst[end-1] == '.' {
		end--
	}
	return dst[:end]
}
