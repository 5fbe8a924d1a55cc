// Package moments holds the operations built on deviations from the mean, which need a second
// pass over every value. Each formula keeps a fixed order of steps, since every step rounds.
package moments

import (
	"fmt"
	"sync"

	"github.com/tieout/tieout/ops/internal/store"
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/float80"
)

type float = float80.Float

// How many degrees of freedom an estimate gives up.
const population, sample = 0, 1

// Operations returns the family.
func Operations() []sdk.Operation {
	return []sdk.Operation{
		single("pvar", "population variance", 1, func(x *sdk.Numbers) float { return variance(x, population) }),
		single("svar", "sample variance", 2, func(x *sdk.Numbers) float { return variance(x, sample) }),
		single("pstdev", "population standard deviation", 1, func(x *sdk.Numbers) float { return variance(x, population).Sqrt() }),
		single("sstdev", "sample standard deviation", 2, func(x *sdk.Numbers) float { return variance(x, sample).Sqrt() }),
		single("pskew", "population skewness", 2, ofShape(shape.skewness)),
		single("sskew", "sample skewness", 3, ofShape(shape.sampleSkewness)),
		single("pkurt", "population excess kurtosis", 2, ofShape(shape.kurtosis)),
		single("skurt", "sample excess kurtosis", 4, ofShape(shape.sampleKurtosis)),
		single("jarque", "p-value of the Jarque-Bera normality test", 2, ofShape(shape.jarqueBera)),
		single("dpo", "p-value of the D'Agostino-Pearson normality test", 4, ofShape(shape.dagostinoPearson)),
		paired("pcov", "population covariance of X:Y", 1, func(x, y *sdk.Numbers) float { return covariance(x, y, population) }),
		paired("scov", "sample covariance of X:Y", 2, func(x, y *sdk.Numbers) float { return covariance(x, y, sample) }),
		paired("ppearson", "population correlation of X:Y", 1, func(x, y *sdk.Numbers) float { return pearson(x, y, population) }),
		paired("spearson", "sample correlation of X:Y", 2, func(x, y *sdk.Numbers) float { return pearson(x, y, sample) }),
		paired("dotprod", "sum of the products of X:Y", 1, dotProduct),
	}
}

func single(name, help string, fewest int, formula func(*sdk.Numbers) float) sdk.Operation {
	return sdk.Operation{Name: name, Help: help, Holistic: true, New: func(call *sdk.Call) sdk.Accumulator {
		return newMoment(call, 1, fewest, func(x, _ *sdk.Numbers) float { return formula(x) })
	}}
}

func paired(name, help string, fewest int, formula func(x, y *sdk.Numbers) float) sdk.Operation {
	return sdk.Operation{Name: name, Help: help, Paired: true, Holistic: true, New: func(call *sdk.Call) sdk.Accumulator {
		return newMoment(call, 2, fewest, formula)
	}}
}

type moment struct {
	store.Keeper
	fewest  int // with fewer values the result is NaN
	formula func(x, y *sdk.Numbers) float
	scratch sync.Pool
}

func newMoment(call *sdk.Call, columns, fewest int, formula func(x, y *sdk.Numbers) float) *moment {
	return &moment{store.NewKeeper(call, columns), fewest, formula, sync.Pool{New: func() any { return new([2]sdk.Numbers) }}}
}

func (m *moment) Result(group int) (float, error) {
	columns := m.scratch.Get().(*[2]sdk.Numbers)
	defer m.scratch.Put(columns)
	for i, samples := range m.Columns {
		if _, err := samples.Load(&columns[i], group); err != nil {
			return float{}, err
		}
	}
	// Each column of a pair drops its own missing values, and what is left pairs up by position.
	x, y := &columns[0], &columns[len(m.Columns)-1]
	if y.Len() > 0 && x.Len() != y.Len() {
		return float{}, fmt.Errorf("the paired fields have unequal numbers of values: %d and %d", x.Len(), y.Len())
	}
	if y.Len() < m.fewest {
		return float80.NaN(), nil
	}
	return m.formula(x, y), nil
}
