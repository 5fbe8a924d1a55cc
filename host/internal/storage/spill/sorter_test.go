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

func TestSorterOrdersRecordsUnderAnyBudget(t *testing.T) {
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 1))
		parent := t.TempDir()
		space := NewSpace([]int64{1 << 18, 40 << 20, 0}[random.IntN(3)], 2, parent, false)
		sorter := space.NewSorter(uint(random.IntN(3)), 2)
		want := randomRecords(random)
		for _, r := range want {
			if err := sorter.Writer(random.IntN(2)).Add(r.Hi, r.Lo, r.Data); err != nil {
				t.Fatal(err)
			}
		}
		if err := Seal(t.Context(), sorter); err != nil {
			t.Fatal(err)
		}
		var got []Record
		var m Merger
		for partition := range sorter.Partitions() {
			for m.Start(sorter, partition); m.Next(); {
				got = append(got, Record{m.Hi, m.Lo, bytes.Clone(m.Data)})
			}
			if err := m.Close(); err != nil {
				t.Fatal(err)
			}
		}
		slices.SortFunc(want, compareRecords)
		if slices.CompareFunc(got, want, compareRecords) != 0 || sorter.Count() != int64(len(want)) {
			t.Fatalf("seed %d: got %d records, not the %d added in order", seed, len(got), len(want))
		}
		if err := space.Close(); err != nil {
			t.Fatal(err)
		}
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
