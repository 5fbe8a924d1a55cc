package sums

import (
	"errors"
	"fmt"

	"github.com/tieout/tieout/ops/internal/store"
	"github.com/tieout/tieout/sdk"
)

type weightedMean struct {
	call   *sdk.Call
	totals store.Table[weightedTotal]
}

type weightedTotal struct{ products, weights float }

func (m *weightedMean) Add(values *sdk.Values) (int, error) {
	if err := m.totals.Grow(m.call, values.NumGroups); err != nil {
		return 0, err
	}
	for row, group := range values.Groups {
		weight, _ := values.Args[1].Numbers.At(row)
		if weight.IsZero() { // as a missing weight is
			continue
		}
		if weight.Signbit() || !weight.IsFinite() {
			return row, fmt.Errorf("a weight must be finite and not negative, not %v", weight)
		}
		if x, ok := values.Args[0].Numbers.At(row); ok {
			if err := m.totals.At(group).add(x, weight); err != nil {
				return row, err
			}
		}
	}
	return len(values.Groups), nil
}

func (t *weightedTotal) add(x, weight float) error {
	term := weight.Mul(x)
	products, weights := t.products.Add(term), t.weights.Add(weight)
	switch {
	case term.IsInf() && x.IsFinite():
		return outOfRange("a value times its weight overflows")
	case term.IsZero() && !x.IsZero():
		return outOfRange("a value times its weight underflows to zero")
	case products.IsInf() && term.IsFinite() && t.products.IsFinite():
		return outOfRange("the weighted total overflows")
	case weights.IsInf():
		return outOfRange("the total weight overflows")
	}
	t.products, t.weights = products, weights
	return nil
}

func (m *weightedMean) Result(group int) (float, error) {
	t := m.totals.At(uint32(group))
	if t.weights.IsZero() {
		return float{}, errors.New("a weighted mean needs a value with a positive weight")
	}
	mean := t.products.Div(t.weights)
	if mean.IsInf() && t.products.IsFinite() {
		return float{}, outOfRange("the weighted mean overflows")
	}
	return mean, nil
}

func outOfRange(what string) error { return fmt.Errorf("%w: %s in binary80", sdk.ErrRefused, what) }
