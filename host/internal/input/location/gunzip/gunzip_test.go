package gunzip

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"math/rand/v2"
	"testing"
	"testing/iotest"
)

// content has runs of every kind: tables, short periods, far repeats, noise, and bytes so rare
// that their codes need a subtable.
func content(r *rand.Rand, size int) (data []byte) {
	for len(data) < size {
		for kind, end := r.IntN(5), len(data)+r.IntN(size); len(data) < end; {
			switch kind {
			case 0:
				data = fmt.Appendf(data, "%d,north,%.2f\n", len(data), r.Float64()*1e4)
			case 1:
				data = append(data, bytes.Repeat(fmt.Append(nil, r.Uint64()>>r.IntN(64)), r.IntN(99))...)
			case 2:
				from := max(len(data)-1<<bits.TrailingZeros16(uint16(r.Uint32())), 0)
				data = append(append(data, byte(r.Uint32())), data[from:min(from+r.IntN(9), len(data))]...)
			case 3:
				data = append(data, byte(r.Uint32()))
			default:
				data = append(data, byte(8*bits.TrailingZeros32(r.Uint32())+r.IntN(8)))
			}
		}
		data = append(data, '\n')
	}
	return data
}

// stream returns a few members, with random levels, headers and flushes.
func stream(r *rand.Rand, size int) (packed, plain []byte) {
	var all bytes.Buffer
	for range 1 + r.IntN(3) {
		w, _ := gzip.NewWriterLevel(&all, gzip.HuffmanOnly+r.IntN(12))
		if r.IntN(2) == 0 {
			w.Name, w.Comment, w.Extra = "name", "comment", make([]byte, r.IntN(size)%(1<<16))
		}
		for range r.IntN(3) {
			part := content(r, size)
			_, _ = w.Write(part)
			if plain = append(plain, part...); r.IntN(2) == 0 {
				_ = w.Flush()
			}
		}
		_ = w.Close()
	}
	return all.Bytes(), plain
}

// unpack holds the kernels to one result.
func unpack(t *testing.T, source func() io.Reader) ([]byte, error) {
	t.Helper()
	portable := NewReader(source())
	portable.decode = decodePortably
	want, wantErr := io.ReadAll(portable)
	got, err := io.ReadAll(NewReader(source()))
	if !errors.Is(err, wantErr) || err == nil && !bytes.Equal(got, want) {
		t.Fatalf("the kernels disagree: %d bytes and %v, or %d and %v", len(got), err, len(want), wantErr)
	}
	return got, err
}

func TestWhatIsPackedComesBack(t *testing.T) {
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 0))
		packed, plain := stream(r, 1<<(seed%19))
		got, err := unpack(t, func() io.Reader {
			if seed%3 == 0 {
				return iotest.DataErrReader(iotest.OneByteReader(bytes.NewReader(packed)))
			}
			return bytes.NewReader(packed)
		})
		if err != nil || !bytes.Equal(got, plain) {
			t.Fatalf("seed %d: %d bytes of %d, %v", seed, len(got), len(plain), err)
		}
	}
}

func TestAStreamThatIsCutOffYieldsOnlyItsOwnBytes(t *testing.T) {
	for level := gzip.HuffmanOnly; level <= 2; level++ {
		var packed bytes.Buffer
		plain := content(rand.New(rand.NewPCG(uint64(level), 1)), 400)
		w, _ := gzip.NewWriterLevel(&packed, level)
		_, _ = w.Write(plain)
		_ = w.Close()
		for size := range packed.Len() {
			got, err := unpack(t, func() io.Reader { return bytes.NewReader(packed.Bytes()[:size]) })
			if !errors.Is(err, io.ErrUnexpectedEOF) || !bytes.HasPrefix(plain, got) {
				t.Fatalf("level %d, cut at %d: %d bytes, %v", level, size, len(got), err)
			}
		}
	}
}

func agreesWithTheLibrary(t *testing.T, packed []byte) {
	got, err := unpack(t, func() io.Reader { return bytes.NewReader(packed) })
	var want []byte
	library, wantErr := gzip.NewReader(bytes.NewReader(packed))
	if wantErr == nil {
		want, wantErr = io.ReadAll(library)
	}
	if (err == nil) != (wantErr == nil) || err == nil && !bytes.Equal(got, want) {
		t.Fatalf("got %d bytes and %v, want %d and %v", len(got), err, len(want), wantErr)
	}
}

func TestDamageIsFoundAsTheLibraryFindsIt(t *testing.T) {
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 2))
		packed, _ := stream(r, 500)
		for range 25 {
			damaged := bytes.Clone(packed)
			damaged[r.IntN(len(damaged))] ^= 1 << r.IntN(8)
			agreesWithTheLibrary(t, damaged)
		}
	}
}

func FuzzBlocks(f *testing.F) {
	const header = "\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\x00"
	for seed := range uint64(8) {
		packed, _ := stream(rand.New(rand.NewPCG(seed, 3)), 200)
		f.Add(packed[len(header):])
	}
	f.Fuzz(func(t *testing.T, blocks []byte) { agreesWithTheLibrary(t, append([]byte(header), blocks...)) })
}
