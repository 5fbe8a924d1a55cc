package fastmash

import (
	"slices"
	"testing"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/float80"
)

func someOperations() []sdk.Operation {
	percent := &sdk.Param{Default: float80.FromInt64(95), Min: float80.FromInt64(1), Max: float80.FromInt64(100), Whole: true}
	return []sdk.Operation{{Name: "sum"}, {Name: "wmean", Paired: true}, {Name: "perc", Param: percent}}
}

func FuzzSelectors(f *testing.F) {
	for _, seed := range []string{"sum 1-3,x", `perc:90 a\ b wmean 1:2`, "perc:1.5e+", "top:3 1", `sum "a`, "sum \\", "2nd\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if results, err := ParseOperations(text, someOperations()); err == nil && len(results) == 0 {
			t.Error("an operation list has no results")
		}
		key, err := ParseKey(job.EscapeName(text))
		if text != "" && len(text) <= maxNameBytes && !slices.Equal(key, []job.Field{{Name: text}}) {
			t.Errorf("the escaped name reads back as %v, %v", key, err)
		}
	})
}
