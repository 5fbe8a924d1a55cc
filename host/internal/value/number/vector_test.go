package number

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/tieout/tieout/sdk"
)

func doubles() *rapid.Generator[[]float64] {
	amount := rapid.Custom(func(t *rapid.T) float64 {
		return float64(rapid.Int64Range(-2e16, 2e16).Draw(t, "digits")) / math.Pow10(rapid.IntRange(0, 10).Draw(t, "scale"))
	})
	odd := rapid.SampledFrom([]float64{math.NaN(), math.Inf(-1), math.Copysign(0, -1), 1e15, 1e13, 5e-324})
	return rapid.SliceOf(rapid.OneOf(amount, amount, amount, rapid.Float64(), odd))
}

func TestVectorsGiveTheBitsOfTheirText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := Parser{Point: '.', SkipMissing: rapid.Bool().Draw(t, "skip")}
		for _, v := range []sdk.Vector{
			{Type: sdk.VectorType{Kind: sdk.KindFloat64}, Floats: doubles().Draw(t, "doubles")},
			{Type: sdk.VectorType{Kind: sdk.KindDecimal, Scale: rapid.IntRange(0, sdk.MaxVectorScale).Draw(t, "scale")}, Ints: rapid.SliceOf(rapid.Int64()).Draw(t, "ints")},
		} {
			var typed, parsed sdk.Numbers
			p.Vector(&typed, &v)
			text := sdk.Batch{Vectors: []sdk.Vector{v}}
			text.FormatVectors(1)
			if _, err := p.Column(&parsed, text.Data, text.Cells, 1, v.Len()); err != nil {
				t.Fatal(err)
			}
			for row := range v.Len() {
				got, gotOK := typed.At(row)
				if want, wantOK := parsed.At(row); got != want || gotOK != wantOK {
					t.Fatalf("%s is %v as a vector and %v as text", text.Record(row).Field(0), got, want)
				}
			}
		}
	})
}

func TestPackDoublesAgreesWithItsTwin(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x, scale := doubles().Draw(t, "doubles"), rapid.Uint8Range(0, 9).Draw(t, "scale")
		got, want := make([]sdk.Packed, len(x)), make([]sdk.Packed, len(x))
		if packDoubles(got, x, scale) != packDoublesPortable(want, x, scale) || !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
