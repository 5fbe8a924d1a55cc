package report

import (
	"math/big"
	"slices"

	"github.com/tieout/tieout/formats/internal/render/figure"
)

// A Bar draws one term of a bridge. Its ends are between 0 and 1.
type Bar struct {
	// Kind is sum, up, down or flat.
	Kind string
	// To is the running total after the term. From is that before it, or a sum's base.
	From, To float64
	// Cut says that a sum's base is not zero, so that small changes can be seen.
	Cut bool
}

func barsOf(terms [7]term) []Bar {
	levels, base, cut := scaleOf(terms)
	bars := make([]Bar, len(terms))
	for i, t := range terms {
		switch {
		case t.isTotal():
			bars[i] = Bar{"sum", base, levels[min(i, len(levels)-1)], cut}
		case figure.IsZero(t.Amount):
			bars[i] = Bar{"flat", levels[i-1], levels[i], false}
		case t.Amount[0] == '-':
			bars[i] = Bar{"down", levels[i-1], levels[i], false}
		default:
			bars[i] = Bar{"up", levels[i-1], levels[i], false}
		}
	}
	return bars
}

// scaleOf places the running total after each term but the last, and the base of the sums. It
// works from offsets to the opening total, exactly, so that a cent shows beside a trillion.
func scaleOf(terms [7]term) (levels [6]float64, base float64, cut bool) {
	offsets := make([]*big.Rat, len(levels))
	offsets[0] = new(big.Rat)
	for i := 1; i < len(offsets); i++ {
		offsets[i] = new(big.Rat).Add(offsets[i-1], figure.Exact(terms[i].Amount))
	}
	low, high := slices.MinFunc(offsets, (*big.Rat).Cmp), slices.MaxFunc(offsets, (*big.Rat).Cmp)
	zero, extent := new(big.Rat).Neg(figure.Exact(terms[0].Amount)), new(big.Rat).Sub(high, low)
	if extent.Sign() == 0 {
		low, high = slices.MinFunc([]*big.Rat{low, zero}, (*big.Rat).Cmp), slices.MaxFunc([]*big.Rat{high, zero}, (*big.Rat).Cmp)
		if extent.Sub(high, low); extent.Sign() == 0 {
			return levels, 0, false
		}
	}
	place := func(offset *big.Rat) float64 {
		shifted := new(big.Rat).Sub(offset, low)
		position, _ := shifted.Quo(shifted, extent).Float64()
		return position
	}
	// Zero stays on the chart while the changes still get a third of its length.
	const farthest, stub = 2, 0.5
	switch base = place(zero); {
	case base < -farthest:
		base, cut = -stub, true
	case base > 1+farthest:
		base, cut = 1+stub, true
	}
	start, end := min(base, 0), max(base, 1)
	for i, offset := range offsets {
		levels[i] = (place(offset) - start) / (end - start)
	}
	return levels, (base - start) / (end - start), cut
}
