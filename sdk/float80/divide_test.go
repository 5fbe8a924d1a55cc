package float80

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"testing"
)

func TestReciprocalsDivideAsTheCPUDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for top := range uint64(128) {
		d := topBit | top<<56
		for range 500 {
			for _, hi := range []uint64{0, d - 1, random.Uint64N(d)} {
				for _, lo := range []uint64{0, topBit, math.MaxUint64, random.Uint64()} {
					want, wantRest := bits.Div64(hi, lo, d)
					if got, rest := divide(hi, lo, d); got != want || rest != wantRest {
						t.Fatalf("%#x:%#x / %#x gives %#x and %#x, not %#x and %#x", hi, lo, d, got, rest, want, wantRest)
					}
				}
			}
		}
	}
}
