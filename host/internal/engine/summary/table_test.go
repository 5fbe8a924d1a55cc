package summary

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/storage/memory"
)

// randomKeys returns a batch of keys from a pool of so many, and all of its rows.
func randomKeys(t *testing.T, r *rand.Rand, f *Fold, pool, longest int) (b *keyBatch, rows []uint32) {
	c := &table.Chunk{Stride: 1}
	for row := range uint32(1 + r.IntN(3000)) {
		n := r.IntN(pool)
		key := strconv.Itoa(n) + strings.Repeat("\x00", n%(longest+1))
		c.AppendString(key[:min(len(key), longest)])
		rows = append(rows, row)
	}
	c.Data, b = slices.Grow(c.Data, table.Padding), &keyBatch{}
	if err := b.load(f, c, []int{0}, len(rows)); err != nil {
		t.Fatal(err)
	}
	return b, rows
}

func TestTableNumbersKeysAsAMapDoes(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for round := range 12 {
		f := &Fold{Plan: &Plan{guard: memory.NewGuard(), seed: seed{r.Uint64(), r.Uint64()}}}
		pool, longest := []int{3, 900, 1e5}[round%3], []int{0, 15, 16, 40}[round/3]
		var keys keyTable
		numbers := map[string]uint32{}
		for range 30 {
			b, rows := randomKeys(t, r, f, pool, longest)
			groups := make([]uint32, len(rows))
			if _, err := keys.lookup(f, b, rows, groups, nil, true); err != nil {
				t.Fatal(err)
			}
			for row, group := range groups {
				key := string(b.key(uint32(row)))
				if _, seen := numbers[key]; !seen {
					numbers[key] = uint32(len(numbers))
				}
				if group != numbers[key] || string(keys.keys.at(int(group))) != key {
					t.Fatalf("%q has number %d, want %d", key, group, numbers[key])
				}
			}
		}
		b, rows := randomKeys(t, r, f, pool, longest)
		checkTwins(t, f.seed, &keys, b, rows)
	}
}

func checkTwins(t *testing.T, s seed, keys *keyTable, b *keyBatch, rows []uint32) {
	var probes [2][]probe
	var hashes, groups [2][]uint32
	for i := range 2 {
		probes[i], hashes[i], groups[i] = slices.Clone(b.probes), slices.Clone(rows), slices.Clone(rows)
	}
	if probeShort(probes[0], hashes[0], b.data, b.cells, 1, s) != probeShortPortable(probes[1], hashes[1], b.data, b.cells, 1, s) ||
		!slices.Equal(probes[0], probes[1]) || !slices.Equal(hashes[0], hashes[1]) {
		t.Fatal("probeShort differs from its twin")
	}
	guess(keys.slots, keys.keys.probes, b.hashes, rows, groups[0])
	if guessPortable(keys.slots, b.hashes, rows, groups[1]); !slices.Equal(groups[0], groups[1]) {
		t.Fatal("guess differs from its twin")
	}
	if confirmShort(keys.keys.probes, b.probes, rows, groups[0]) != confirmShortPortable(keys.keys.probes, b.probes, rows, groups[1]) ||
		!slices.Equal(groups[0], groups[1]) {
		t.Fatal("confirmShort differs from its twin")
	}
}

func TestKeysWithOneHashStayApart(t *testing.T) {
	f := &Fold{Plan: &Plan{guard: memory.NewGuard()}}
	b, rows := randomKeys(t, rand.New(rand.NewPCG(3, 4)), f, 200, 40)
	for row := range b.hashes {
		if b.hashes[row] = hashMark; b.probes[row].isLong() {
			b.probes[row].setLong(b.probes[row].longLength(), hashMark)
		}
	}
	keys := keyTable{slots: make([]uint32, 1<<16)} // so large that it is never refilled
	for range 2 {
		groups := make([]uint32, len(rows))
		if _, err := keys.lookup(f, b, rows, groups, nil, true); err != nil {
			t.Fatal(err)
		}
		for row, group := range groups {
			if got, want := keys.keys.at(int(group)), b.key(uint32(row)); string(got) != string(want) {
				t.Fatalf("%q was taken for %q", want, got)
			}
		}
	}
}
