package number

import (
	"math"
	"slices"

	"github.com/tieout/tieout/sdk"
)

// Vector sets dst to the numbers that Column would read from the text of a vector of decimals or
// doubles with no null. Widening a double would give other bits than its shortest text does.
func (p Parser) Vector(dst *sdk.Numbers, v *sdk.Vector) {
	dst.Reset()
	dst.Packed = slices.Grow(dst.Packed, v.Len())[:v.Len()]
	if v.Type.Kind == sdk.KindDecimal {
		for row, digits := range v.Ints {
			dst.Packed[row] = packDecimal(dst, digits, -v.Type.Scale)
		}
		return
	}
	if packDoubles(dst.Packed, v.Floats, likelyScale(v.Floats)) {
		return
	}
	var text []byte
	for row, word := range dst.Packed {
		if word != unread {
			continue
		}
		text = sdk.AppendFloat(text[:0], v.Floats[row], 64)
		if digits, exp, ok := scanDecimal(text, '.'); ok {
			dst.Packed[row] = packDecimal(dst, digits, exp)
		} else {
			dst.Packed[row], _ = p.pack(dst, text) // every double is a number in range
		}
	}
}

// likelyScale returns the places that the first doubles have.
func likelyScale(doubles []float64) uint8 {
	var packed [32]sdk.Packed
	first := doubles[:min(len(doubles), len(packed))]
	for _, scale := range [...]uint8{2, 4, 6, 9} {
		if packDoubles(packed[:len(first)], first, scale) {
			return scale
		}
	}
	return 0
}

const (
	// Below shortDigits, no two decimals of one scale are the same double, so one that reads back to a
	// double has the value of its shortest text.
	shortDigits = 1e15
	// Adding roundingBias to a smaller double rounds it to a whole number, which stands in the low bits.
	roundingBias = 0x1.8p52
)

// packDoublesPortable packs each double that is a short decimal of a scale, and marks the others
// unread. It reports whether there were none of those.
func packDoublesPortable(dst []sdk.Packed, doubles []float64, scale uint8) (all bool) {
	unit, all := math.Pow10(int(scale)), true
	for row, x := range doubles[:len(dst)] {
		biased := float64(x*unit) + roundingBias
		if digits := biased - roundingBias; digits/unit == x && math.Abs(digits) < shortDigits {
			dst[row] = sdk.Pack(int64(math.Float64bits(biased)-math.Float64bits(roundingBias)), scale)
		} else {
			dst[row], all = unread, false
		}
	}
	return all
}
