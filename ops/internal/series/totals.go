package series

import (
	"math"

	"github.com/tieout/tieout/ops/internal/store"
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/float80"
)

// Totals keeps the running sum and count of each group. Its zero value is ready for use.
//
// Totals start in a split form that suits the x87. They all move to the general form, for good,
// at the first value or count that the split form cannot hold, and at once where there is no x87.
type Totals struct {
	split     store.Table[splitTotal]
	general   store.Table[generalTotal]
	isGeneral bool
	rows      int64
}

// A splitTotal holds a binary80 sum exactly as high + low, which the x87 stores several times
// faster than its own 80 bits. That holds while every term is zero or has an exponent from
// minSplitExp to maxSplitExp.
type splitTotal struct {
	high  float64
	low   float32
	count uint32
}

type generalTotal struct {
	sum   float80.Float
	count int64
}

func (t *splitTotal) join() generalTotal {
	// Unless high is a power of two, low changes only the eleven bits that a float64 lacks.
	const fractionBits, bias64, bias80 = 52, 1023, 16383
	if raw := math.Float64bits(t.high); raw<<(64-fractionBits) != 0 {
		signExp := raw >> fractionBits
		sign, exp := signExp>>11, signExp&0x7FF-bias64
		lastPlaces := float64(t.low) * math.Float64frombits(sign<<63|(bias64+63-exp)<<fractionBits)
		return generalTotal{float80.FromBits(uint16(sign<<15|(exp+bias80)), (raw<<11|1<<63)+uint64(int64(lastPlaces))), int64(t.count)}
	}
	return generalTotal{float80.FromFloat64(t.high).Add(float80.FromFloat64(float64(t.low))), int64(t.count)}
}

// Add folds the first column of values, and fails only for lack of memory.
func (t *Totals) Add(call *sdk.Call, values *sdk.Values) error {
	column, row := &values.Args[0].Numbers, 0
	t.rows += int64(len(values.Groups))
	if hasX87 && !t.isGeneral && t.rows <= math.MaxUint32 {
		if err := t.split.Grow(call, values.NumGroups); err != nil {
			return err
		}
		if row = addSplit(&t.split, values.Groups, column); row == len(values.Groups) {
			return nil
		}
	}
	if err := t.generalize(call, values.NumGroups); err != nil {
		return err
	}
	for ; row < len(values.Groups); row++ {
		if x, ok := column.At(row); ok {
			total := t.general.At(values.Groups[row])
			total.sum = total.sum.Add(x)
			total.count++
		}
	}
	return nil
}

func (t *Totals) generalize(call *sdk.Call, groups int) error {
	if err := t.general.Grow(call, groups); err != nil {
		return err
	}
	for group := range uint32(min(groups, t.split.Len())) {
		*t.general.At(group) = t.split.At(group).join()
	}
	t.split, t.isGeneral = store.Table[splitTotal]{}, true
	return nil
}

// At returns the sum and the number of a group's values.
func (t *Totals) At(group int) (sum float80.Float, count int64) {
	if t.isGeneral {
		total := t.general.At(uint32(group))
		return total.sum, total.count
	}
	total := t.split.At(uint32(group)).join()
	return total.sum, total.count
}
