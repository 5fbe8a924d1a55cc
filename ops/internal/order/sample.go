package order

import (
	"math"
	"math/bits"

	"github.com/tieout/tieout/ops/internal/store"
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/float80"
)

// A sample is a working copy of one group's values. If they can all be decimals of one scale, the
// Packed words themselves are ranked, and only those chosen are converted. Otherwise row i is
// Floats[i].
type sample struct {
	sdk.Numbers
	call             *sdk.Call
	decimal          bool
	hasNaN, isSorted bool
	keys             []sdk.Packed
	spare            []float
	err              error // lack of memory, after which results mean nothing
}

func (s *sample) load(samples *store.Samples, group int) {
	s.hasNaN, s.isSorted = false, false
	s.decimal, s.err = samples.Load(&s.Numbers, group)
	if s.err != nil || s.decimal {
		return
	}
	if s.decimal = len(s.Floats) == 0 && rescale(s.Packed); !s.decimal {
		s.replace(func(x float) float { return x })
	}
}

// rescale brings decimals to their greatest scale. If one does not fit it reports false, with
// every value still intact.
func rescale(words []sdk.Packed) bool {
	var scale uint8
	for _, word := range words {
		scale = max(scale, word.Tag())
	}
	const maxPayload = 1<<55 - 1
	var factors [sdk.MaxScale + 1]int64 // by tag
	for tag, factor := int(scale), int64(1); tag >= 0; tag-- {
		factors[tag], factor = factor, min(10*factor, maxPayload+1)
	}
	for i, word := range words {
		digits, factor := word.Payload(), factors[word.Tag()]
		if over, size := bits.Mul64(uint64(max(digits, -digits)), uint64(factor)); over != 0 || size > maxPayload {
			return false
		}
		words[i] = sdk.Pack(digits*factor, scale)
	}
	return true
}

// replace turns every value x into the float f(x).
func (s *sample) replace(f func(float) float) {
	if !resize(s, &s.spare, s.Len()) {
		return
	}
	s.decimal, s.hasNaN, s.isSorted = false, false, false
	for i := range s.Packed {
		x, _ := s.At(i)
		x = f(x)
		s.spare[i], s.Packed[i] = x, sdk.Pack(int64(i), sdk.TagFloat)
		s.hasNaN = s.hasNaN || x.IsNaN()
	}
	s.Floats, s.spare = s.spare, s.Floats
}

func resize[T any](s *sample, scratch *[]T, n int) bool {
	if s.err == nil {
		s.err = store.Resize(s.call, scratch, n)
	}
	return s.err == nil
}

func (s *sample) sort() {
	switch {
	case s.isSorted:
	case s.decimal:
		sortWords(s.Packed, depthLimit(s.Len()))
	case resize(s, &s.spare, s.Len()/2):
		mergeSort(s.Floats, s.spare)
	}
	s.isSorted = true
}

// differ reports whether one of two rows is less than the other.
func (s *sample) differ(i, j int) bool {
	if s.decimal {
		return s.Packed[i] != s.Packed[j]
	}
	order, _ := s.Floats[i].Cmp(s.Floats[j])
	return order != 0
}

// neighbours returns what sorting would put at rank and just after it. After the last rank, the
// second value means nothing.
func (s *sample) neighbours(rank int) (low, high float) {
	next := min(rank+1, s.Len()-1)
	switch {
	case s.decimal:
		a, b := selectPair(s.Packed, rank)
		scale := -int(a.Tag())
		return float80.FromDecimal(a.Payload(), scale), float80.FromDecimal(b.Payload(), scale)
	case s.hasNaN || s.Len() <= 4:
		s.sort()
		return s.Floats[rank], s.Floats[next]
	case !resize(s, &s.keys, s.Len()):
		return low, high
	}
	// Selecting by coarse keys leaves only the values that tie with the two chosen to be sorted.
	for i, x := range s.Floats {
		s.keys[i] = coarseKey(x)
	}
	a, b := selectPair(s.keys, rank)
	below, ties := 0, 0
	for _, key := range s.keys {
		below += count(key < a)
		ties += count(uint64(key-a) <= uint64(b-a))
	}
	if !resize(s, &s.spare, ties+ties/2) {
		return low, high
	}
	tied := s.spare[:0]
	for _, x := range s.Floats {
		if uint64(coarseKey(x)-a) <= uint64(b-a) {
			tied = append(tied, x)
		}
	}
	mergeSort(tied, s.spare[ties:])
	return tied[rank-below], tied[next-below]
}

// coarseKey keeps the order of values that are not NaNs, but merges close ones and the two zeros.
func coarseKey(x float) sdk.Packed {
	signExp, mant := x.Bits()
	key, negative := sdk.Packed((uint64(signExp)<<48|mant>>16)&math.MaxInt64), -sdk.Packed(signExp>>15)
	return key ^ negative - negative
}

// mergeSort is stable and needs half as much spare room. Its exact steps define where NaNs end up.
func mergeSort(values, spare []float) {
	half := len(values) / 2
	if half == 0 {
		return
	}
	mergeSort(values[:half], spare)
	mergeSort(values[half:], spare)
	left, right := spare[:copy(spare, values[:half])], values[half:]
	for ; len(left) > 0 && len(right) > 0; values = values[1:] {
		if right[0].Less(left[0]) {
			values[0], right = right[0], right[1:]
		} else {
			values[0], left = left[0], left[1:]
		}
	}
	copy(values, left)
}
