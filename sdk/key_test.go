package sdk_test

import (
	"bytes"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/tieout/tieout/sdk"
)

func TestKeysSortAndSplitAsTheirTuples(t *testing.T) {
	// These are the bytes that the encoding gives a meaning, and one that it does not.
	tuples := rapid.SliceOfN(rapid.SliceOfN(rapid.SampledFrom([]byte{0, 1, 'a', 0xFF}), 0, 3), 0, 3)
	encode := func(tuple [][]byte) (key sdk.Key) {
		for _, field := range tuple {
			key = key.Append(field)
		}
		return key
	}
	rapid.Check(t, func(t *rapid.T) {
		a, b := tuples.Draw(t, "a"), tuples.Draw(t, "b")
		if got, want := bytes.Compare(encode(a), encode(b)), slices.CompareFunc(a, b, bytes.Compare); got != want {
			t.Fatalf("the keys compare as %d, the tuples as %d", got, want)
		}
		if got := slices.Collect(encode(a).Fields()); !slices.EqualFunc(got, a, bytes.Equal) {
			t.Fatalf("the fields are %q", got)
		}
	})
}
