package check

import (
	"slices"

	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/float80"
)

// maxOffenders is how many rows or groups a failed check names.
const maxOffenders = 10

// worst keeps the gravest offenders, gravest first, and among equals the earliest.
type worst struct {
	offenders []sdk.Offender
	gravities []float80.Float
	count     int64
}

// add calls describe only for an offender that is kept.
func (w *worst) add(gravity float80.Float, describe func() sdk.Offender) {
	w.count++
	at := len(w.gravities)
	for at > 0 && order(gravity, w.gravities[at-1]) > 0 {
		at--
	}
	if at < maxOffenders {
		kept := min(len(w.offenders)+1, maxOffenders)
		w.offenders = slices.Insert(w.offenders, at, describe())[:kept]
		w.gravities = slices.Insert(w.gravities, at, gravity)[:kept]
	}
}

// order compares numbers that are not NaN.
func order(x, y float80.Float) int {
	c, _ := x.Cmp(y)
	return c
}
