package check

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/suggest"
	"github.com/tieout/tieout/sdk"
)

// evaluateCount bounds a count or a column's mismatches, in exact arithmetic.
func evaluateCount(ctx context.Context, c job.Check, limits limits, s *Subjects) (outcome sdk.Check, err error) {
	n, err := s.measure(c)
	if err != nil {
		return outcome, err
	}
	if limits.hasPercent() && n.unit == "" {
		return outcome, fmt.Errorf("%s is no share of anything, so it takes no percentage", n.name)
	}
	places, _ := n.value.FloatPrec()
	outcome = sdk.Check{Passed: true, Measure: n.name, Value: n.value.FloatString(places)}
	share := new(big.Rat)
	if n.whole > 0 {
		share.Mul(n.value, big.NewRat(100, n.whole))
	}
	if limits.hasPercent() && n.whole > 0 {
		outcome.Value = fmt.Sprintf("%s (%s of %d %s)", limits.formatPercent(share), outcome.Value, n.whole, n.unit)
	} else if limits.hasPercent() {
		outcome.Value = fmt.Sprintf("%s of 0 %s", outcome.Value, n.unit)
	}
	tooMany := false
	for _, l := range limits {
		position := n.value.Cmp(l.exact)
		if l.percent && n.whole == 0 && n.value.Sign() > 0 {
			position = 1
		} else if l.percent {
			position = share.Cmp(l.exact)
		}
		if !l.admits(position) {
			outcome.Passed, tooMany = false, tooMany || !l.floor
		}
	}
	switch {
	case tooMany:
		outcome.Offenders, outcome.OffenderCount, err = s.offenders(ctx, c, n)
	case !outcome.Passed && n.name == "matched": // the only lack that has rows behind it
		outcome.Offenders, outcome.OffenderCount, err = s.offenders(ctx, c, count{name: "only_in_left"})
	}
	return outcome, err
}

func (s *Subjects) measure(c job.Check) (count, error) {
	counts := runCounts(s.Suspicions)
	switch ofRows := c.Column != "" || NeedsRows(c.Count); {
	case ofRows && s.Rows == nil:
		return count{}, errors.New("it needs a row diff")
	case ofRows && len(s.Rows.Key) == 0 && (c.Column != "" || NeedsKey(c.Count)):
		return count{}, errors.New("it needs a key")
	case c.Column != "":
		column, err := columnOf(c, s.Rows)
		if err != nil {
			return count{}, err
		}
		diff := s.Rows.Columns[column]
		return share("mismatches in "+diff.Left, diff.Mismatches, s.Rows.Counts.Matched, "matched rows"), nil
	case ofRows:
		counts = rowCounts(s.Rows)
	case !NeedsMatch(c.Count):
	case s.Match == nil:
		return count{}, errors.New("it needs a match")
	case c.Count == unexplained && s.Match.Match.Balances == nil:
		return count{}, errors.New("nothing can be unexplained without both sides' closing balances")
	default:
		counts = matchCounts(s.Match)
	}
	n, found := find(counts, c.Count)
	if !found {
		return n, fmt.Errorf("unknown count %q", c.Count)
	}
	return n, nil
}

// offenders returns the worst of what stands behind a count, and how many there are.
func (s *Subjects) offenders(ctx context.Context, c job.Check, n count) (offenders []sdk.Offender, total int64, err error) {
	switch {
	case n.names != nil:
		for _, name := range n.names[:min(len(n.names), maxOffenders)] {
			offenders = append(offenders, sdk.Offender{Detail: name})
		}
		return offenders, int64(len(n.names)), nil
	case NeedsMatch(n.name):
		return openItems(ctx, n.name, s.Match.Match)
	case c.Column != "":
		column, _ := columnOf(c, s.Rows) // it was measured
		return mismatchesOf(column, s.Rows).offenders(ctx)
	}
	return evidenceFor(n.name, s.Rows).offenders(ctx)
}

func columnOf(c job.Check, rows *sdk.RowDiff) (int, error) {
	var pairs []job.Pair
	for _, column := range rows.Columns {
		pairs = append(pairs, job.Pair{column.Left, column.Right})
	}
	return FindColumn(c.Column, pairs)
}

// FindColumn returns the position of the compared column that a check names: by its left name,
// else by its right, else regardless of letter case and padding.
func FindColumn(name string, columns []job.Pair) (int, error) {
	var names []string
	for _, side := range []int{job.Left, job.Right} {
		for _, pair := range columns {
			names = append(names, pair[side])
		}
	}
	for _, own := range [][]string{names[:len(columns)], names[len(columns):]} {
		if at := slices.Index(own, name); at >= 0 {
			return at, nil
		}
	}
	for _, own := range [][]string{names[:len(columns)], names[len(columns):]} {
		if at, err := findName(name, own); at >= 0 || err != nil {
			return at, err
		}
	}
	if closest := suggest.Closest(name, names); closest != "" {
		return 0, fmt.Errorf("column %q is not compared; did you mean %q?", name, closest)
	}
	return 0, fmt.Errorf("column %q is not compared; name one that both sides have and that is neither ignored nor in the key", name)
}

// findName returns -1 if no column has the name.
func findName(name string, names []string) (int, error) {
	binder := table.NewBinder(names)
	if len(binder.Matches(name)) == 0 {
		return -1, nil
	}
	return binder.Find(name)
}
