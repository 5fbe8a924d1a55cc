package sdk

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"time"
)

const (
	e8        = 100_000_000
	zeroChars = 0x3030303030303030
)

// AppendDecimal appends unscaled / 10^scale with exactly scale places.
func AppendDecimal(dst []byte, unscaled int64, scale int) []byte {
	dst, magnitude := sign(dst, unscaled)
	if scale == 0 {
		return appendUint(dst, magnitude)
	}
	if scale >= 8 {
		var buffer [32]byte
		digits := appendUint(buffer[:0], magnitude)
		for range scale + 1 - len(digits) {
			dst = append(dst, '0')
		}
		dst = append(dst, digits...)
		return slices.Insert(dst, len(dst)-scale, '.')
	}
	digits := eightDigits(magnitude % e8)
	whole, zeros := 8-scale, 0
	if magnitude >= e8 {
		dst = appendUint(dst, magnitude/e8)
	} else {
		zeros = min(bits.TrailingZeros64(digits)/8, whole-1)
	}
	digits |= zeroChars
	dst = appendWord(dst, digits>>(8*zeros&63), whole-zeros)
	return appendWord(dst, digits>>(8*whole&63)<<8|'.', 1+scale)
}

// AppendFloat appends a float of 32 or 64 bits in the fewest digits that read back to it.
// Either zero is 0.
func AppendFloat(dst []byte, x float64, bitSize int) []byte {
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

// AppendDate appends a count of days since 1970-01-01 as YYYY-MM-DD. The year before 1 is 0, as in
// ISO 8601, and math.MaxInt32 days or more, either way, are infinity.
func AppendDate(dst []byte, days int64) []byte {
	if dst, magnitude := sign(dst, days); magnitude >= math.MaxInt32 {
		return append(dst, "infinity"...)
	}
	year, month, day := time.Unix(days*86400, 0).UTC().Date()
	dst, magnitude := sign(dst, int64(year))
	if magnitude > 9999 {
		dst = appendUint(dst, magnitude/1e4)
	}
	digits := eightDigits(magnitude%1e4*1e4+uint64(month)*100+uint64(day)) | zeroChars
	dst = appendWord(dst, digits, 4)
	return appendWord(dst, '-'|digits>>32&0xffff<<8|'-'<<24|digits>>48<<32, 6)
}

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

func appendUint(dst []byte, n uint64) []byte {
	if n >= e8 {
		return appendWord(appendUint(dst, n/e8), eightDigits(n%e8)|zeroChars, 8)
	}
	digits := eightDigits(n)
	zeros := bits.TrailingZeros64(digits|1<<56) / 8
	return appendWord(dst, (digits|zeroChars)>>(8*zeros&63), 8-zeros)
}

// sign appends a minus if n needs one. It does not branch, because signs are unpredictable.
func sign(dst []byte, n int64) (_ []byte, magnitude uint64) {
	mask := n >> 63
	return append(dst, '-')[:len(dst)+1-int(mask+1)], uint64((n ^ mask) - mask)
}

// tenThousandths appends n / 10^4 with no zeros at the end of its fraction. It does not branch on
// the number of digits, which is unpredictable.
func tenThousandths(dst []byte, n int64) []byte {
	dst, magnitude := sign(dst, n)
	const pointZeros = 0x303030302e // ".0000"
	fraction := eightDigits(magnitude%1e4) >> 24
	return appendWord(appendUint(dst, magnitude/1e4), fraction|pointZeros, (bits.Len64(fraction)+7)/8)
}
