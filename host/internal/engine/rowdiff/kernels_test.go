package rowdiff

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tieout/tieout/sdk"
)

func FuzzHashKernelsAgreeWithTheirTwins(f *testing.F) {
	for seed := range uint64(100) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		random, h := rand.New(rand.NewPCG(seed, 0)), newHasher()
		const size, padding = 300, 16
		data := make([]byte, size+padding)
		for i := range data {
			data[i] = []byte{byte(random.Uint32()), '\n', '\r', ' ', 0, byte(random.IntN(128))}[random.IntN(6)]
		}
		rows, stride := random.IntN(50), 1+random.IntN(3)
		cells := make([]sdk.Span, rows*stride)
		for i := range cells {
			length := random.Uint32N(100)
			cells[i] = sdk.Span{Off: random.Uint32N(size - length + 1), Len: length}
		}
		got, want := h.reset(nil, rows), h.reset(nil, rows)
		for range 2 {
			h.add(got, data, cells, stride)
			h.addPortable(want, data, cells, stride)
			h.addTrimmed(got, data, cells, stride)
			h.addTrimmedPortable(want, data, cells, stride)
		}
		for at := range cells {
			if got, want := countVisible(data, cells[at:], stride), countVisiblePortable(data, cells[at:], stride); got != want {
				t.Errorf("%d cells are visible, not %d", want, got)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("cells: got %x, want %x", got, want)
		}
		starts := make([]uint32, rows+1)
		for i := range starts {
			starts[i] = random.Uint32N(size + 1)
		}
		slices.Sort(starts)
		h.records(got, data, starts)
		if h.recordsPortable(want, data, starts); !slices.Equal(got, want) {
			t.Errorf("records: got %x, want %x", got, want)
		}
	})
}

func TestHashTellsApartRowsThatDifferInOneBitOrBoundary(t *testing.T) {
	const size = 40
	h, seen := newHasher(), map[uint64]bool{}
	for bit := -1; bit < 8*size; bit++ {
		data := make([]byte, size+16)
		if bit >= 0 {
			data[bit/8] = 1 << (bit % 8)
		}
		for cut := range uint32(size + 1) {
			state := h.reset(nil, 1)
			h.add(state, data, []sdk.Span{{Len: cut}}, 1)
			h.add(state, data, []sdk.Span{{Off: cut, Len: size - cut}}, 1)
			if seen[state[0]] {
				t.Fatalf("bit %d with a boundary at %d repeats a hash", bit, cut)
			}
			seen[state[0]] = true
		}
	}
}

func TestFoldingChangesOnlyCapitals(t *testing.T) {
	for _, fold := range []func(dst, text []byte) bool{foldASCII, foldASCIIPortable} {
		for c := range 256 {
			text, got := make([]byte, 2*foldBytes), make([]byte, 2*foldBytes)
			text[c%len(text)] = byte(c)
			ascii := fold(got, text)
			if 'A' <= c && c <= 'Z' {
				text[c%len(text)] += 'a' - 'A'
			}
			if !slices.Equal(got, text) || ascii != (c < 128) {
				t.Errorf("byte %#x gives %x and %t", c, got, ascii)
			}
		}
	}
}

func TestEntriesAgreeWithTheirTwin(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, n := range []int{0, 1, 5000} {
		hashes := make([]uint64, 2*n)
		for i := range hashes {
			hashes[i] = random.Uint64()
		}
		row, mask := random.Uint64N(rowMask/2), random.Uint64()|random.Uint64()
		got, want := make([]entry, n), make([]entry, n)
		gotPartitions, wantPartitions := make([]uint8, n), make([]uint8, n)
		var gotCounts, wantCounts [indexPartitions]uint16
		makeEntries(got, gotPartitions, hashes[:n], hashes[n:], row, mask, &gotCounts)
		makeEntriesPortable(want, wantPartitions, hashes[:n], hashes[n:], row, mask, &wantCounts)
		if !slices.Equal(got, want) || !slices.Equal(gotPartitions, wantPartitions) || gotCounts != wantCounts {
			t.Errorf("%d rows have different entries", n)
		}
	}
}

func TestScatterAgreesWithItsTwin(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{0, 1, 5000} {
		entries, partitions := make([]entry, n), make([]uint8, n)
		var next [indexPartitions]uint32
		for i := range entries {
			entries[i], partitions[i] = entry{random.Uint64(), random.Uint64()}, uint8(random.Uint32())
			for later := int(partitions[i]) + 1; later < indexPartitions; later++ {
				next[later]++
			}
		}
		got, want, nextToo := make([]entry, n), make([]entry, n), next
		scatter(got, entries, partitions, &next)
		scatterPortable(want, entries, partitions, &nextToo)
		if !slices.Equal(got, want) || next != nextToo {
			t.Errorf("%d entries are scattered differently", n)
		}
	}
}

func TestPlainMembersAgreeWithTheirTwin(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	text := func() []byte {
		text := make([]byte, 40+overrun)
		for i := range text {
			if text[i] = "a \x7f\xff!#"[random.IntN(6)]; random.IntN(60) == 0 {
				text[i] = "\x00\x1f\"\\"[random.IntN(4)]
			}
		}
		return text[:random.IntN(41)]
	}
	for range 2000 {
		columns, cells := make([]Column, 4), make([][]byte, 4)
		for i := range columns {
			columns[i].Name[0], cells[i] = string(text()), text()
		}
		object, got, want := newRowObject(columns, 0).members, make([]byte, 2000), make([]byte, 2000)
		gotSize, gotDone := putPlainMembers(got, object, cells)
		wantSize, wantDone := putPlainMembersPortable(want, object, cells)
		if gotDone != wantDone || !slices.Equal(got[:gotSize], want[:wantSize]) {
			t.Fatalf("got %d members in %q, want %d in %q", gotDone, got[:gotSize], wantDone, want[:wantSize])
		}
	}
}
