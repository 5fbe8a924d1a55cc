package summary

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tieout/tieout/host/internal/storage/memory"
)

func TestRadixSortIsStableWhicheverBitsDiffer(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for round := range 300 {
		differing := random.Uint64() &^ 0xF8
		for range round % 5 {
			differing &= random.Uint64()
		}
		common, entries := random.Uint64()&^0xFF, make([]entry, random.IntN(3000))
		for i := range entries {
			entries[i] = entry{common ^ random.Uint64()&differing, uint64(i)}
		}
		want := slices.Clone(entries)
		slices.SortStableFunc(want, func(a, b entry) int { return cmp.Compare(a.digits, b.digits) })
		p := &Plan{workers: 1 + round%3, guard: memory.NewGuard()}
		if err := p.sortEntries(t.Context(), entries, func([]entry, int) {}); err != nil || !slices.Equal(entries, want) {
			t.Fatalf("with differing bits %#x the order is wrong, or %v", differing, err)
		}
	}
}
