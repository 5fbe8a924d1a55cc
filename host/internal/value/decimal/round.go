package decimal

import (
	"math"
	"math/big"
	"math/bits"
)

// QuotientScale is the number of places at which Quo rounds.
const QuotientScale = 18

// Round returns d with at most places digits after the point, halves going away from zero.
// Negative places round to tens, hundreds and so on.
func (d Decimal) Round(places int) Decimal {
	dropped := d.scale - places
	if dropped <= 0 {
		return d
	}
	if d.large == nil && dropped <= smallDigits {
		unit := uint64(powers[dropped])
		kept := int64((magnitude(d.small) + unit/2) / unit)
		return Decimal{small: kept * int64(d.Sign()), scale: places}.WithScale(0)
	}
	unit := bigPower(dropped)
	kept := new(big.Int).Rsh(unit, 1)
	kept.Add(kept, d.Abs().coefficient()).Quo(kept, unit)
	if d.Sign() < 0 {
		kept.Neg(kept)
	}
	return fromBig(kept, places).WithScale(0)
}

// Truncate returns d with at most places digits after the point, dropping the rest.
func (d Decimal) Truncate(places int) Decimal {
	dropped := d.scale - places
	switch {
	case dropped <= 0:
		return d
	case d.large == nil && dropped <= smallDigits:
		return Decimal{small: d.small / powers[dropped], scale: places}.WithScale(0)
	}
	return fromBig(new(big.Int).Quo(d.coefficient(), bigPower(dropped)), places).WithScale(0)
}

// Digits counts the digits from the first that is not 0 to the last place.
func (d Decimal) Digits() int {
	if d.large != nil {
		return len(d.Abs().large.Text(10))
	}
	n := 0
	for n <= smallDigits && magnitude(d.small) >= uint64(powers[n]) {
		n++
	}
	return n
}

// RoundSignificant rounds d as Round does, to n digits.
func (d Decimal) RoundSignificant(n int) Decimal { return d.Round(d.scale - (d.Digits() - n)) }

// Trim returns d with no zeros at the end of its fraction.
func (d Decimal) Trim() Decimal {
	for d.large != nil && d.scale > 0 {
		shorter, last := new(big.Int).QuoRem(d.large, big.NewInt(10), new(big.Int))
		if last.Sign() != 0 {
			return d
		}
		d = fromBig(shorter, d.scale-1)
	}
	for d.scale > 0 && d.small%10 == 0 {
		d.small, d.scale = d.small/10, d.scale-1
	}
	return d
}

// Quo returns d / e, rounded as Round does to QuotientScale places and then trimmed.
// It reports false if e is 0.
func (d Decimal) Quo(e Decimal) (quotient Decimal, ok bool) {
	if e.IsZero() {
		return Decimal{}, false
	}
	d, e = d.WithScale(e.scale), e.WithScale(d.scale)
	if d.large == nil && e.large == nil {
		if quotient, fits := divideSmall(d.small, e.small); fits {
			return quotient, true
		}
	}
	// Rounding halves away from zero looks at one more digit only.
	scaled := bigPower(QuotientScale + 1)
	scaled.Mul(scaled, d.coefficient()).Quo(scaled, e.coefficient())
	return fromBig(scaled, QuotientScale+1).Round(QuotientScale).Trim(), true
}

func divideSmall(a, b int64) (quotient Decimal, fits bool) {
	divisor := magnitude(b)
	whole := magnitude(a) / divisor
	high, low := bits.Mul64(magnitude(a)%divisor, uint64(powers[QuotientScale]))
	places, rest := bits.Div64(high, low, divisor)
	if rest >= divisor-rest {
		places++
	}
	fraction := Decimal{small: int64(places), scale: QuotientScale}.Trim()
	high, low = bits.Mul64(whole, uint64(powers[fraction.scale]))
	if high != 0 || low > math.MaxInt64-uint64(fraction.small) {
		return Decimal{}, false
	}
	if fraction.small += int64(low); a < 0 != (b < 0) {
		return fraction.Neg(), true
	}
	return fraction, true
}
