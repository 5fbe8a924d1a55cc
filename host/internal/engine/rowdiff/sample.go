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

// A sampler draws a lot for each left key from the seed and the key alone. The sample is the keys
// with the lowest lots.
type sampler struct {
	engine   *Engine
	readers  *readers
	byWorker []lowestLots
	lots     *spill.Sorter

	Sample
}

// A Sample says which keys were drawn.
type Sample struct {
	Drawn   bool
	Highest lot
	Size    int64
}

type lot = xxh3.Uint128

func compareLots(a, b lot) int { return cmp.Or(cmp.Compare(a.Hi, b.Hi), cmp.Compare(a.Lo, b.Lo)) }

// lowestLots holds the lots that one worker has seen and cannot yet rule out.
type lowestLots struct {
	lots    []lot
	ceiling uint64 // on Hi
	_       [64]byte
}

func newSampler(e *Engine) *sampler {
	s := &sampler{engine: e, byWorker: make([]lowestLots, e.space.Workers()), lots: e.space.NewSorter(0, 8)}
	for i := range s.byWorker {
		s.byWorker[i].ceiling = math.MaxUint64
	}
	return s
}

func (s *sampler) subscribe() {
	e := s.engine
	readers := e.newReaders(job.Left, e.keys)
	s.readers = &readers
	e.inputs[job.Left].Subscribe(s, e.positions(job.Left, e.keys)...)
}

func (s *sampler) lotOf(identity []byte) lot {
	return xxh3.Hash128Seed(identity, uint64(s.engine.spec.SampleSeed))
}

func (s *sampler) holds(identity []byte) bool { return compareLots(s.lotOf(identity), s.Highest) <= 0 }

func (s *sampler) Consume(c *table.Chunk) error {
	r, mine := s.readers.of(c.Worker), &s.byWorker[c.Worker]
	for row := range c.Rows {
		identity, err := r.identify(c, row)
		if err != nil {
			return err
		}
		if drawn := s.lotOf(identity); drawn.Hi <= mine.ceiling {
			mine.lots = append(mine.lots, drawn)
		}
	}
	const lotBytes = 16
	size := s.engine.spec.SampleSize
	if size > int64(s.engine.space.WorkerMemory()/8/lotBytes) {
		return s.flush(c.Worker)
	}
	if int64(len(mine.lots)) >= 2*size {
		slices.SortFunc(mine.lots, compareLots)
		if mine.lots = slices.Compact(mine.lots); int64(len(mine.lots)) >= size {
			mine.lots = mine.lots[:size]
			mine.ceiling = mine.lots[size-1].Hi
		}
	}
	return nil
}

func (s *sampler) flush(worker int) error {
	mine := &s.byWorker[worker]
	for _, drawn := range mine.lots {
		if err := s.lots.Writer(worker).Add(drawn.Hi, drawn.Lo, nil); err != nil {
			return err
		}
	}
	mine.lots = mine.lots[:0]
	return nil
}

func (s *sampler) seal(ctx context.Context) error {
	for worker := range s.byWorker {
		if err := s.flush(worker); err != nil {
			return err
		}
	}
	return spill.Seal(ctx, s.lots)
}

// drawSample finds the highest lot that the sample holds.
func (e *Engine) drawSample(ctx context.Context) error {
	s := e.sample
	if s == nil || s.Drawn {
		return nil
	}
	if err := s.seal(ctx); err != nil {
		return err
	}
	s.Drawn = true
	defer s.lots.Discard()
	var m spill.Merger
	for m.Start(s.lots, 0); s.Size < e.spec.SampleSize && m.Next(); {
		if drawn := (lot{Hi: m.Hi, Lo: m.Lo}); s.Size == 0 || drawn != s.Highest {
			s.Highest = drawn
			s.Size++
		}
	}
	return m.Close()
}
