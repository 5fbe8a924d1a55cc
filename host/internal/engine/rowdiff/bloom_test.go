package rowdiff

import (
	"math/rand/v2"
	"testing"

	"github.com/tieout/tieout/host/internal/storage/spill"
)

func TestSharedHashesLoseNoneUnderAnyBudget(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, memory := range []int64{1 << 13, 0} {
		space := spill.NewSpace(memory, 2, t.TempDir(), false)
		lists := [2]*hashList{newHashList(space), newHashList(space)}
		var both []uint64
		for i := range 20_000 {
			hashes := [2]uint64{random.Uint64(), random.Uint64()}
			if i%100 == 0 {
				hashes[1], both = hashes[0], append(both, hashes[0])
			}
			for side, hash := range hashes {
				if err := lists[side].add(random.IntN(2), hash); err != nil {
					t.Fatal(err)
				}
			}
		}
		shared, err := sharedHashes(t.Context(), space, lists)
		if err != nil || space.Close() != nil {
			t.Fatal("cannot filter:", err)
		}
		for _, hash := range both {
			if !shared.mayHave(hash) {
				t.Fatalf("a budget of %d loses %#x", memory, hash)
			}
		}
	}
}
