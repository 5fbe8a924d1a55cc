package float80

import "math/bits"

// round returns the value nearest to (hi + lo/2^64) * 2^(exp-63). The top bit of hi is set, and
// the lowest bit of lo also stands for anything nonzero below it.
func round(sign uint16, exp int, hi, lo uint64) Float {
	mant := hi + roundsUp(hi, lo)
	if uint(exp-minExp) > bias-minExp || mant == 0 {
		return roundAtEdge(sign, exp, hi, lo)
	}
	return Float{mant, sign | uint16(exp+bias)}
}

// roundAtEdge is round for results that are subnormal, overflow or carry into the next exponent.
func roundAtEdge(sign uint16, exp int, hi, lo uint64) Float {
	switch {
	case exp >= bias:
		return infinity(sign)
	case exp >= minExp:
		return Float{topBit, sign | uint16(exp+1+bias)}
	}
	hi, lo = shiftRight(hi, lo, uint(minExp-exp))
	hi += roundsUp(hi, lo)
	return Float{hi, sign | uint16(hi>>63)}
}

// roundsUp is 1 if kept + rest/2^64 rounds up, and 0 otherwise.
func roundsUp(kept, rest uint64) uint64 {
	_, carry := bits.Add64(rest, topBit-1, kept&1)
	return carry
}

// normalize is round for a significand whose top bit may be anywhere, or absent.
func normalize(sign uint16, exp int, hi, lo uint64) Float {
	if hi == 0 {
		if lo == 0 {
			return Float{0, sign}
		}
		hi, lo, exp = lo, 0, exp-64
	}
	shift := uint(bits.LeadingZeros64(hi)) & 63
	return round(sign, exp-int(shift), hi<<shift|lo>>1>>(63-shift), lo<<shift)
}

// shiftRight shifts 128 bits, setting the lowest if any nonzero bit falls off.
func shiftRight(hi, lo uint64, n uint) (uint64, uint64) {
	switch {
	case n < 64:
		return hi >> n, hi<<(64-n) | lo>>n | sticky(lo<<(64-n))
	case n < 128:
		return 0, hi>>(n-64) | sticky(hi<<(128-n)|lo)
	}
	return 0, sticky(hi | lo)
}

func sticky(lost uint64) uint64 { return (lost | -lost) >> 63 }
