package summary

import (
	"math/rand/v2"
	"testing"

	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/float80"
)

func TestRememberedTransformsAreTheComputedOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	w := &scratch{args: make([]sdk.Arg, 2), memos: make([]memo, 2)}
	calls, rows := 0, 0
	op := operand{transform: func(x float80.Float) float80.Float { calls++; return x.Neg() }}
	for range 100 {
		src := &w.args[0].Numbers
		for src.Reset(); src.Len() < 2000; rows++ {
			// Some values differ only in their scale, or in bits that choose no entry.
			payload := random.Int64N(200) - 100 + random.Int64N(2)<<(16*random.IntN(4))
			switch random.IntN(20) {
			case 0:
				src.Packed = append(src.Packed, sdk.TagMissing)
			case 1:
				src.Append(float80.FromInt64(payload))
			default:
				src.Packed = append(src.Packed, sdk.Pack(payload, uint8(random.IntN(20)/19)))
			}
		}
		w.transform(1, op)
		for row := range src.Packed {
			x, present := src.At(row)
			if got, ok := w.args[1].Numbers.At(row); ok != present || ok && got != x.Neg() {
				t.Fatalf("%v became %v", x, got)
			}
		}
	}
	if calls > rows*9/10 {
		t.Errorf("%d calls for %d rows", calls, rows)
	}
}
