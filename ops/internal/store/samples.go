package store

import (
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/float80"
)

// Samples keeps every value of one column that is not missing, by group and in source order.
//
// Values are narrow, taking four bytes, for as long as they are all small multiples of one power
// of ten. From the first that is not, they are wide. A wide decimal takes one word, as it came; any
// other value takes two: its sign and exponent tagged TagFloat, and then its significand.
type Samples struct {
	call   *sdk.Call
	narrow chains[int32]
	wide   chains[sdk.Packed]
	isWide bool
	scale  uint8
	// factors bring a decimal to the scale, by its tag. They are nil until a value has come.
	factors []int64
}

func (s *Samples) add(values *sdk.Values, column *sdk.Numbers) (row int, err error) {
	if !s.isWide {
		if row, err = s.addNarrow(values, column.Packed); err != nil || row == len(values.Groups) {
			return row, err
		}
		s.isWide = true
	}
	if err := s.wide.tails.Grow(s.call, values.NumGroups); err != nil {
		return row, err
	}
	for ; row < len(values.Groups); row++ {
		if row += s.addWideWhileRoom(values.Groups[row:], column.Packed[row:], column.Floats); row == len(values.Groups) {
			break
		}
		if err := s.addWide(s.wide.tails.At(values.Groups[row]), column.Packed[row], column.Floats); err != nil {
			return row, err
		}
	}
	return row, nil
}

// chooseScale takes the greatest scale among the first values.
func (s *Samples) chooseScale(words []sdk.Packed) {
	for _, word := range words {
		if word.Tag() <= sdk.MaxScale && int(word.Tag()) >= len(s.factors) {
			s.scale, s.factors = word.Tag(), make([]int64, word.Tag()+1)
		}
	}
	for tag, factor := len(s.factors)-1, int64(1); tag >= 0; tag-- {
		s.factors[tag], factor = factor, min(10*factor, 1<<31+1)
	}
}

// narrowed is short enough to be inlined.
func narrowed(word sdk.Packed, factors []int64) (digits int32, ok bool) {
	if int(word.Tag()) >= len(factors) {
		return 0, false
	}
	scaled := int64(int32(word.Payload())) * factors[word.Tag()]
	return int32(scaled), (uint64(word.Payload()+1<<31)|uint64(scaled+1<<31))>>32 == 0
}

// addNarrow stops at a value that must be wide.
func (s *Samples) addNarrow(values *sdk.Values, words []sdk.Packed) (row int, err error) {
	if s.factors == nil {
		s.chooseScale(words)
	}
	if err := s.narrow.tails.Grow(s.call, values.NumGroups); err != nil {
		return 0, err
	}
	for groups := values.Groups; row < len(groups); row++ {
		if row += s.addNarrowWhileRoom(groups[row:], words[row:]); row == len(groups) {
			break
		}
		if digits, ok := narrowed(words[row], s.factors); ok {
			err = s.narrow.push(s.call, s.narrow.tails.At(groups[row]), digits)
		} else if words[row].Tag() != sdk.TagMissing {
			break
		}
		if err != nil {
			break
		}
	}
	return row, err
}

// addNarrowWhileRoom is the common case, free of calls so that all it needs stays in registers.
func (s *Samples) addNarrowWhileRoom(groups []uint32, words []sdk.Packed) int {
	tails, slabs, factors := s.narrow.tails, s.narrow.slabs, s.factors
	words = words[:len(groups)]
	for row, group := range groups {
		t := tails.At(group)
		digits, ok := narrowed(words[row], factors)
		if !ok || t.free == 0 {
			return row
		}
		slabs[t.next>>slabBits][t.next%maxSlab] = digits
		t.next++
		t.free--
	}
	return len(groups)
}

func (s *Samples) addWideWhileRoom(groups []uint32, words []sdk.Packed, floats []float80.Float) int {
	tails, slabs := s.wide.tails, s.wide.slabs
	words = words[:len(groups)]
	for row, group := range groups {
		switch t, word := tails.At(group), words[row]; {
		case word.Tag() <= sdk.MaxScale && t.free > 0:
			slabs[t.next>>slabBits][t.next%maxSlab] = word
			t.next++
			t.free--
		case word.Tag() == sdk.TagFloat && t.free > 1:
			pair := slabs[t.next>>slabBits][t.next%maxSlab:][:2]
			pair[0], pair[1] = floatWords(floats[word.Payload()])
			t.next += 2
			t.free -= 2
		default:
			return row
		}
	}
	return len(groups)
}

func floatWords(x float80.Float) (first, second sdk.Packed) {
	signExp, mant := x.Bits()
	return sdk.Pack(int64(signExp), sdk.TagFloat), sdk.Packed(mant)
}

func (s *Samples) addWide(t *tail, word sdk.Packed, floats []float80.Float) error {
	switch word.Tag() {
	case sdk.TagMissing:
		return nil
	case sdk.TagFloat:
		var first sdk.Packed
		first, word = floatWords(floats[word.Payload()])
		if err := s.wide.push(s.call, t, first); err != nil {
			return err
		}
	}
	return s.wide.push(s.call, t, word)
}

// Load copies a group's values into dst, reusing its memory. It says whether they are all decimals
// of one scale.
func (s *Samples) Load(dst *sdk.Numbers, group int) (uniform bool, err error) {
	narrow, wide := s.narrow.last(group), s.wide.last(group)
	end := s.narrow.count(narrow) + s.wide.count(wide)
	if err := Resize(s.call, &dst.Packed, end); err != nil {
		return false, err
	}
	dst.Floats, uniform = dst.Floats[:0], wide.size == 0
	for wide.size > 0 {
		var words []sdk.Packed
		words, wide = s.wide.block(wide)
		end -= copy(dst.Packed[end-len(words):], words)
	}
	for narrow.size > 0 {
		var words []int32
		words, narrow = s.narrow.block(narrow)
		end -= len(words)
		widen(dst.Packed[end:], words, s.scale)
	}
	if uniform {
		return true, nil
	}
	some, all := tagBits(dst.Packed)
	if some&sdk.TagFloat == 0 {
		return some == all, nil
	}
	return false, s.unpackFloats(dst)
}

func widen(dst []sdk.Packed, digits []int32, scale uint8) {
	dst = dst[:len(digits)]
	for i, n := range digits {
		dst[i] = sdk.Pack(int64(n), scale)
	}
}

// tagBits returns the bits that are set in some tag, and those set in all.
func tagBits(words []sdk.Packed) (some, all uint8) {
	or, and := sdk.Packed(0), sdk.Packed(-1)
	for ; len(words) >= 4; words = words[4:] {
		or |= (words[0] | words[1]) | (words[2] | words[3])
		and &= (words[0] & words[1]) & (words[2] & words[3])
	}
	for _, word := range words {
		or, and = or|word, and&word
	}
	return or.Tag(), and.Tag()
}

// unpackFloats turns each pair of words that holds a float into an ordinary row.
func (s *Samples) unpackFloats(dst *sdk.Numbers) error {
	words := dst.Packed
	if err := Resize(s.call, &dst.Floats, len(words)/2); err != nil {
		return err
	}
	dst.Reset()
	for i := 0; i < len(words); i++ {
		if word := words[i]; word.Tag() == sdk.TagFloat {
			i++
			dst.Append(float80.FromBits(uint16(word.Payload()), uint64(words[i])))
		} else {
			dst.Packed = append(dst.Packed, word)
		}
	}
	return nil
}
