package rowdiff

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/storage/spill"
)

// A sampler draws a random rank for each left key from the seed and the key alone. The sample is the keys
// with the lowest ranks.
type sampler struct {
	engine   *Engine
	encoders scanEncoders
	byWorker []lowestRanks
	ranks    *spill.Sorter

	Sample
}

// A Sample says which keys were drawn.
type Sample struct {
	Drawn   bool
	Highest rank
	Size    int64
}

type rank = xxh3.Uint128

func compareRanks(a, b rank) int { return cmp.Or(cmp.Compare(a.Hi, b.Hi), cmp.Compare(a.Lo, b.Lo)) }

// lowestRanks holds the ranks that one worker has seen and cannot yet rule out.
type lowestRanks struct {
	ranks   []rank
	ceiling uint64 // on Hi
	_       [64]byte
}

func newSampler(e *Engine) *sampler {
	s := &sampler{engine: e, byWorker: make([]lowestRanks, e.space.Workers()), ranks: e.space.NewSorter(0, 8)}
	for i := range s.byWorker {
		s.byWorker[i].ceiling = math.MaxUint64
	}
	return s
}

func (s *sampler) subscribe() {
	e := s.engine
	s.encoders = e.newScanEncoders(job.Left, e.keys)
	e.inputs[job.Left].Subscribe(s, e.positions(job.Left, e.keys)...)
}

func (s *sampler) rankOf(identity []byte) rank {
	return xxh3.Hash128Seed(identity, uint64(s.engine.spec.SampleSeed))
}

func (s *sampler) holds(identity []byte) bool {
	return compareRanks(s.rankOf(identity), s.Highest) <= 0
}

func (s *sampler) Consume(c *table.Chunk) error {
	r, mine := s.encoders.of(c.Worker), &s.byWorker[c.Worker]
	for row := range c.Rows {
		identity, err := r.identify(c, row, 0)
		if err != nil {
			return err
		}
		if drawn := s.rankOf(identity); drawn.Hi <= mine.ceiling {
			mine.ranks = append(mine.ranks, drawn)
		}
	}
	const rankBytes = 16
	size := s.engine.spec.SampleSize
	if size > int64(s.engine.space.WorkerMemory()/8/rankBytes) {
		return s.flush(c.Worker)
	}
	if int64(len(mine.ranks)) >= 2*size {
		slices.SortFunc(mine.ranks, compareRanks)
		if mine.ranks = slices.Compact(mine.ranks); int64(len(mine.ranks)) >= size {
			mine.ranks = mine.ranks[:size]
			mine.ceiling = mine.ranks[size-1].Hi
		}
	}
	return nil
}

func (s *sampler) flush(worker int) error {
	mine := &s.byWorker[worker]
	for _, drawn := range mine.ranks {
		if err := s.ranks.Writer(worker).Add(drawn.Hi, drawn.Lo, nil); err != nil {
			return err
		}
	}
	mine.ranks = mine.ranks[:0]
	return nil
}

func (s *sampler) seal(ctx context.Context) error {
	for worker := range s.byWorker {
		if err := s.flush(worker); err != nil {
			return err
		}
	}
	return spill.Seal(ctx, s.ranks)
}

// drawSample finds the highest rank that the sample holds.
func (e *Engine) drawSample(ctx context.Context) error {
	s := e.sample
	if s == nil || s.Drawn {
		return nil
	}
	if err := s.seal(ctx); err != nil {
		return err
	}
	s.Drawn = true
	defer s.ranks.Discard()
	var m spill.Merger
	for m.Start(s.ranks, 0); s.Size < e.spec.SampleSize && m.NextUntil(ctx); {
		if drawn := (rank{Hi: m.Hi, Lo: m.Lo}); s.Size == 0 || drawn != s.Highest {
			s.Highest = drawn
			s.Size++
		}
	}
	return m.Close()
}
