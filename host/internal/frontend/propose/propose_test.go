package propose

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tieout/tieout/host/internal/exec"
	"github.com/tieout/tieout/host/internal/job"
)

// The day, desk and product together are nearly unique in a sample, and meet by chance far more
// often than the true key does.
func TestKeyOfLongShuffledFiles(t *testing.T) {
	const rows, sampled = 400_000, 4000
	var samples [2]exec.Sample
	for side := range samples {
		s := exec.Sample{Names: []string{"customer", "line", "day", "desk", "product"}, Columns: make([][]string, 5), Rows: sampled}
		for _, row := range rand.New(rand.NewPCG(1, uint64(side))).Perm(rows)[:sampled] {
			own := rand.New(rand.NewPCG(2, uint64(row)))
			for i, value := range []int{row / 200, row % 200, own.IntN(30), own.IntN(30), own.IntN(40)} {
				s.Columns[i] = append(s.Columns[i], fmt.Sprint("v", value))
			}
		}
		samples[side] = s
	}
	key := study(Request{Samples: samples}).key
	if key == nil {
		t.Fatal("no key was proposed")
	}
	if got := namesOf(job.Left, key.pairs...); !slices.Equal(got, []string{"customer", "line"}) {
		t.Errorf("got the key %q", got)
	}
}
