package check

import (
	"fmt"
	"math/big"
	"reflect"
	"strings"
	"testing"

	"github.com/tieout/tieout/host/internal/engine/summary"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/float80"
)

// A group is a key and its results before and after, either of which may be absent.
type group [3]string

// holdGroups holds groups whose results are known exactly against a check.
func holdGroups(t *testing.T, c job.Check, all ...group) sdk.Check {
	t.Helper()
	limits, err := parseLimits(c)
	if err != nil {
		t.Fatal(err)
	}
	held := &groups{limits: limits}
	for _, g := range all {
		change := &summary.Change{Key: g[:1], Has: [2]bool{g[1] != "", g[2] != ""}, Margin: new(big.Rat)}
		for side, text := range g[1:] {
			change.Floats[side], _ = float80.Parse([]byte(text))
			change.Values[side], _ = new(big.Rat).SetString(text)
		}
		held.addGroup(c, change)
	}
	return held.outcome()
}

func outcomeOf(t *testing.T, c job.Check, s *Subjects) sdk.Check {
	t.Helper()
	outcomes, err := Evaluate(t.Context(), []job.Check{c}, s)
	if err != nil {
		t.Fatal(err)
	}
	return outcomes[0]
}

func atMost(limit string) job.Check {
	if percent, isPercent := strings.CutSuffix(limit, "%"); isPercent {
		return job.Check{Percent: job.Limits{Max: percent}}
	}
	return job.Check{Absolute: job.Limits{Max: limit}}
}

func TestLimitsOnChangesAreInclusive(t *testing.T) {
	for _, c := range []struct {
		before, after, limit string
		passed               bool
		value                string
	}{
		{"100", "101", "1%", true, "1%"},
		{"100", "99", "1%", true, "-1%"},
		{"-100", "-150", "50%", true, "50%"},
		{"0.3", "0.33", "10%", true, "10%"},
		{"100", "101.0001", "1%", false, "1.0001%"},
		{"1.09", "1.1", "0.01", true, "0.01"},
		{"1.09", "1.1000000001", "0.01", false, "0.0100000001"},
		{"900000000000", "900000000100.01", "100", false, "100.01"},
		{"900000000000", "909000000000.01", "1%", false, "1.000000000001%"},
		{"18446744073709551615", "18446744073709551614", "0", false, "-1"},
		{"1e-12", "2e-12", "0", false, "0.000000000001"},
		{"3.333333333333333333e-13", "6.666666666666666666e-13", "50%", false, "100%"},
		{"1e4000", "2e4000", "50%", false, "100%"},
		{"1e-4000", "2e-4000", "100%", true, "100%"},
		{"1", "inf", "5", false, "inf"},
		{"5", "5", "0", true, "0"},
		{"0", "0", "1%", false, "1 unavailable"},
		{"inf", "inf", "1", false, "1 unavailable"},
		{"1", "nan", "1%", false, "1 unavailable"},
	} {
		got := holdGroups(t, atMost(c.limit), group{"k", c.before, c.after})
		if got.Passed != c.passed || got.Value != c.value {
			t.Errorf("%v: got %t, %s", c, got.Passed, got.Value)
		}
	}
}

func TestGroupsThatCannotBeMeasured(t *testing.T) {
	groups := []group{{"new", "", "1"}, {"gone", "1", ""}, {"zero", "0", "1"}, {"fine", "100", "101"}}
	for _, c := range []struct {
		added, removed, unavailable bool
		offenders                   string
	}{
		{false, false, false, "new gone zero"},
		{true, false, false, "gone zero"},
		{false, true, true, "new"},
		{true, true, true, ""},
	} {
		check := atMost("1%")
		check.AllowAdded, check.AllowRemoved, check.AllowUnavailable = c.added, c.removed, c.unavailable
		if got := holdGroups(t, check, groups...); keysOf(got) != c.offenders || got.Passed != (c.offenders == "") {
			t.Errorf("%v: got %+v", c, got)
		}
	}
	both := job.Check{Absolute: job.Limits{Max: "0.5"}, Percent: job.Limits{Max: "1"}, AllowUnavailable: true}
	if got := holdGroups(t, both, group{"zero", "0", "1"}); got.Passed {
		t.Error("excusing the percentage excused the difference too")
	}
}

