package render

import (
	"math"
	"math/big"
	"slices"
	"sort"
	"strconv"
	"strings"
)

// smallDigits keeps a value below 2^60, so that adding it to one below 2^62 cannot overflow.
const smallDigits = 18

// A total is an exact sum of plain decimals. Most never leave int64, since there may be millions.
type total struct {
	small [smallDigits + 1]int64 // by the number of decimal places
	large big.Rat
	scale int
}

func (t *total) add(decimal string) {
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(decimal, "-"), ".")
	t.scale = max(t.scale, len(fraction))
	if len(whole)+len(fraction) > smallDigits {
		t.large.Add(&t.large, exact(decimal))
		return
	}
	var units int64
	for _, digit := range []byte(decimal) {
		if digit >= '0' {
			units = 10*units + int64(digit-'0')
		}
	}
	if strings.HasPrefix(decimal, "-") {
		units = -units
	}
	sum := &t.small[len(fraction)]
	if *sum += units; *sum > 1<<62 || *sum < -1<<62 {
		t.carry()
	}
}

func (t *total) carry() {
	for places, unit := 0, int64(1); places <= smallDigits; places, unit = places+1, 10*unit {
		t.large.Add(&t.large, big.NewRat(t.small[places], unit))
		t.small[places] = 0
	}
}

func (t *total) String() string {
	t.carry()
	return t.large.FloatString(t.scale)
}

func exact(decimal string) *big.Rat {
	if value, ok := new(big.Rat).SetString(decimal); ok {
		return value
	}
	return new(big.Rat)
}

// magnitude is close enough to choose what to show. It is 0 for anything but a number.
func magnitude(number string) float64 {
	value, _ := strconv.ParseFloat(number, 64) // out of range is infinite
	if math.IsNaN(value) {
		return 0
	}
	return math.Abs(value)
}

// A ranking keeps the items of the highest score, highest first, and among equals the earliest.
type ranking[T any] struct {
	items  []T
	scores []float64
}

// offer calls item only if it is to be kept.
func (r *ranking[T]) offer(score float64, limit int, item func() T) (kept bool) {
	place := sort.Search(len(r.scores), func(i int) bool { return r.scores[i] < score })
	if place >= limit {
		return false
	}
	r.items, r.scores = first(slices.Insert(r.items, place, item()), limit), first(slices.Insert(r.scores, place, score), limit)
	return true
}
