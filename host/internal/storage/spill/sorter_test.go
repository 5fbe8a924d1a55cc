package spill

import (
	"bytes"
	"cmp"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
)

func compareRecords(a, b Record) int {
	return cmp.Or(cmp.Compare(a.Hi, b.Hi), cmp.Compare(a.Lo, b.Lo), bytes.Compare(a.Data, b.Data))
}

func randomRecords(random *rand.Rand) []Record {
	keys := []func() uint64{
		random.Uint64,
		func() uint64 { return random.Uint64N(5) },
		func() uint64 { return math.MaxUint64 - random.Uint64N(2) },
	}
	hi, lo := keys[random.IntN(3)], keys[random.IntN(3)]
	records := make([]Record, []int{0, 1, 50, 20000}[random.IntN(4)])
	for i := range records {
		size := random.IntN(300)
		if random.IntN(8000) == 0 {
			size = slabBytes - headerBytes - 1 + random.IntN(3)
		}
		records[i] = Record{hi(), lo(), bytes.Repeat([]byte{byte(random.Uint32())}, size)}
	}
	return records
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func addBlocks(t *testing.T, random *rand.Rand, sorter *Sorter) (added []Record) {
	for _, block := range random.Perm(random.IntN(300)) {
		var stored []byte
		for i := range random.IntN(5) {
			r := Record{uint64(5*block + i), random.Uint64(), make([]byte, random.IntN(900))}
			stored, added = r.Append(stored), append(added, r)
		}
		must(t, sorter.Writer(random.IntN(2)).AddBlock(stored))
	}
	return added
}

func TestSorterOrdersRecordsUnderAnyBudget(t *testing.T) {
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 1))
		parent := t.TempDir()
		space := NewSpace([]int64{1 << 18, 40 << 20, 0}[random.IntN(3)], 2, parent, false)
		part := space.Part(1)
		sorter := part.NewSorter(uint(random.IntN(3)), 2)
		want := randomRecords(random)
		for _, r := range want {
			must(t, sorter.Writer(random.IntN(2)).Add(r.Hi, r.Lo, r.Data))
		}
		if sorter.Partitions() == 1 {
			want = append(want, addBlocks(t, random, sorter)...)
		}
		must(t, Seal(t.Context(), sorter))
		if random.IntN(2) == 0 {
			must(t, sorter.Archive(t.Context()))
			must(t, part.Close())
		}
		var got []Record
		var m Merger
		for partition := range sorter.Partitions() {
			for m.Start(sorter, partition); m.Next(); {
				got = append(got, Record{m.Hi, m.Lo, bytes.Clone(m.Data)})
				for rest := m.AppendRun(nil, random.IntN(2)*random.IntN(9000))[got[len(got)-1].StoredSize():]; len(rest) > 0; rest = rest[storedSize(rest):] {
					got = append(got, load(rest))
				}
			}
			must(t, m.Close())
		}
		slices.SortFunc(want, compareRecords)
		if slices.CompareFunc(got, want, compareRecords) != 0 || sorter.Count() != int64(len(want)) {
			t.Fatalf("seed %d: got %d records, not the %d added in order", seed, len(got), len(want))
		}
		must(t, part.Close())
		must(t, space.Close())
		if left, _ := os.ReadDir(parent); len(left) > 0 {
			t.Fatalf("seed %d: left %v behind", seed, left)
		}
	}
}

func FuzzCutRecord(f *testing.F) {
	f.Add(Record{1, 2, []byte("abc")}.Append(nil))
	f.Add(bytes.Repeat([]byte{0xFF}, 24))
	f.Fuzz(func(t *testing.T, stored []byte) {
		if r, rest, err := CutRecord(stored); err == nil && !bytes.Equal(append(r.Append(nil), rest...), stored) {
			t.Fatalf("%x does not survive being cut and joined", stored)
		}
	})
}