func keysOf(c sdk.Check) string {
	var keys []string
	for _, o := range c.Offenders {
		keys = append(keys, o.Key...)
	}
	return strings.Join(keys, " ")
}

func TestWorstGroupsComeFirst(t *testing.T) {
	groups := []group{{"new", "", "1"}}
	for i := range 30 {
		groups = append(groups, group{fmt.Sprint(i), "100", fmt.Sprint(100 + i*(1-i%2*2))})
	}
	got := holdGroups(t, atMost("5"), groups...)
	if keysOf(got) != "29 28 27 26 25 24 23 22 21 new" || got.OffenderCount != 25 || got.Offenders[0].Detail != "-29 (100 -> 71)" {
		t.Errorf("got %+v", got)
	}
}

func TestCountsAndShares(t *testing.T) {
	rows := func(changes ...sdk.RowChange) func(func(*sdk.RowChange, error) bool) {
		return func(yield func(*sdk.RowChange, error) bool) {
			for i := 0; i < len(changes) && yield(&changes[i], nil); i++ {
			}
		}
	}
	out := &Subjects{Rows: &sdk.RowDiff{
		Key: []string{"id"}, Columns: []sdk.ColumnDiff{{Left: "a", Right: "A2", Mismatches: 2}, {Left: "b", Right: "b", Mismatches: 1}},
		Counts:   sdk.Counts{Matched: 200, OnlyInLeft: 1, DifferentRows: 2, DifferentCells: 3, TotalLeftRows: 201},
		OnlyLeft: rows(sdk.RowChange{Key: []string{"lost"}, LeftRow: 7}),
		Changed: rows(
			sdk.RowChange{Key: []string{"near"}, Left: []string{"1", "x"}, Right: []string{"2", ""}, Mismatches: []int{0, 1}},
			sdk.RowChange{Key: []string{"far"}, Left: []string{"1", "x"}, Right: []string{"-9", "x"}, Mismatches: []int{0}}),
	}}
	for _, c := range []struct {
		check job.Check
		want  []any
	}{
		{job.Check{Count: "only_in_left", Absolute: job.Limits{Max: "1"}}, []any{true, "1", ""}},
		{job.Check{Count: "only_in_left", Absolute: job.Limits{Max: "0"}}, []any{false, "1", "lost"}},
		{job.Check{Count: "only_in_left", Absolute: job.Limits{Min: "2"}}, []any{false, "1", ""}},
		{job.Check{Count: "matched", Percent: job.Limits{Min: "100"}}, []any{false, "99.5% (200 of 201 left keys)", "lost"}},
		{job.Check{Count: "different_rows", Percent: job.Limits{Max: "1"}}, []any{true, "1% (2 of 200 matched rows)", ""}},
		{job.Check{Count: "different_rows", Percent: job.Limits{Max: "0.99999999999999999999"}}, []any{false, "1% (2 of 200 matched rows)", "near far"}},
		{job.Check{Count: "total_left_rows", Percent: job.Limits{Max: "100"}}, []any{false, "201 of 0 right rows", ""}},
		{job.Check{Column: "a2", Absolute: job.Limits{Max: "1"}}, []any{false, "2", "far near"}},
		{job.Check{Column: "b", Absolute: job.Limits{Max: "0"}}, []any{false, "1", "near"}},
	} {
		got := outcomeOf(t, c.check, out)
		if !reflect.DeepEqual([]any{got.Passed, got.Value, keysOf(got)}, c.want) {
			t.Errorf("%+v: got %+v", c.check, got)
		}
	}
	for _, c := range []job.Check{
		{Count: "matched"},
		{Column: "id", Absolute: job.Limits{Max: "0"}},
		{Summary: "s", Absolute: job.Limits{Max: "0"}},
	} {
		if _, err := Evaluate(t.Context(), []job.Check{c}, out); err == nil {
			t.Errorf("%+v was evaluated", c)
		}
	}
}
