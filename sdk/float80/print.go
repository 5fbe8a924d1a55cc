package float80

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strconv"
)

// String returns the shortest text that Parse reads back as x, without an exponent unless x is
// below 1e-7 or at least 1e21. The payload of a NaN is lost.
func (x Float) String() string { return string(x.AppendShortest(nil)) }

// AppendShortest appends what String returns.
func (x Float) AppendShortest(dst []byte) []byte {
	if !x.IsFinite() || x.IsZero() {
		return x.Append(dst, 'g', 1)
	}
	if x.Signbit() {
		dst = append(dst, '-')
	}
	if x.field() == 0 { // Parse takes a subnormal value only if its text is exact
		return x.appendHexadecimal(dst, -1)
	}
	var buffer [32]byte
	d := x.Abs().shortest(buffer[:0]).trimmed()
	if d.point < -6 || d.point > 21 {
		return d.appendExponential(dst, len(d.digits)-1)
	}
	return d.appendPlain(dst, len(d.digits)-d.point)
}

// Append appends x as C's printf prints a long double, for the verb 'e', 'f', 'g' or 'a' and no
// flags. A negative precision stands for none. The verb 'a' follows glibc: 1 is 0x8p-3.
func (x Float) Append(dst []byte, verb byte, precision int) []byte {
	if verb == 'g' {
		if text, ok := x.appendEveryday(dst, precision); ok {
			return text
		}
	}
	if x.Signbit() {
		dst = append(dst, '-')
	}
	switch {
	case x.IsNaN():
		return append(dst, "nan"...)
	case x.IsInf():
		return append(dst, "inf"...)
	case verb == 'a':
		return x.appendHexadecimal(dst, precision)
	case precision < 0:
		precision = 6
	}
	var buffer [32]byte
	switch verb {
	case 'e':
		return x.toDigits(buffer[:0], precision+1).appendExponential(dst, precision)
	case 'f':
		return x.toPlaces(buffer[:0], precision).appendPlain(dst, precision)
	}
	precision = max(precision, 1)
	d := x.toDigits(buffer[:0], precision).trimmed()
	if d.point < -3 || d.point > precision {
		return d.appendExponential(dst, len(d.digits)-1)
	}
	return d.appendPlain(dst, len(d.digits)-d.point)
}

// appendEveryday is the verb 'g' for up to 16 digits and a magnitude of at least 1 that needs no
// exponent. It has no loop and, since signs and lengths vary at random, hardly a branch.
func (x Float) appendEveryday(dst []byte, precision int) ([]byte, bool) {
	const maxDigits, room = 16, 40
	exp := x.field() - bias
	if uint(exp) > 53 || uint(precision-1) >= maxDigits {
		return dst, false
	}
	point := exp*1233>>12 + 1
	point += int((pow5[point]<<(point&63) - 1 - x.mant>>((63-exp)&63)) >> 63)
	places := precision - point
	if places < 0 {
		return dst, false
	}
	hi, lo := bits.Mul64(x.mant, pow5[places]<<(places&63))
	cut := uint(63-exp) & 63
	n := hi<<(-cut&63) | lo>>cut
	n += roundsUp(n, lo<<(-cut&63))
	if n *= pow5[maxDigits-precision] << ((maxDigits - precision) & 63); n >= 1e16 {
		return dst, false
	}
	front, back := eightDigits(n/1e8), eightDigits(n%1e8)
	const zeros = 0x3030303030303030
	count := bits.Len64(front^zeros) + 7
	if tail := bits.Len64(back^zeros) + 64 + 7; back != zeros {
		count = tail
	}
	if count /= 8; count > point {
		count++
	}
	dst = slices.Grow(dst, room)
	out, sign := (*[room]byte)(dst[len(dst):len(dst)+room]), int(x.signExp>>15)
	out[0] = '-'
	binary.LittleEndian.PutUint64(out[sign:], front)
	binary.LittleEndian.PutUint64(out[sign+8:], back)
	// The digits after the point are written again, one place further on.
	if point >= 8 {
		front, back = back, 0
	}
	shift := uint(8*point) & 63
	binary.LittleEndian.PutUint64(out[sign+point+1:], front>>shift|back<<1<<(63-shift))
	binary.LittleEndian.PutUint64(out[sign+point+9:], back>>shift)
	out[sign+point] = '.'
	return dst[:len(dst)+sign+max(count, point)], true
}

// A decimal is 0.digits * 10^point. The digits go on with as many zeros as are needed.
type decimal struct {
	digits []byte
	point  int
}

func (d decimal) trimmed() decimal {
	n := len(d.digits)
	for n > 1 && d.digits[n-1] == '0' {
		n--
	}
	return decimal{d.digits[:n], d.point}
}

func (d decimal) appendPlain(dst []byte, places int) []byte {
	whole := min(max(d.point, 0), len(d.digits))
	if d.point > 0 {
		dst = appendZeros(append(dst, d.digits[:whole]...), d.point-whole)
	} else {
		dst = append(dst, '0')
	}
	if places <= 0 {
		return dst
	}
	dst = append(dst, '.')
	end := len(dst) + places
	dst = append(appendZeros(dst, -d.point), d.digits[whole:]...)
	return appendZeros(dst, end-len(dst))
}

func (d decimal) appendExponential(dst []byte, places int) []byte {
	dst = decimal{d.digits, 1}.appendPlain(dst, places)
	return appendExponent(append(dst, 'e'), d.point-1, 10)
}

// appendExponent writes a sign, and a leading zero if the magnitude is under padBelow.
func appendExponent(dst []byte, exp, padBelow int) []byte {
	if exp < 0 {
		dst, exp = append(dst, '-'), -exp
	} else {
		dst = append(dst, '+')
	}
	if exp < padBelow {
		dst = append(dst, '0')
	}
	return strconv.AppendInt(dst, int64(exp), 10)
}

func appendZeros(dst []byte, n int) []byte {
	for range n {
		dst = append(dst, '0')
	}
	return dst
}

func (x Float) appendHexadecimal(dst []byte, places int) []byte {
	const allPlaces = 15
	mant, exp := x.mant, max(x.field(), 1)-bias-3
	if mant == 0 {
		exp = 0
	}
	if places < 0 {
		places = max(allPlaces-bits.TrailingZeros64(mant)/4, 0)
	} else if places < allPlaces {
		cut := uint(4 * (allPlaces - places))
		kept, rest := shiftRight(mant, 0, cut)
		if mant = (kept + roundsUp(kept, rest)) << cut; mant == 0 && kept != 0 {
			mant, exp = 1<<60, exp+4
		}
	}
	var digits [allPlaces + 1]byte
	for i := range digits {
		digits[i] = "0123456789abcdef"[mant>>(60-4*i)&0xF]
	}
	dst = decimal{digits[:min(places, allPlaces)+1], 1}.appendPlain(append(dst, "0x"...), places)
	return appendExponent(append(dst, 'p'), exp, 0)
}
