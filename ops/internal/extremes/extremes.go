// Package extremes holds the operations that keep the smallest or largest value.
package extremes

import (
	"github.com/tieout/tieout/ops/internal/store"
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/float80"
)

// Operations returns the family.
func Operations() []sdk.Operation {
	keep := func(order ordering) func(*sdk.Call) sdk.Accumulator {
		return func(call *sdk.Call) sdk.Accumulator { return &extreme{call: call, ordering: order} }
	}
	return []sdk.Operation{
		{Name: "min", Help: "smallest value", New: keep(ordering{})},
		{Name: "max", Help: "largest value", New: keep(ordering{largest: true})},
		{Name: "absmin", Help: "value nearest to zero", New: keep(ordering{magnitude: true})},
		{Name: "absmax", Help: "value farthest from zero", New: keep(ordering{largest: true, magnitude: true})},
		{Name: "range", Help: "max minus min", New: func(call *sdk.Call) sdk.Accumulator {
			return &spread{extreme{call: call}, extreme{call: call, ordering: ordering{largest: true}}}
		}},
	}
}

type ordering struct{ largest, magnitude bool }

// beats is strict, so the first of equals stays. So does a leading NaN, and a later one is ignored.
func (o ordering) beats(x, best float80.Float) bool {
	if o.magnitude {
		x, best = x.Abs(), best.Abs()
	}
	if o.largest {
		return best.Less(x)
	}
	return x.Less(best)
}

// rank is higher for the better of two decimals of one scale.
func (o ordering) rank(p sdk.Packed) int64 {
	digits := p.Payload()
	if o.magnitude {
		digits = max(digits, -digits)
	}
	if o.largest {
		return digits
	}
	return -digits
}

type extreme struct {
	call *sdk.Call
	ordering
	leaders store.Table[leader]
}

type leader struct {
	value float80.Float
	rank  int64
	tag   uint8
	found bool
}

func (e *extreme) Add(values *sdk.Values) (int, error) {
	if err := e.leaders.Grow(e.call, values.NumGroups); err != nil {
		return 0, err
	}
	column := &values.Args[0].Numbers
	for row, group := range values.Groups {
		best, p := e.leaders.At(group), column.Packed[row]
		rank := e.rank(p)
		if p.Tag() == best.tag && p.Tag() <= sdk.MaxScale && best.found && rank <= best.rank {
			continue
		}
		if x, ok := column.At(row); ok && (!best.found || e.beats(x, best.value)) {
			*best = leader{x, rank, p.Tag(), true}
		}
	}
	return len(values.Groups), nil
}

func (e *extreme) Result(group int) (float80.Float, error) {
	switch best := e.leaders.At(uint32(group)); {
	case best.found:
		return best.value, nil
	case e.largest:
		return float80.Inf(1), nil
	}
	return float80.Inf(-1), nil
}

type spread struct{ low, high extreme }

func (s *spread) Add(values *sdk.Values) (int, error) {
	if row, err := s.low.Add(values); err != nil {
		return row, err
	}
	return s.high.Add(values)
}

func (s *spread) Result(group int) (float80.Float, error) {
	low, high := s.low.leaders.At(uint32(group)), s.high.leaders.At(uint32(group))
	if !low.found {
		return float80.NaN(), nil
	}
	return high.value.Sub(low.value), nil
}
