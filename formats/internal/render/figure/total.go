package figure

import (
	"math/big"
	"strings"
)

// smallDigits keeps a value below 2^60, so that adding it to one below 2^62 cannot overflow.
const smallDigits = 18

// A Total is an exact sum of plain decimals. Most never leave int64, since there may be millions.
type Total struct {
	small [smallDigits + 1]int64 // by the number of decimal places
	large big.Rat
	scale int
}

// Add adds a plain decimal.
func (t *Total) Add(decimal string) {
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(decimal, "-"), ".")
	t.scale = max(t.scale, len(fraction))
	if len(whole)+len(fraction) > smallDigits {
		t.large.Add(&t.large, Exact(decimal))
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

func (t *Total) carry() {
	for places, unit := 0, int64(1); places <= smallDigits; places, unit = places+1, 10*unit {
		t.large.Add(&t.large, big.NewRat(t.small[places], unit))
		t.small[places] = 0
	}
}

func (t *Total) String() string {
	t.carry()
	return t.large.FloatString(t.scale)
}

// Aligned gives an amount as many decimal places as the total has, so that a column lines up.
func (t *Total) Aligned(amount string) string {
	if _, fraction, _ := strings.Cut(amount, "."); amount == "" || len(fraction) >= t.scale {
		return amount
	}
	return Exact(amount).FloatString(t.scale)
}
