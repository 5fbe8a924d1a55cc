package namelist

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestQuotedNamesReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		names := rapid.SliceOfN(rapid.StringMatching(`[a ,=:"\\é]+`), 1, 4).Draw(t, "names")
		var quoted []string
		for _, name := range names {
			quoted = append(quoted, Quote(name))
		}
		if got, err := Parse(strings.Join(quoted, ",")); err != nil || !slices.Equal(got, names) {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}

func TestABackslashEscapesOnlySeparatorsAndQuotes(t *testing.T) {
	if got, err := Parse(`a\,b,C:\d,\"e`); err != nil || !slices.Equal(got, []string{"a,b", `C:\d`, `"e`}) {
		t.Errorf("got %q, %v", got, err)
	}
}
