package check

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/suggest"
	"github.com/tieout/tieout/sdk"
)

// judgeRows bounds a count or a column's mismatches, in exact arithmetic.
func judgeRows(ctx context.Context, c job.Check, limits limits, rows *sdk.RowDiff) (outcome sdk.Check, err error) {
	t, behind, err := measure(c, rows)
	if err != nil {
		return outcome, err
	}
	count, share := big.NewRat(t.count, 1), new(big.Rat)
	if t.whole > 0 {
		share.Mul(count, big.NewRat(100, t.whole))
	}
	outcome = sdk.Check{Passed: true, Measure: t.name, Value: strconv.FormatInt(t.count, 10)}
	if limits.hasPercent() && t.whole > 0 {
		outcome.Value = fmt.Sprintf("%s (%d of %d %s)", limits.spellPercent(share), t.count, t.whole, t.unit)
	} else if limits.hasPercent() {
		outcome.Value = fmt.Sprintf("%d of 0 %s", t.count, t.unit)
	}
	tooMany := false
	for _, l := range limits {
		position := count.Cmp(l.exact)
		if l.percent && t.whole == 0 && t.count > 0 {
			position = 1
		} else if l.percent {
			position = share.Cmp(l.exact)
		}
		if !l.admits(position) {
			outcome.Passed, tooMany = false, tooMany || !l.floor
		}
	}
	if !tooMany {
		// Only a lack of matched rows has rows to blame.
		if behind = (evidence{}); !outcome.Passed && t.name == "matched" {
			t.count, behind = rows.Counts.OnlyInLeft, evidenceFor("only_in_left", rows)
		}
	}
	if behind.rows != nil {
		if outcome.OffenderCount = t.count; t.name == "different_cells" {
			outcome.OffenderCount = rows.Counts.DifferentRows
		}
		outcome.Offenders, err = behind.offenders(ctx)
	}
	return outcome, err
}

func measure(c job.Check, rows *sdk.RowDiff) (tally, evidence, error) {
	switch {
	case rows == nil:
		return tally{}, evidence{}, errors.New("it needs a row diff")
	case len(rows.Key) == 0 && (c.Column != "" || NeedsKey(c.Count)):
		return tally{}, evidence{}, errors.New("it needs a key")
	case c.Column != "":
		var pairs []job.Pair
		for _, column := range rows.Columns {
			pairs = append(pairs, job.Pair{column.Left, column.Right})
		}
		column, err := FindColumn(c.Column, pairs)
		if err != nil {
			return tally{}, evidence{}, err
		}
		diff := rows.Columns[column]
		return tally{"mismatches in " + diff.Left, diff.Mismatches, rows.Counts.Matched, "matched rows"}, mismatchesOf(column, rows), nil
	}
	for _, t := range tallies(rows) {
		if t.name == c.Count {
			return t, evidenceFor(t.name, rows), nil
		}
	}
	return tally{}, evidence{}, fmt.Errorf("unknown count %q", c.Count)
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
	at := slices.Index(names, name)
	if at < 0 {
		at = slices.IndexFunc(names, func(other string) bool {
			return strings.EqualFold(strings.TrimSpace(other), strings.TrimSpace(name))
		})
	}
	if at >= 0 {
		return at % len(columns), nil
	}
	if closest := suggest.Closest(name, names); closest != "" {
		return 0, fmt.Errorf("column %q is not compared; did you mean %q?", name, closest)
	}
	return 0, fmt.Errorf("column %q is not compared; name one that both sides have and that is neither ignored nor in the key", name)
}
