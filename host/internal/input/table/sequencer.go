package table

import (
	"errors"
	"math"
	"sync"
	"sync/atomic"
)

// errAbandoned ends work on a chunk that comes after a failure.
var errAbandoned = errors.New("abandoned after an earlier error")

// A Sequencer lets the chunks of one side through one at a time, in order. Every chunk must pass every
// sequencer of its consumer, unless it fails. The zero value is ready for use.
type Sequencer struct {
	next atomic.Int64
	_    [56]byte // keeps neighbouring sequencers off one cache line
}

// Enter waits until every earlier chunk has left the sequencer. After an error, which Consume should
// return, the chunk is not inside.
func (g *Sequencer) Enter(c *Chunk) error {
	return c.side.turns.await(g, c.Seq)
}

// Leave admits the next chunk. A chunk that fails inside the sequencer need not call it.
func (g *Sequencer) Leave(c *Chunk) {
	g.next.Store(c.Seq + 1)
	c.side.turns.wake()
}

// turns parks the workers that wait at any of a side's sequencers.
type turns struct {
	failed   atomic.Int64 // the earliest chunk that failed
	sleepers atomic.Int32
	mu       sync.Mutex
	changed  sync.Cond
}

func (t *turns) init() {
	t.failed.Store(math.MaxInt64)
	t.changed.L = &t.mu
}

func (t *turns) await(g *Sequencer, seq int64) error {
	// A turn is usually microseconds away, which is less than parking a thread costs.
	const spins = 30000
	ready := func() bool { return g.next.Load() == seq || t.failed.Load() < seq }
	for i := 0; i < spins && !ready(); i++ {
	}
	if !ready() {
		t.mu.Lock()
		t.sleepers.Add(1)
		for !ready() {
			t.changed.Wait()
		}
		t.sleepers.Add(-1)
		t.mu.Unlock()
	}
	if t.failed.Load() < seq {
		return errAbandoned
	}
	return nil
}

func (t *turns) wake() {
	if t.sleepers.Load() > 0 {
		t.mu.Lock()
		t.changed.Broadcast()
		t.mu.Unlock()
	}
}
