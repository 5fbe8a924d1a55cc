package number

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/tieout/tieout/sdk"
)

// unread marks a row that packShort leaves for the general parser.
const unread sdk.Packed = -1

const (
	eachByte = 0x0101010101010101
	wordSize = 8
)

// packShortPortable is packShort for fields of at most eight bytes, read as one word each.
func packShortPortable(dst []sdk.Packed, data []byte, cells []sdk.Span, stride int, point byte) (all bool) {
	all = true
	for row := range dst {
		cell, packed := cells[row*stride], unread
		if cell.Len-1 < wordSize && int(cell.Off)+wordSize <= len(data) {
			packed = packWord(binary.LittleEndian.Uint64(data[cell.Off:]), uint(cell.Len), point)
		}
		dst[row], all = packed, all && packed != unread
	}
	return all
}

func packWord(text uint64, length uint, point byte) sdk.Packed {
	var negative uint64
	if byte(text) == '-' {
		negative = 1
	}
	// Turn the sign into a leading zero, then move the last digit to the top byte.
	digits := (text ^ negative*('-'^'0') ^ '0'*eachByte) << ((wordSize - length) * 8 & 63)
	count, scale := length-uint(negative), 0
	if others := nonDigits(digits); others != 0 {
		at := uint(bits.TrailingZeros64(others)) & 56
		if byte(digits>>at) != point^'0' {
			return unread
		}
		digits = digits&(1<<at-1)<<8 | digits>>at>>8<<8<<at
		count, scale = count-1, int(7-at/8)
	}
	value := eightDigits(digits)
	if nonDigits(digits) != 0 || count == 0 || value < negative { // a decimal cannot be -0
		return unread
	}
	return sdk.Pack(int64(value^-negative+negative), uint8(scale))
}

// nonDigits sets the top bit of the first byte that is above 9, and of no byte before it.
func nonDigits(word uint64) uint64 { return (word + 0x76*eachByte | word) & (0x80 * eachByte) }

// eightDigits joins digit values, of which the lowest byte is the most significant.
func eightDigits(word uint64) uint64 {
	word = word * (10<<8 + 1) >> 8 & 0x00FF00FF00FF00FF
	word = word * (100<<16 + 1) >> 16 & 0x0000FFFF0000FFFF
	return word * (10000<<32 + 1) >> 32
}

// scanDecimal reads a field as digits * 10^exp, if the digits fit and the value is surely in
// range and not -0. It declines a field without a word of spare capacity.
func scanDecimal(field []byte, point byte) (digits int64, exp int, ok bool) {
	end := len(field)
	if end == 0 || cap(field)-end < wordSize {
		return 0, 0, false
	}
	var negative int64
	if field[0] == '-' {
		negative = 1
	}
	start := int(negative)
	if field[0] == '+' {
		start = 1
	}
	value, at := scanDigits(0, field, start)
	count := at - start
	if at < end && field[at] == point {
		start = at + 1
		value, at = scanDigits(value, field, start)
		count, exp = count+at-start, start-at
	}
	if count == 0 || value > math.MaxInt64 || value < uint64(negative) {
		return 0, 0, false
	}
	if at < end {
		written, ok := scanExponent(field[at:])
		if !ok {
			return 0, 0, false
		}
		exp += written
	}
	const surelyInRange = 4900
	return int64(value) ^ -negative + negative, exp, max(exp, -exp) <= surelyInRange
}

var powersOfTen = [wordSize + 1]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}

// scanDigits extends value with the digits from field[at], and says where they end. It saturates.
func scanDigits(value uint64, field []byte, at int) (uint64, int) {
	for {
		word := binary.LittleEndian.Uint64(field[at:at+wordSize]) ^ '0'*eachByte
		count := min(bits.TrailingZeros64(nonDigits(word))/8, len(field)-at)
		over, scaled := bits.Mul64(value, powersOfTen[count])
		sum, carry := bits.Add64(scaled, eightDigits(word<<uint(64-8*count)), 0)
		if over|carry != 0 {
			return math.MaxUint64, at
		}
		if value, at = sum, at+count; count < wordSize {
			return value, at
		}
	}
}

// scanExponent reads the whole of a short text such as e-07.
func scanExponent(text []byte) (exp int, ok bool) {
	if len(text) < 2 || len(text) > 6 || text[0]|0x20 != 'e' {
		return 0, false
	}
	sign, digits := 1, text[1:]
	if text[1] == '-' {
		sign = -1
	}
	if (text[1]-'+')&^2 == 0 { // + or -
		digits = text[2:]
	}
	for _, c := range digits {
		if c-'0' > 9 {
			return 0, false
		}
		exp = exp*10 + int(c-'0')
	}
	return sign * exp, len(digits) > 0
}
