package main

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/snappy"
)

// repetitive returns bytes that compress to elements of every kind.
func repetitive(random *rand.Rand, size int) (data []byte) {
	for longest := 1 << random.IntN(9); len(data) < size; {
		offset := random.IntN(min(len(data), 1<<random.IntN(18)) + 1)
		for range 1 + random.IntN(longest+3) {
			if offset == 0 || len(data)%1000 < 100 {
				data = append(data, byte(random.Uint32()))
			} else {
				data = append(data, data[len(data)-offset])
			}
		}
	}
	return data
}

// checkSnappy holds both lanes to the library, and to their buffers.
func checkSnappy(t *testing.T, blocks ...[]byte) {
	const guard = "nothing may be written past the end"
	streams, outputs := make([]snappyStream, 2), make([][]byte, 2)
	for i, block := range blocks {
		size, _ := binary.Uvarint(block)
		if size > 1<<20 {
			return
		}
		outputs[i] = append(make([]byte, size), guard...)
		streams[i] = newSnappyStream(outputs[i][:size], block)
	}
	interleave(&streams[0], &streams[1])
	for i, block := range blocks {
		err := streams[i].finish()
		want, wantErr := s2.Decode(nil, block)
		_, strictErr := snappy.DecodeStrict(nil, block)
		switch got, intact := bytes.CutSuffix(outputs[i], []byte(guard)); {
		case !intact, err == nil && (wantErr != nil || !bytes.Equal(got, want)), err != nil && strictErr == nil:
			t.Fatalf("block %d of %d bytes: got %v, want %v; guard intact: %t", i, len(block), err, strictErr, intact)
		}
	}
}

func TestSnappyAgreesWithTheLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	block := func() []byte { return s2.EncodeSnappyBetter(nil, repetitive(random, 1<<random.IntN(18))) }
	for range 100 {
		a, b := block(), block()
		checkSnappy(t, a, b)
		for range 10 {
			damaged := slices.Clone(a)
			damaged[random.IntN(len(a))] = byte(random.Uint32())
			checkSnappy(t, damaged, b[:random.IntN(len(b))])
			checkSnappy(t, b, damaged)
		}
	}
}

func FuzzSnappy(f *testing.F) {
	random := rand.New(rand.NewPCG(7, 8))
	f.Add(s2.EncodeSnappy(nil, repetitive(random, 300)), s2.EncodeSnappy(nil, repetitive(random, 500)))
	f.Fuzz(func(t *testing.T, a, b []byte) { checkSnappy(t, a, b) })
}

func BenchmarkSnappy(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	var amounts []byte
	for range 120_000 {
		amounts = binary.LittleEndian.AppendUint64(amounts, math.Float64bits(float64(random.IntN(1e6))/100))
	}
	for name, data := range map[string][]byte{"amounts": amounts, "text": sample(b, "make.py")} {
		block, first, second := s2.EncodeSnappyBetter(nil, data), make([]byte, len(data)), make([]byte, len(data))
		for _, decoder := range []string{"library", "single", "pair"} {
			b.Run(name+"/"+decoder, func(b *testing.B) {
				b.SetBytes(2 * int64(len(data)))
				for b.Loop() {
					x, y := newSnappyStream(first, block), newSnappyStream(second, block)
					if decoder == "pair" {
						interleave(&x, &y)
					}
					if decoder == "library" {
						_, _ = s2.Decode(first, block)
						_, _ = s2.Decode(second, block)
					} else if x.finish() != nil || y.finish() != nil {
						b.Fatal("the block was refused")
					}
				}
			})
		}
	}
}
