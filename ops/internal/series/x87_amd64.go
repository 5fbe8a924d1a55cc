//go:build !purego

package series

import (
	"github.com/tieout/tieout/ops/internal/store"
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/float80"
)

const hasX87 = true

// The assembly reads these through go_asm.h.
//
//nolint:unused // the linter does not read assembly
const (
	// The last bit of a term must not be below that of a float32, and the low part of 2^32 terms
	// must not overflow one.
	minSplitExp, maxSplitExp = -86, 140
	minSplitField            = 16383 + minSplitExp
	splitFields              = maxSplitExp - minSplitExp

	pageBits, pageMask = store.PageBits, store.PageSize - 1
	maxScale, tagFloat = sdk.MaxScale, sdk.TagFloat
)

// divisors are exact, so one division rounds a decimal correctly.
//
//nolint:unused // the linter does not read assembly
var divisors = [maxScale + 1]float64{
	1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
	1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
}

// addSplit folds rows until it meets a value that a splitTotal cannot take.
func addSplit(totals *store.Table[splitTotal], groups []uint32, x *sdk.Numbers) (rows int) {
	const cachedGroups, lookAhead = 8 << 10, 24
	prefetchBelow := 0
	if totals.Len() > cachedGroups {
		prefetchBelow = len(groups) - lookAhead
	}
	return x87AddSplit(totals.Pages, groups, x.Packed[:len(groups)], x.Floats, lookAhead, prefetchBelow)
}

func fastSum(x *sdk.Numbers) (sum float80.Float, ok bool) {
	x87Sum(&sum, x.Packed, x.Floats)
	return sum, !sum.IsNaN()
}

func fastPowers(x *sdk.Numbers, centre float80.Float, higher bool) (sums Powers, ok bool) {
	x87Powers(&sums, x.Packed, x.Floats, &centre, higher)
	return sums, !sums.Squares.IsNaN() && !sums.Cubes.IsNaN() && !sums.Fourths.IsNaN()
}

func fastProducts(x, y *sdk.Numbers, xCentre, yCentre float80.Float) (sum float80.Float, ok bool) {
	x87Products(&sum, x.Packed, x.Floats, y.Packed[:x.Len()], y.Floats, &xCentre, &yCentre)
	return sum, !sum.IsNaN()
}

//go:noescape
func x87AddSplit(pages []*[store.PageSize]splitTotal, groups []uint32, x []sdk.Packed, floats []float80.Float, lookAhead, prefetchBelow int) (rows int)

//go:noescape
func x87Sum(sum *float80.Float, x []sdk.Packed, floats []float80.Float)

//go:noescape
func x87Powers(sums *Powers, x []sdk.Packed, floats []float80.Float, centre *float80.Float, higher bool)

//go:noescape
func x87Products(sum *float80.Float, x []sdk.Packed, xFloats []float80.Float, y []sdk.Packed, yFloats []float80.Float, xCentre, yCentre *float80.Float)
