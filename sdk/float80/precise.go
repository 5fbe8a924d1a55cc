package float80

import "math/big"

// settle rounds a transcendental value, given a way to approximate it by n * 2^exp with any
// number of fraction bits. It doubles them until all that lies within the error rounds alike.
func settle(approximate func(precision uint) (n *big.Int, exp int)) Float {
	slack := big.NewInt(1 << 40)
	for precision := uint(192); ; precision *= 2 {
		n, exp := approximate(precision)
		sign := signOf(n.Sign() < 0)
		n.Abs(n)
		low, _ := roundBig(sign, new(big.Int).Sub(n, slack), exp, false)
		high, _ := roundBig(sign, n.Add(n, slack), exp, false)
		if low == high {
			return low
		}
	}
}

// preciseLog returns ln(mant * 2^(exp-63)), which is not 0.
func preciseLog(mant uint64, exp int) Float {
	unit := new(big.Int).SetUint64(topBit)
	if mant >= 3<<62 {
		unit.Lsh(unit, 1)
		exp++
	}
	return settle(func(precision uint) (*big.Int, int) {
		n := logRatio(new(big.Int).SetUint64(mant), unit, precision)
		return n.Add(n, multipleOfLn2(exp, precision)), -int(precision)
	})
}

// preciseExp returns e^x, given that x - n*ln 2 lies between 0 and 1.
func preciseExp(x Float, n int) Float {
	mant, exp := x.unpack()
	return settle(func(precision uint) (*big.Int, int) {
		r := new(big.Int).SetUint64(mant)
		r.Lsh(r, uint(int(precision)+exp-63))
		if x.Signbit() {
			r.Neg(r)
		}
		r.Sub(r, multipleOfLn2(n, precision))
		sum, term := new(big.Int), new(big.Int).Lsh(big.NewInt(1), precision)
		for i := int64(1); term.Sign() != 0; i++ {
			sum.Add(sum, term)
			term.Mul(term, r).Rsh(term, precision).Quo(term, big.NewInt(i))
		}
		return sum, n - int(precision)
	})
}

func multipleOfLn2(n int, precision uint) *big.Int {
	product := big.NewInt(int64(n))
	if n == 0 {
		return product
	}
	return product.Mul(product, logRatio(big.NewInt(2), big.NewInt(1), precision))
}

// logRatio returns ln(a/b) * 2^precision, as 2 atanh((a-b)/(a+b)).
func logRatio(a, b *big.Int, precision uint) *big.Int {
	power := new(big.Int).Sub(a, b)
	power.Abs(power).Lsh(power, precision).Quo(power, new(big.Int).Add(a, b))
	square := new(big.Int).Mul(power, power)
	square.Rsh(square, precision)
	sum, term := new(big.Int), new(big.Int)
	for n := int64(1); power.Sign() != 0; n += 2 {
		sum.Add(sum, term.Quo(power, big.NewInt(n)))
		power.Rsh(term.Mul(power, square), precision)
	}
	return sum.Mul(sum, big.NewInt(int64(2*a.Cmp(b))))
}
