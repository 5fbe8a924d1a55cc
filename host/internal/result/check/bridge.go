package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/tieout/tieout/host/internal/engine/bridge"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/sdk"
)

// BridgeTerms returns the names of the terms that a check can bound.
func BridgeTerms() []string {
	return []string{"difference", "before", "added", "removed", "changed", "moved", "duplicates", "after"}
}

func termsOf(b *bridge.Bridge) []decimal.Decimal {
	return []decimal.Decimal{b.Difference, b.Before, b.Added, b.Removed, b.Changed, b.Moved, b.Duplicates, b.After}
}

// evaluateBridge bounds the size of one term in every group of every bridge of a column.
func evaluateBridge(ctx context.Context, c job.Check, limits limits, bridges *bridge.Result) (outcome sdk.Check, err error) {
	name := cmp.Or(c.Term, "difference")
	term := slices.Index(BridgeTerms(), name)
	switch {
	case term < 0:
		return outcome, fmt.Errorf("unknown term %q", name)
	case bridges == nil:
		return outcome, errors.New("it needs a bridge")
	}
	var summed []string
	for b, err := range bridges.Bridges {
		if err != nil {
			return outcome, err
		}
		if !slices.Contains(summed, b.Column) {
			summed = append(summed, b.Column)
		}
	}
	g, column := &groups{limits: limits}, c.Bridge
	if len(summed) > 0 { // groups of no rows at all have no bridge
		at, err := findName(c.Bridge, summed)
		if err != nil {
			return outcome, err
		} else if at < 0 {
			return outcome, fmt.Errorf("no bridge sums the column %q", c.Bridge)
		}
		column = summed[at]
	}
	for b, err := range bridges.Bridges {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return outcome, err
		}
		if b.Column == column {
			moved := change{before: ratOf(b.Before), difference: ratOf(termsOf(b)[term]), margin: new(big.Rat)}
			g.hold(moved, limits, b.Group, func() string { return b.Before.String() + " -> " + b.After.String() })
		}
	}
	outcome = g.outcome()
	outcome.Measure = fmt.Sprintf("%s in the bridge of %s", name, column)
	return outcome, nil
}
