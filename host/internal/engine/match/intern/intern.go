// Package intern numbers values and texts from 0, in the order in which they are added. Unlike a
// map, a table keeps its memory when it is reset, so many small groups cost no allocation.
package intern

import (
	"bytes"

	"github.com/zeebo/xxh3"
)

// None is the number of what a table lacks.
const None = -1

// Values numbers integers. Call Reset before the first use.
type Values struct {
	// List holds the values by their numbers.
	List []uint64
	// slots holds 1 more than a value's number, or 0. Its length is a power of two.
	slots []int32
}

// Reset empties the table, and leaves it room for as many values again.
func (v *Values) Reset() {
	const leastSlots = 64
	size := leastSlots
	for size < 2*len(v.List) {
		size *= 2
	}
	v.List = v.List[:0]
	v.clearSlots(size)
}

func (v *Values) clearSlots(size int) {
	if cap(v.slots) < size {
		v.slots = make([]int32, size)
	}
	v.slots = v.slots[:size]
	clear(v.slots)
}

func (v *Values) slot(value uint64) *int32 {
	mask := uint64(len(v.slots) - 1)
	for at := (value ^ value>>32*0x85ebca6b) * 0x9e3779b97f4a7c15 >> 32; ; at++ {
		if slot := &v.slots[at&mask]; *slot == 0 || v.List[*slot-1] == value {
			return slot
		}
	}
}

// Find returns a value's number, or None.
func (v *Values) Find(value uint64) int32 { return *v.slot(value) - 1 }

// Add returns a value's number, which is the next one if the value is new.
func (v *Values) Add(value uint64) int32 {
	slot := v.slot(value)
	if *slot > 0 {
		return *slot - 1
	}
	v.List = append(v.List, value)
	if *slot = int32(len(v.List)); 2*len(v.List) > len(v.slots) {
		v.clearSlots(2 * len(v.slots))
		for i, value := range v.List {
			*v.slot(value) = int32(i + 1)
		}
	}
	return int32(len(v.List) - 1)
}

// Texts numbers byte strings, of which it keeps copies. Call Reset before the first use.
type Texts struct {
	// hashes has each text's hash or, if another text took that, the next that was free.
	hashes Values
	data   []byte
	ends   []uint32
}

// Reset empties the table.
func (t *Texts) Reset() {
	t.hashes.Reset()
	t.data, t.ends = t.data[:0], append(t.ends[:0], 0)
}

// Len returns the number of texts.
func (t *Texts) Len() int { return len(t.ends) - 1 }

// Text returns the text that has a number.
func (t *Texts) Text(number int32) []byte { return t.data[t.ends[number]:t.ends[number+1]] }

// Find returns a text's number, or None.
func (t *Texts) Find(text []byte) int32 {
	for hash := xxh3.Hash(text); ; hash++ {
		if number := t.hashes.Find(hash); number == None || bytes.Equal(t.Text(number), text) {
			return number
		}
	}
}

// Add returns a text's number, and whether it is new.
func (t *Texts) Add(text []byte) (number int32, isNew bool) {
	for hash := xxh3.Hash(text); ; hash++ {
		if number = t.hashes.Add(hash); int(number) == t.Len() {
			t.data = append(t.data, text...)
			t.ends = append(t.ends, uint32(len(t.data)))
			return number, true
		}
		if bytes.Equal(t.Text(number), text) {
			return number, false
		}
	}
}
