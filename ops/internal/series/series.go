// Package series adds up columns from left to right, rounding every step to binary80.
//
// On amd64 the x87 does the work. It agrees with package float80 bit for bit except in which NaN
// it gives, so software takes over wherever a NaN could appear.
package series

import (
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/float80"
)

// The columns given to the functions in this file have no missing rows.

// Mean returns SUM(x) / n.
func Mean(x *sdk.Numbers) float80.Float {
	sum, ok := fastSum(x)
	if !ok {
		sum = portableSum(x)
	}
	return sum.Div(float80.FromInt64(int64(x.Len())))
}

// Powers holds the sums of d*d, (d*d)*d and ((d*d)*d)*d.
type Powers struct{ Squares, Cubes, Fourths float80.Float }

// CentredPowers sums the powers of d = x - centre. Unless higher is set it sums only the squares.
func CentredPowers(x *sdk.Numbers, centre float80.Float, higher bool) Powers {
	if sums, ok := fastPowers(x, centre, higher); ok {
		return sums
	}
	return portablePowers(x, centre, higher)
}

// CentredProducts returns SUM((x-xCentre) * (y-yCentre)) for columns of equal length.
func CentredProducts(x, y *sdk.Numbers, xCentre, yCentre float80.Float) float80.Float {
	if sum, ok := fastProducts(x, y, xCentre, yCentre); ok {
		return sum
	}
	return portableProducts(x, y, xCentre, yCentre)
}

func portableSum(x *sdk.Numbers) (sum float80.Float) {
	for i := range x.Packed {
		value, _ := x.At(i)
		sum = sum.Add(value)
	}
	return sum
}

func portablePowers(x *sdk.Numbers, centre float80.Float, higher bool) (sums Powers) {
	for i := range x.Packed {
		value, _ := x.At(i)
		d := value.Sub(centre)
		square := d.Mul(d)
		sums.Squares = sums.Squares.Add(square)
		if higher {
			cube := square.Mul(d)
			sums.Cubes, sums.Fourths = sums.Cubes.Add(cube), sums.Fourths.Add(cube.Mul(d))
		}
	}
	return sums
}

func portableProducts(x, y *sdk.Numbers, xCentre, yCentre float80.Float) (sum float80.Float) {
	for i := range x.Packed {
		a, _ := x.At(i)
		b, _ := y.At(i)
		sum = sum.Add(a.Sub(xCentre).Mul(b.Sub(yCentre)))
	}
	return sum
}
