package compare

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"math/bits"

	"github.com/tieout/tieout/host/internal/memory"
	"github.com/tieout/tieout/sdk"
)

// texts is a list of byte strings in one block of memory.
type texts struct {
	data []byte
	ends []int
}

func (t *texts) len() int { return len(t.ends) }

func (t *texts) bounds(i int) (start, end int) {
	if i > 0 {
		start = t.ends[i-1]
	}
	return start, t.ends[i]
}

func (t *texts) at(i int) []byte {
	start, end := t.bounds(i)
	return t.data[start:end]
}

func (t *texts) add(text []byte) {
	t.data = append(t.data, text...)
	t.ends = append(t.ends, len(t.data))
}

// reserve makes room for more strings, and for reading a word at the start of the last.
func (t *texts) reserve(guard *memory.Guard, count, bytes int) error {
	return cmp.Or(memory.Grow(guard, &t.data, bytes+8), memory.Grow(guard, &t.ends, count))
}

// A table numbers keys from 0 in the order first seen, by open addressing.
type table struct {
	// A slot is 0, or holds an index into probes in the bits that would address a slot, and the
	// rest of that key's hash above them.
	slots []uint32
	// probes has an entry that matches nothing, and then one for each key.
	probes []probe
	keys   texts
}

const (
	maxKeys    = 1 << 30
	unresolved = math.MaxUint32
)

// lookup sets groups to the number of each of the given rows' keys. It appends to fresh the rows
// that brought a new key.
//
// Each step is a loop of its own with no branch on what it loads, so that in a table larger than
// the cache many loads are in flight at once.
func (t *table) lookup(f *Fold, b *keyBatch, rows, groups, fresh []uint32) ([]uint32, error) {
	if err := t.reserve(f, len(rows)); err != nil {
		return nil, err
	}
	t.guess(b.hashes, rows, groups)
	missed := t.confirm(b.probes, rows, groups)
	if b.anyLong {
		missed = t.confirmLong(b, rows, groups) || missed
	}
	if !missed {
		return fresh, nil
	}
	if err := t.keys.reserve(f.guard, len(rows), len(b.data)); err != nil {
		return nil, err
	}
	for i, group := range groups {
		if group == unresolved {
			known := t.keys.len()
			if groups[i] = t.findOrAdd(b, rows[i]); t.keys.len() > known {
				fresh = append(fresh, rows[i])
			}
		}
	}
	return fresh, nil
}

// guess sets groups to the index in each row's first slot.
func (t *table) guess(hashes, rows, groups []uint32) {
	slots, mask := t.slots, uint32(len(t.slots)-1)
	groups = groups[:len(rows)]
	for i, row := range rows {
		groups[i] = slots[hashes[row]&mask] & mask
	}
}

// confirm turns each guess into a group if the probes agree, and reports whether any did not.
func (t *table) confirm(probes []probe, rows, groups []uint32) (missed bool) {
	known, differences := t.probes, uint64(0)
	groups = groups[:len(rows)]
	for i, row := range rows {
		have, want := &known[groups[i]], &probes[row]
		difference := have.lo ^ want.lo | (have.hi ^ want.hi)
		groups[i] = (groups[i] - 1) | uint32(int64(difference|-difference)>>63)
		differences |= difference
	}
	return differences != 0
}

// confirmLong compares the bytes of the keys whose probes are only hashes.
func (t *table) confirmLong(b *keyBatch, rows, groups []uint32) (missed bool) {
	for i, row := range rows {
		if groups[i] != unresolved && b.probes[row].hi >= longMark && !bytes.Equal(t.keys.at(int(groups[i])), b.key(row)) {
			groups[i], missed = unresolved, true
		}
	}
	return missed
}

func (t *table) findOrAdd(b *keyBatch, row uint32) (group uint32) {
	mask, hash, want := uint32(len(t.slots)-1), b.hashes[row], b.probes[row]
	at := hash & mask
	for ; t.slots[at] != 0; at = (at + 1) & mask {
		index := t.slots[at] ^ hash&^mask
		if index <= mask && t.probes[index] == want && (want.hi < longMark || bytes.Equal(t.keys.at(int(index-1)), b.key(row))) {
			return index - 1
		}
	}
	t.slots[at] = hash&^mask | uint32(len(t.probes))
	t.probes = append(t.probes, want)
	t.keys.add(b.key(row))
	return uint32(t.keys.len() - 1)
}

// reserve makes room for more keys while keeping the slots at most half full. It counts them
// twice, which leaves a table of few keys so empty that hardly any misses its first slot.
func (t *table) reserve(f *Fold, more int) (err error) {
	if t.probes == nil {
		t.probes = []probe{{hi: math.MaxUint64}}
	}
	need := len(t.probes) + 2*more
	if need > maxKeys {
		return fmt.Errorf("%w: there are more than %d keys", sdk.ErrRefused, maxKeys)
	}
	if err := memory.Grow(f.guard, &t.probes, more); err != nil || 2*need <= len(t.slots) {
		return err
	}
	slots, err := memory.Make[uint32](f.guard, 2<<bits.Len(uint(need-1)))
	if err != nil {
		return err
	}
	mask := uint32(len(slots) - 1)
	for index := 1; index < len(t.probes); index++ {
		hash := f.seed.hash(t.probes[index])
		at := hash & mask
		for slots[at] != 0 {
			at = (at + 1) & mask
		}
		slots[at] = hash&^mask | uint32(index)
	}
	t.slots = slots
	return nil
}
