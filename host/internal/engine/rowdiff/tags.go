package rowdiff

import (
	"math/bits"
	"slices"
)

// A tagTable chains entries by tag, since that takes no branch. A search meets only the newest of
// a tag, so any other is left over and gives the repeat away.
type tagTable struct {
	entries       []entry // from 1 on, so that 0 ends a chain
	newest, older []uint32
}

func (t *tagTable) reset() { t.entries = append(t.entries[:0], entry{place: contested}) }

func (t *tagTable) build() {
	// Most chains should have one link, as long as the table still fits a core's cache.
	const cachedChains = 1 << 16
	n := len(t.entries)
	size := 1 << min(bits.Len(uint(max(2*n, min(6*n, cachedChains-1)))), tagBits)
	t.newest, t.older = slices.Grow(t.newest[:0], size)[:size], slices.Grow(t.older[:0], n)[:n]
	entries, newest, older, mask := t.entries, t.newest, t.older, uint64(size-1)
	clear(newest)
	for i := 1; i < len(entries); i++ {
		first := &newest[entries[i].place>>tagShift&mask]
		older[i], *first = *first, uint32(i)
	}
}

// find returns the newest entry with the tag of a place, or else entry 0.
func (t *tagTable) find(place uint64) *entry {
	at := t.newest[place>>tagShift&uint64(len(t.newest)-1)]
	for at != 0 && (t.entries[at].place^place)>>tagShift != 0 {
		at = t.older[at]
	}
	return &t.entries[at]
}
