package report

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tieout/tieout/sdk"
)

func TestChangesAreVisibleAtAnyScale(t *testing.T) {
	for before, cut := range map[string]bool{"0": false, "0.03": false, "-0.02": false, "1000000000000000000000": true, "-5": true, "1" + strings.Repeat("0", 400): true} {
		zero := sdk.Term{Amount: "0"}
		bars := barsOf(termsOf(&sdk.Bridge{
			Before: sdk.Term{Amount: before}, Added: sdk.Term{Amount: "0.02"}, Removed: sdk.Term{Amount: "-0.01"}, Changed: zero, Moved: zero, Duplicates: zero,
		}))
		rise, fall := bars[1].To-bars[1].From, bars[2].From-bars[2].To
		if bars[0].Cut != cut || !(rise >= 0.33 && rise <= 1) || math.Abs(rise-2*fall) > 1e-9 {
			t.Errorf("from %.30s: got %+v", before, bars)
		}
	}
}

func TestRankingIsAStableSort(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		scores := rapid.SliceOf(rapid.IntRange(0, 9)).Draw(t, "scores")
		r := ranking[int]{limit: rapid.IntRange(0, 6).Draw(t, "limit")}
		var want []int
		for i, score := range scores {
			r.offer(float64(score), func() int { return i })
			want = append(want, i)
		}
		slices.SortStableFunc(want, func(i, j int) int { return cmp.Compare(scores[j], scores[i]) })
		if got := r.items(); !slices.Equal(got, first(want, r.limit)) {
			t.Fatalf("got %v of %v", got, want)
		}
	})
}
