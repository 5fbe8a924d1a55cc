package summary

import (
	"encoding/binary"
	"math/big"

	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/storage/memory"
	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/host/internal/value/notation"
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/float80"
)

// binary80 results depend on the order of the rows and lose a small change in a large total. So a
// profile, whose verdict rests on them, also keeps each group's totals in exact decimals.

// exactTotals describe the cells of one column in one group.
type exactTotals struct {
	sum, min, max decimal.Decimal
	count         int64
	currencies    notation.Currencies
	// partial is set once a cell, such as inf, is no decimal.
	partial bool
}

// A wideCell is the exact value of a cell that no sdk.Packed holds.
type wideCell struct {
	value     decimal.Decimal
	isDecimal bool
}

// readWide returns the value of each of a column's floats.
func (r *cellReader) readWide(wide []wideCell, numbers *sdk.Numbers, c *table.Chunk, slot int) []wideCell {
	wide = sized(wide, len(numbers.Floats))
	for row := 0; len(wide) > 0 && row < len(numbers.Packed); row++ {
		if p := numbers.Packed[row]; p.Tag() == sdk.TagFloat {
			value, err := r.Number(c.Cell(row, slot))
			wide[p.Payload()] = wideCell{value, err == nil}
		}
	}
	return wide
}

// addExact adds some rows of every numeric operand to the totals of their groups.
func (f *Fold) addExact(w *scratch, s *shard, rows []uint32) error {
	for i, op := range f.operands {
		if op.text || op.transform != nil {
			continue
		}
		if err := memory.Grow(f.guard, &s.exact[i], w.values.NumGroups-len(s.exact[i])); err != nil {
			return err
		}
		s.exact[i] = s.exact[i][:w.values.NumGroups]
		for at, row := range rows {
			totals := &s.exact[i][w.groups[at]]
			if int(row) < len(w.currencies[i]) {
				totals.currencies.Add(w.currencies[i][row])
			}
			switch p := w.args[i].Numbers.Packed[row]; {
			case p.Tag() <= sdk.MaxScale:
				totals.add(decimal.New(p.Payload(), int(p.Tag())))
			case p.Tag() == sdk.TagMissing:
			case w.wide[i][p.Payload()].isDecimal:
				totals.add(w.wide[i][p.Payload()].value)
			default:
				totals.partial = true
			}
		}
	}
	return nil
}

func (t *exactTotals) add(x decimal.Decimal) {
	switch {
	case t.count == 0:
		t.min, t.max = x, x
	case x.Cmp(t.min) < 0:
		t.min = x
	case x.Cmp(t.max) > 0:
		t.max = x
	}
	t.sum, t.count = t.sum.Add(x), t.count+1
}

// checkCurrencies fails if a result mixes the currencies of one group.
func (f *Fold) checkCurrencies(s *shard, group, result int) error {
	for _, at := range f.uses[result] {
		if f.operands[at].transform != nil {
			at = f.operands[at].source
		}
		if totals := s.exact[at]; totals != nil && totals[group].currencies.Err() != nil {
			return totals[group].currencies.Err()
		}
	}
	return nil
}

// An accuracy says how well one result of one group is known.
type accuracy struct {
	// The result is exactly numerator / denominator, unless the denominator is 0.
	numerator   decimal.Decimal
	denominator int64
	// largest is the greatest magnitude among the cells.
	largest decimal.Decimal
}

// accuracyOf derives a result's accuracy from the totals of the operands that it uses.
func (f *Fold) accuracyOf(s *shard, group, result int) (a accuracy) {
	var t *exactTotals
	for _, at := range f.uses[result] {
		if f.operands[at].text { // a count, which binary80 holds exactly
			count, err := decimal.Parse(s.values[group*len(f.Results)+result].AppendShortest(nil))
			if err != nil {
				return accuracy{}
			}
			return accuracy{numerator: count, denominator: 1}
		}
		if f.operands[at].transform != nil {
			at = f.operands[at].source
		}
		t = &s.exact[at][group]
		for _, extreme := range []decimal.Decimal{t.min.Abs(), t.max.Abs()} {
			if extreme.Cmp(a.largest) > 0 {
				a.largest = extreme
			}
		}
	}
	if t.partial || t.count == 0 {
		return a
	}
	switch f.operations[result].Name {
	case "sum":
		a.numerator, a.denominator = t.sum, 1
	case "mean":
		a.numerator, a.denominator = t.sum, t.count
	case "min":
		a.numerator, a.denominator = t.min, 1
	case "max":
		a.numerator, a.denominator = t.max, 1
	}
	return a
}

func (a *accuracy) append(dst []byte) []byte {
	return a.largest.Append(a.numerator.Append(binary.AppendUvarint(dst, uint64(a.denominator))))
}

func (a *accuracy) load(stored []byte) (rest []byte) {
	denominator, size := binary.Uvarint(stored)
	a.denominator = int64(denominator)
	a.numerator, rest = decimal.Decode(stored[size:])
	a.largest, rest = decimal.Decode(rest)
	return rest
}

// exact reports whether a matched group's result is known exactly on both sides.
func (g *Group) exact(result int) bool {
	return g.accuracies[0][result].denominator > 0 && g.accuracies[1][result].denominator > 0
}

// margin is how much of the change in an inexact result may be due to rounding: 10⁻¹⁵ of the
// result or of the group's largest cell, whichever is greater.
func (g *Group) margin(result int) float80.Float {
	var size float80.Float
	for side, values := range g.Values {
		largest, _ := float80.Parse(g.accuracies[side][result].largest.AppendString(nil)) // a decimal is in range
		for _, x := range []float80.Float{largest, values[result].Abs()} {
			if x.IsFinite() && size.Less(x) {
				size = x
			}
		}
	}
	return size.Mul(float80.FromDecimal(1, -15))
}

// differs reports whether a matched group's result changed by more than rounding can explain.
func (g *Group) differs(result int) bool {
	before, after := g.Values[0][result], g.Values[1][result]
	switch {
	case g.accuracies[0] == nil:
		return changed(before, after)
	case g.exact(result):
		a, b := &g.accuracies[0][result], &g.accuracies[1][result]
		return a.numerator.Mul(decimal.FromInt(b.denominator)).Cmp(b.numerator.Mul(decimal.FromInt(a.denominator))) != 0
	case !changed(before, after):
		return false
	}
	gap := after.Sub(before).Abs()
	return !gap.IsFinite() || g.margin(result).Less(gap)
}

// rat returns one side's result as a fraction, or nil if it is not finite.
func (g *Group) rat(side, result int, exact bool) *big.Rat {
	if !exact {
		return ratOf(g.Values[side][result])
	}
	a := &g.accuracies[side][result]
	x, _ := new(big.Rat).SetString(a.numerator.String())
	if a.denominator > 1 {
		x.Quo(x, big.NewRat(a.denominator, 1))
	}
	return x
}

func ratOf(x float80.Float) *big.Rat {
	r, _ := new(big.Rat).SetString(x.String()) // nil for inf and nan
	return r
}
