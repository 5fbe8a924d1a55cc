package float80

import (
	"encoding/binary"
	"math/big"
	"math/bits"
)

const (
	// maxFastDigits leaves 64 bits room for one digit more.
	maxFastDigits = 18
	// maxPlaces is where the longest fraction ends; only zeros follow.
	maxPlaces = 16445
)

// toDigits rounds the magnitude of x to count significant digits, using the memory of buffer.
func (x Float) toDigits(buffer []byte, count int) decimal {
	if x.IsZero() {
		return decimal{append(buffer, '0'), 1}
	}
	_, exp := x.unpack()
	// Scaling by log10(2) places the point exactly, or one digit too far left.
	point := exp*1292913986>>32 + 1
	if count <= maxFastDigits {
		limit := pow5[count] << count
		n, ok := x.scaled(count - point)
		if n >= limit {
			point++
			n, ok = x.scaled(count - point)
		}
		if ok {
			return decimal{formatUint(buffer, n, count), point}
		}
	}
	for {
		if d := x.toPlaces(buffer, count-point); d.point > point {
			point++
		} else {
			return d
		}
	}
}

// toPlaces rounds the magnitude of x to a multiple of 10^-places.
func (x Float) toPlaces(buffer []byte, places int) decimal {
	if n, ok := x.scaled(places); ok {
		count := bits.Len64(n|1) * 1233 >> 12
		if n|1 >= pow5[count]<<count {
			count++
		}
		return decimal{formatUint(buffer, n, count), count - places}
	}
	places = min(places, maxPlaces)
	digits := x.scaledBig(places).Text(10)
	return decimal{append(buffer, digits...), len(digits) - places}
}

// scaled rounds |x| * 10^places to an integer, if 128-bit arithmetic can.
func (x Float) scaled(places int) (n uint64, ok bool) {
	if x.IsZero() {
		return 0, true
	}
	mant, exp := x.unpack()
	var product wide
	exact := uint(places) <= maxPow5
	switch {
	case exact:
		product.hi, product.lo = bits.Mul64(mant, pow5[places])
		product = newWide(product.uint128, exp+64+places)
	case places < -maxNearPow10 || places > maxNearPow10:
		return 0, false
	default:
		product = wide{uint128{mant, 0}, exp}.mul(nearPow10(places))
	}
	if product.exp > 63 {
		return 0, false
	}
	n, rest := shiftRight(product.hi, product.lo, uint(63-product.exp))
	rounded, carry := bits.Add64(n, roundsUp(n, rest), 0)
	return rounded, carry == 0 && (exact || !nearHalf(rest, nearSlack))
}

// scaledBig is scaled for any size.
func (x Float) scaledBig(places int) *big.Int {
	mant, exp := x.unpack()
	n, divisor := new(big.Int).SetUint64(mant), bigPow5(max(-places, 0))
	n.Mul(n, bigPow5(max(places, 0)))
	if shift := exp - 63 + places; shift >= 0 {
		n.Lsh(n, uint(shift))
	} else {
		divisor.Lsh(divisor, uint(-shift))
	}
	n, rest := n.QuoRem(n, divisor, new(big.Int))
	if side := rest.Lsh(rest, 1).Cmp(divisor); side > 0 || side == 0 && n.Bit(0) == 1 {
		n.Add(n, big.NewInt(1))
	}
	return n
}

// shortest rounds a positive normal x to digits that read back as x. Any text of up to 18 digits
// survives a trip through binary80, so 18 rounded digits are such a text followed by zeros.
func (x Float) shortest(buffer []byte) decimal {
	const alwaysEnough = 21
	for count := maxFastDigits; count < alwaysEnough; count++ {
		d := x.toDigits(buffer, count)
		text := numeral{fraction: d.digits, exp: d.point}
		if back, inRange := text.decimal(0); inRange && back == x {
			return d
		}
	}
	return x.toDigits(buffer, alwaysEnough)
}

// formatUint returns the last count digits of n, in a buffer with room for 24.
func formatUint(buffer []byte, n uint64, count int) []byte {
	buffer = buffer[:24]
	if count > 16 {
		binary.LittleEndian.PutUint64(buffer, eightDigits(n/1e16))
		n %= 1e16
	}
	binary.LittleEndian.PutUint64(buffer[8:], eightDigits(n/1e8))
	binary.LittleEndian.PutUint64(buffer[16:], eightDigits(n%1e8))
	return buffer[24-count:]
}

// eightDigits spells n, which is below 1e8, by halving lanes: 4 digits each, then 2, then 1.
func eightDigits(n uint64) uint64 {
	lanes := n/10000 | n%10000<<32
	high := lanes * 10486 >> 20 & 0x7F_0000007F
	lanes = high | (lanes-100*high)<<16
	high = lanes * 103 >> 10 & 0x000F_000F_000F_000F
	return high | (lanes-10*high)<<8 | 0x3030303030303030
}
