// Package memory lets work that cannot spill refuse before the system would end it.
package memory

import (
	"fmt"
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/tieout/tieout/sdk"
)

const (
	unlimited = math.MaxInt64 / 4
	// leastCap leaves room for the runtime and the buffers of a scan.
	leastCap = 64 << 20
	// checkEvery is how much may be reserved between two looks at the heap.
	checkEvery = 4 << 20
	// hugePageBytes is the size from which a block is worth huge pages.
	hugePageBytes = 2 << 20
)

// A Guard watches the Go heap against what the system can give. It is safe for concurrent use.
type Guard struct {
	limit     int64
	unchecked atomic.Int64

	mu sync.Mutex
	// granted is the last reservation, which may not have reached the heap yet.
	granted int64
}

// NewGuard returns a guard for the memory that is available now.
func NewGuard() *Guard {
	const spare = 16 // one part in so many is left for page tables and the like
	available := physicalRoom()
	return &Guard{limit: held() + available - available/spare}
}

// Cap lowers the guard's limit to a heap of so many bytes.
func (g *Guard) Cap(bytes int64) { g.limit = min(g.limit, max(bytes, leastCap)) }

// Room returns how much more the heap may grow.
func (g *Guard) Room() int64 { return min(g.limit-held(), virtualRoom()) }

// Reserve refuses if the heap cannot grow by so many bytes.
func (g *Guard) Reserve(bytes int64) error {
	if g.unchecked.Add(bytes) < checkEvery {
		return nil
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.unchecked.Store(0)
	need := bytes + g.granted + checkEvery
	if g.Room() < need {
		debug.FreeOSMemory()
		if g.Room() < need {
			return fmt.Errorf("%w: out of memory: the records, keys and samples outgrow what is available, with %d MiB in use", sdk.ErrRefused, held()>>20)
		}
	}
	g.granted = bytes
	return nil
}

// held returns what the runtime has taken from the system and not given back.
func held() int64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64() - samples[1].Value.Uint64())
}

// Make is make for a slice that may be large.
func Make[T any](g *Guard, length int) ([]T, error) {
	var item T
	bytes := length * int(unsafe.Sizeof(item))
	if err := g.Reserve(int64(bytes)); err != nil {
		return nil, err
	}
	s := make([]T, length)
	if bytes >= hugePageBytes {
		preferHugePages(unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), bytes))
	}
	return s, nil
}

// Recycle readies the heap for blocks of so many bytes in all. Collecting a heap of few pointers
// costs much less than the fresh memory that it spares.
func Recycle(bytes int) {
	if bytes >= 2*hugePageBytes {
		runtime.GC()
	}
}

// Grow makes room in a slice for more items, at least doubling it if it must move.
func Grow[T any](g *Guard, s *[]T, more int) error {
	if cap(*s)-len(*s) >= more {
		return nil
	}
	grown, err := Make[T](g, max(2*cap(*s), len(*s)+more))
	if err == nil {
		*s = grown[:copy(grown, *s)]
	}
	return err
}
