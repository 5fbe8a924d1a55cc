package summary

import (
	"iter"
	"math/big"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/float80"
)

// A Result is a finished summary.
type Result struct {
	sdk.Summary
	// Full is Summary.Table with its numbers in full, for result files and sinks.
	Full     sdk.Table
	Warnings []string

	inKeyOrder Groups
}

// A Change is one result of one group, on both sides.
type Change struct {
	Key []string
	// Has says which sides have the group. The rest is set only if both do.
	Has    [2]bool
	Floats [2]float80.Float
	// Values are the results in exact decimals where those were kept, and nil if not finite.
	Values [2]*big.Rat
	// Margin is how much of the change may be due to rounding.
	Margin *big.Rat
}

// Changes yields one result of every group of a profile's summary, in key order, whatever its
// ranking leaves out.
func (r *Result) Changes(result int) iter.Seq2[*Change, error] {
	return func(yield func(*Change, error) bool) {
		var g Group
		for i := range r.inKeyOrder.Len() {
			if err := r.inKeyOrder.Load(&g, i); err != nil {
				yield(nil, err)
				return
			}
			c := &Change{Key: g.key(len(r.By)), Has: [2]bool{g.Values[job.Left] != nil, g.Values[job.Right] != nil}}
			if g.matched() {
				exact := g.exact(result)
				for side := range c.Values {
					c.Floats[side], c.Values[side] = g.Values[side][result], g.rat(side, result, exact)
				}
				if c.Margin = new(big.Rat); !exact {
					c.Margin = ratOf(g.margin(result))
				}
			}
			if !yield(c, nil) {
				return
			}
		}
	}
}

func (g *Group) key(fields int) (key []string) {
	for field := range fieldsOf(g.Spelling, fields) {
		key = append(key, string(field))
	}
	return key
}

// typedRows yields the report's rows as numbers.
func (r *report) typedRows(yield func(*sdk.SummaryGroup, error) bool) {
	typed := &sdk.SummaryGroup{Results: make([]sdk.SummaryResult, len(r.Results))}
	var g Group
	for row := range r.rows {
		if err := r.load(&g, row); err != nil {
			yield(nil, err)
			return
		}
		typed.Key, typed.Presence, typed.Rank, typed.RankState = g.key(len(r.By)), g.presence(), 0, r.rankState(row, &g)
		if row < r.ranked {
			typed.Rank = int64(row) + 1
		}
		for result := range typed.Results {
			typed.Results[result] = g.typed(result)
		}
		if !yield(typed, nil) {
			return
		}
	}
}

func (g *Group) typed(result int) sdk.SummaryResult {
	t := sdk.SummaryResult{DifferenceState: notMatched, PercentageState: notMatched, Differs: true}
	if g.Values[job.Left] != nil {
		t.Before = g.Values[job.Left][result]
	}
	if g.Values[job.Right] != nil {
		t.After = g.Values[job.Right][result]
	}
	if g.matched() {
		d := difference(t.Before, t.After)
		p := percentage(t.Before, t.After, d.value)
		t.Difference, t.DifferenceState, t.Percentage, t.PercentageState = d.value, d.state, p.value, p.state
		t.Differs = g.differs(result)
	}
	return t
}
