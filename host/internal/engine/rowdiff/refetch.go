package rowdiff

import (
	"context"
	"math/bits"
	"slices"

	"github.com/tieout/tieout/host/internal/input/table"
)

// refetch has a source yield the wanted rows again, as many at a time as the budget can list.
func (r *rereader) refetch(ctx context.Context) error {
	const bytesPerRow = 64 // here and in the plugin, with room to spare
	window, positions := r.wanted[0], r.storedPositions(r.side, len(r.stored[r.side]))
	for base := int64(0); base < window.rows; {
		bitmap := make([]uint64, (window.first+window.rows+63)/64)
		for room := max(r.space.Memory()/2/bytesPerRow, 1); base < window.rows && room > 0; base += 64 {
			word := &bitmap[(window.first+base)/64]
			for _, set := range r.wanted {
				*word |= set.word(base) & (1<<min(window.rows-base, 64) - 1)
			}
			room -= int64(bits.OnesCount64(*word))
		}
		if err := r.in.Refetch(ctx, len(r.workers), bitmap, positions, refetched{ctx, r}); err != nil {
			return err
		}
	}
	return nil
}

type refetched struct {
	ctx context.Context
	*rereader
}

func (r refetched) Consume(c *table.Chunk) error {
	return r.visit(r.ctx, c.Worker, func(s *selection, wanted *rowSet) {
		s.reset()
		for i, row := range c.Numbers {
			if wanted.has(row) {
				s.add(row, c.Written[c.Starts[i]:c.Starts[i+1]])
			}
		}
		s.records = slices.Grow(s.records, table.Padding)
	})
}
