package summary

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/tieout/tieout/host/internal/storage/memory"
	"github.com/tieout/tieout/sdk"
)

// A keyTable numbers keys from 0 in the order first seen, by open addressing.
type keyTable struct {
	// A slot is 0, or holds a key's number in the bits that would address a slot, and the rest of
	// its hash above them.
	slots []uint32
	keys  keyList
}

const (
	maxKeys    = 1 << 30
	unresolved = math.MaxUint32
)

// lookup sets groups to the number of each of the given rows' keys. It appends to fresh the rows
// that brought a new key. Unless it may admit them, their groups are unresolved instead.
//
// Each step is a loop of its own, so that in a table larger than the cache many loads are in
// flight at once.
func (t *keyTable) lookup(f *Fold, b *keyBatch, rows, groups, fresh []uint32, admit bool) ([]uint32, error) {
	if err := t.reserve(f, len(rows), b.longBytes()); err != nil {
		return nil, err
	}
	guess(t.slots, t.keys.probes, b.hashes, rows, groups)
	switch {
	case t.keys.len() == 0:
		for i := range groups {
			groups[i] = unresolved
		}
	case b.anyLong:
		t.confirmAny(b, rows, groups)
	case !confirmShort(t.keys.probes, b.probes, rows, groups):
		return fresh, nil
	}
	for i, group := range groups {
		if group == unresolved {
			known := t.keys.len()
			if groups[i] = t.findOrAdd(b, rows[i], admit); t.keys.len() > known {
				fresh = append(fresh, rows[i])
			}
		}
	}
	return fresh, nil
}

// guessPortable sets groups to the first key that has each row's hash, or to 0 if none has.
func guessPortable(slots, hashes, rows, groups []uint32) {
	mask := uint32(len(slots) - 1)
	groups = groups[:len(rows)]
	for i, row := range rows {
		groups[i] = slots[hashes[row]&mask]
	}
	for i, row := range rows {
		hash, slot := hashes[row], groups[i]
		for at := hash + 1; slot^hash > mask && slot != 0; at++ {
			slot = slots[at&mask]
		}
		groups[i] = slot & mask
	}
}

// confirmShortPortable makes each wrong guess unresolved, and reports whether there was one.
func confirmShortPortable(known, probes []probe, rows, groups []uint32) (missed bool) {
	differences := uint64(0)
	groups = groups[:len(rows)]
	for i, row := range rows {
		have, want := &known[groups[i]], &probes[row]
		difference := have.lo() ^ want.lo() | (have.hi() ^ want.hi())
		groups[i] |= uint32(int64(difference|-difference) >> 63)
		differences |= difference
	}
	return differences != 0
}

func (t *keyTable) confirmAny(b *keyBatch, rows, groups []uint32) {
	for i, row := range rows {
		if !t.keys.holds(groups[i], &b.probes[row], b.key(row)) {
			groups[i] = unresolved
		}
	}
}

// find returns a key's number, or else unresolved and the slot that it would take.
func (t *keyTable) find(hash uint32, want *probe, key []byte) (group, at uint32) {
	mask := uint32(len(t.slots) - 1)
	for at = hash & mask; t.slots[at] != 0; at = (at + 1) & mask {
		if group = t.slots[at] ^ hash&^mask; group <= mask && t.keys.holds(group, want, key) {
			return group, at
		}
	}
	return unresolved, at
}

func (t *keyTable) findOrAdd(b *keyBatch, row uint32, admit bool) uint32 {
	hash, want, key := b.hashes[row], &b.probes[row], b.key(row)
	group, at := t.find(hash, want, key)
	if group == unresolved && admit {
		group = uint32(t.keys.len())
		t.slots[at] = hash&^uint32(len(t.slots)-1) | group
		t.keys.add(want, key)
	}
	return group
}

// findAll looks up the keys of a list, made under the same seed, from one place on.
func (t *keyTable) findAll(s seed, list *keyList, from int, groups []uint32) {
	if len(t.slots) == 0 { // there is no key, or just the one of a summary without any
		for i := range groups {
			groups[i] = uint32(t.keys.len()) - 1
		}
		return
	}
	var hashes, rows [maxBlock]uint32
	probes := list.probes[from:][:len(groups)]
	for i := range probes {
		hashes[i], rows[i] = s.hash(&probes[i]), uint32(i)
	}
	guess(t.slots, t.keys.probes, hashes[:], rows[:len(probes)], groups)
	for i := range probes {
		if want := &probes[i]; want.isLong() || int(groups[i]) >= t.keys.len() || t.keys.probes[groups[i]] != *want {
			groups[i], _ = t.find(hashes[i], want, list.at(from+i))
		}
	}
}

// reserve makes room for more keys while keeping the slots at most half full. It counts them
// twice, which leaves a table of few keys so empty that hardly any misses its first slot.
func (t *keyTable) reserve(f *Fold, more, longBytes int) (err error) {
	need := t.keys.len() + 2*more
	if need > maxKeys {
		return fmt.Errorf("%w: there are more than %d keys", sdk.ErrRefused, maxKeys)
	}
	if err := t.keys.reserve(f.guard, more, longBytes); err != nil || 2*need <= len(t.slots) {
		return err
	}
	size := 2 << bits.Len(uint(need-1))
	t.slots = nil
	if t.slots, err = memory.Make[uint32](f.guard, size); err == nil {
		clear(t.slots) // a fresh page that is read before it is written faults twice
		t.refill(f.seed)
	}
	return err
}

// refill puts every key into the empty slots.
func (t *keyTable) refill(s seed) {
	const step = 512
	var hashes, rows, unused [step]uint32
	slots, mask := t.slots, uint32(len(t.slots)-1)
	for from := 0; from < t.keys.len(); from += step {
		n := min(step, t.keys.len()-from)
		for i := range n {
			hashes[i], rows[i] = s.hash(&t.keys.probes[from+i]), uint32(i)
		}
		guess(slots, t.keys.probes, hashes[:], rows[:n], unused[:]) // fetches the slots together
		for i, hash := range hashes[:n] {
			at := hash & mask
			for slots[at] != 0 {
				at = (at + 1) & mask
			}
			slots[at] = hash&^mask | uint32(from+i)
		}
	}
}
