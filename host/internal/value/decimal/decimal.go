// Package decimal is exact decimal arithmetic. Numbers of up to 18 digits never allocate.
package decimal

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
)

// A Decimal is an immutable integer coefficient divided by a power of ten. The zero value is 0.
type Decimal struct {
	small int64    // the coefficient unless large is set; never math.MinInt64, so that it negates
	large *big.Int // set only when the coefficient does not fit small
	scale int      // digits after the point; never negative
}

const smallDigits = 18

var powers = [smallDigits + 1]int64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18,
}

// New returns coefficient / 10^scale. The coefficient has at most 18 digits.
func New(coefficient int64, scale int) Decimal { return Decimal{small: coefficient, scale: scale} }

// FromInt returns n as a Decimal.
func FromInt(n int64) Decimal {
	if n == math.MinInt64 {
		return Decimal{large: big.NewInt(n)}
	}
	return Decimal{small: n}
}

func fromBig(coefficient *big.Int, scale int) Decimal {
	if coefficient.BitLen() < 64 {
		return Decimal{small: coefficient.Int64(), scale: scale}
	}
	return Decimal{large: coefficient, scale: scale}
}

// coefficient returns a value that the caller must not change.
func (d Decimal) coefficient() *big.Int {
	if d.large != nil {
		return d.large
	}
	return big.NewInt(d.small)
}

func bigPower(n int) *big.Int {
	if n <= smallDigits {
		return big.NewInt(powers[n])
	}
	return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil)
}

func magnitude(n int64) uint64 { return uint64(max(n, -n)) }

func multiplySmall(a, b int64) (product int64, fits bool) {
	high, low := bits.Mul64(magnitude(a), magnitude(b))
	return a * b, high == 0 && low <= math.MaxInt64
}

// Scale returns the number of digits after the point.
func (d Decimal) Scale() int { return d.scale }

// WithScale pads d with zeros to at least n digits after the point.
func (d Decimal) WithScale(n int) Decimal {
	zeros := n - d.scale
	if zeros <= 0 {
		return d
	}
	if d.large == nil && zeros <= smallDigits {
		if padded, fits := multiplySmall(d.small, powers[zeros]); fits {
			return Decimal{small: padded, scale: n}
		}
	}
	power := bigPower(zeros)
	return fromBig(power.Mul(power, d.coefficient()), n)
}

// Sign returns -1, 0 or 1.
func (d Decimal) Sign() int {
	if d.large != nil {
		return d.large.Sign()
	}
	return cmp.Compare(d.small, 0)
}

// IsZero reports whether d is 0, at any scale.
func (d Decimal) IsZero() bool { return d.large == nil && d.small == 0 }

// Neg returns -d.
func (d Decimal) Neg() Decimal {
	if d.large != nil {
		d.large = new(big.Int).Neg(d.large)
	}
	d.small = -d.small
	return d
}

// Abs returns the magnitude of d.
func (d Decimal) Abs() Decimal {
	if d.Sign() < 0 {
		return d.Neg()
	}
	return d
}

// Add returns d + e, at the greater of their scales.
func (d Decimal) Add(e Decimal) Decimal {
	if d.scale != e.scale {
		d, e = d.WithScale(e.scale), e.WithScale(d.scale)
	}
	sum := d.small + e.small
	overflows := (sum^d.small)&(sum^e.small) < 0 || sum == math.MinInt64
	if d.large == nil && e.large == nil && !overflows {
		return Decimal{small: sum, scale: d.scale}
	}
	return fromBig(new(big.Int).Add(d.coefficient(), e.coefficient()), d.scale)
}

// Sub returns d - e, at the greater of their scales.
func (d Decimal) Sub(e Decimal) Decimal { return d.Add(e.Neg()) }

// Mul returns d × e, at the sum of their scales.
func (d Decimal) Mul(e Decimal) Decimal {
	scale := d.scale + e.scale
	if product, fits := multiplySmall(d.small, e.small); fits && d.large == nil && e.large == nil {
		return Decimal{small: product, scale: scale}
	}
	return fromBig(new(big.Int).Mul(d.coefficient(), e.coefficient()), scale)
}

// Cmp compares values, whatever their scales, and returns -1, 0 or 1.
func (d Decimal) Cmp(e Decimal) int {
	if d.scale != e.scale {
		d, e = d.WithScale(e.scale), e.WithScale(d.scale)
	}
	if d.large == nil && e.large == nil {
		return cmp.Compare(d.small, e.small)
	}
	return d.coefficient().Cmp(e.coefficient())
}

// Int64 returns d if it is a whole number that fits.
func (d Decimal) Int64() (n int64, ok bool) {
	d = d.Trim()
	return d.small, d.large == nil && d.scale == 0
}

// Coefficient returns d × 10^Scale, if it fits.
func (d Decimal) Coefficient() (n int64, fits bool) { return d.small, d.large == nil }
