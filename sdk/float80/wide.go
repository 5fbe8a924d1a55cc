package float80

import (
	"math"
	"math/big"
	"math/bits"
	"sync"
)

type uint128 struct{ hi, lo uint64 }

func (a uint128) add(b uint128) uint128 {
	lo, carry := bits.Add64(a.lo, b.lo, 0)
	hi, _ := bits.Add64(a.hi, b.hi, carry)
	return uint128{hi, lo}
}

func (a uint128) sub(b uint128) uint128 {
	lo, borrow := bits.Sub64(a.lo, b.lo, 0)
	hi, _ := bits.Sub64(a.hi, b.hi, borrow)
	return uint128{hi, lo}
}

// times returns the low 128 bits of the product.
func (a uint128) times(n uint64) uint128 {
	hi, lo := bits.Mul64(a.lo, n)
	return uint128{hi + a.hi*n, lo}
}

// mulHigh returns the high 128 bits of the product, short by less than 3.
func (a uint128) mulHigh(b uint128) uint128 {
	hi, lo := bits.Mul64(a.hi, b.hi)
	left, _ := bits.Mul64(a.hi, b.lo)
	right, _ := bits.Mul64(a.lo, b.hi)
	lo, carry := bits.Add64(lo, left, 0)
	hi += carry
	lo, carry = bits.Add64(lo, right, 0)
	return uint128{hi + carry, lo}
}

// over returns the quotient, rounded down.
func (a uint128) over(n uint64) uint128 {
	lo, _ := bits.Div64(a.hi%n, a.lo, n)
	return uint128{a.hi / n, lo}
}

// down and up shift by 1 to 63 bits.
func (a uint128) down(n uint) uint128 { return uint128{a.hi >> n, a.hi<<(64-n) | a.lo>>n} }
func (a uint128) up(n uint) uint128   { return uint128{a.hi<<n | a.lo>>(64-n), a.lo << n} }

// negatedIf takes a mask of all ones or all zeros.
func (a uint128) negatedIf(mask uint64) uint128 {
	return uint128{a.hi ^ mask, a.lo ^ mask}.sub(uint128{mask, mask})
}

// signMask is all ones if a is negative in two's complement.
func (a uint128) signMask() uint64 { return uint64(int64(a.hi) >> 63) }

func mulHigh64(a, b uint64) uint64 {
	hi, _ := bits.Mul64(a, b)
	return hi
}

func uint128FromBig(n *big.Int) uint128 {
	low := new(big.Int).And(n, new(big.Int).SetUint64(math.MaxUint64))
	return uint128{new(big.Int).Rsh(n, 64).Uint64(), low.Uint64()}
}

// A wide is a positive number with a 128-bit significand, whose top bit is set and is worth 2^exp.
type wide struct {
	uint128
	exp int
}

// newWide normalises a nonzero n whose bit 127 is worth 2^exp.
func newWide(n uint128, exp int) wide {
	if n.hi == 0 {
		n, exp = uint128{n.lo, 0}, exp-64
	}
	shift := uint(bits.LeadingZeros64(n.hi)) & 63
	return wide{uint128{n.hi<<shift | n.lo>>1>>(63-shift), n.lo << shift}, exp - int(shift)}
}

// wideFromBig truncates n * 2^exp.
func wideFromBig(n *big.Int, exp int) wide {
	top := new(big.Int).Lsh(n, 128)
	return wide{uint128FromBig(top.Rsh(top, uint(n.BitLen()))), exp + n.BitLen() - 1}
}

func (a wide) mul(b wide) wide { return newWide(a.mulHigh(b.uint128), a.exp+b.exp+1) }

// nearHalf reports whether an error of slack could put a fraction on the other side of one half.
func nearHalf(fraction, slack uint64) bool { return fraction-(topBit-slack) <= 2*slack }

const (
	pow10Step    = maxPow5 + 1
	pow10Steps   = 180
	maxNearPow10 = pow10Step*pow10Steps - 1
	// nearSlack bounds the error, in last places, of a product with nearPow10. Each of at most
	// 182 multiplications adds a relative error below 2^-124.
	nearSlack = 1 << 13
)

// nearPow10 approximates 10^exp.
func nearPow10(exp int) wide {
	offset := uint(exp + pow10Step*pow10Steps)
	rest := offset % pow10Step
	return coarsePow10()[offset/pow10Step].mul(newWide(uint128{0, pow5[rest]}, 127+int(rest)))
}

var coarsePow10 = sync.OnceValue(func() *[2 * pow10Steps]wide {
	five := bigPow5(pow10Step)
	up := wideFromBig(five, pow10Step)
	down := wideFromBig(new(big.Int).Quo(new(big.Int).Lsh(big.NewInt(1), 256), five), -256-pow10Step)
	var table [2 * pow10Steps]wide
	table[pow10Steps] = wide{uint128{topBit, 0}, 0}
	for i := pow10Steps + 1; i < len(table); i++ {
		table[i] = table[i-1].mul(up)
	}
	for i := pow10Steps - 1; i >= 0; i-- {
		table[i] = table[i+1].mul(down)
	}
	return &table
})
