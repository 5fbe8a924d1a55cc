package store

import "github.com/tieout/tieout/sdk"

// A Keeper is the adding half of an accumulator that needs every value. Embed it.
type Keeper struct {
	Columns []*Samples
	shared  bool // a sibling does the adding
}

// NewKeeper returns a keeper for so many columns, which shares a sibling's if it can.
func NewKeeper(call *sdk.Call, columns int) Keeper {
	for _, sibling := range call.Siblings {
		if other, ok := sibling.(interface{ keeper() *Keeper }); ok && len(other.keeper().Columns) == columns {
			return Keeper{Columns: other.keeper().Columns, shared: true}
		}
	}
	var k Keeper
	for range columns {
		k.Columns = append(k.Columns, &Samples{call: call})
	}
	return k
}

func (k *Keeper) keeper() *Keeper { return k }

// Add keeps the rows' values.
func (k *Keeper) Add(values *sdk.Values) (row int, err error) {
	if !k.shared {
		for i, samples := range k.Columns {
			if row, err := samples.add(values, &values.Args[i].Numbers); err != nil {
				return row, err
			}
		}
	}
	return len(values.Groups), nil
}
