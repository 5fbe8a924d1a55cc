package summary

import (
	"context"
	"math/bits"

	"golang.org/x/sync/errgroup"

	"github.com/tieout/tieout/host/internal/storage/memory"
)

// An entry is an item being sorted, with seven bytes of its sort key.
type entry struct {
	// digits has the bytes from the top down. The lowest byte counts how many of them the key has,
	// or is continues.
	digits uint64
	item   uint64
}

const (
	digitBytes = 7
	continues  = 8
)

// A radixSort is a stable sort by byte strings, most significant byte first.
type radixSort struct {
	// load sets each entry's digits to the bytes of its key from an offset.
	load    func(entries []entry, offset int)
	helpers errgroup.Group
}

func (p *Plan) sortEntries(ctx context.Context, entries []entry, load func(entries []entry, offset int)) error {
	spare, err := memory.Make[entry](p.guard, len(entries))
	if err != nil {
		return err
	}
	s := &radixSort{load: load}
	s.helpers.SetLimit(p.workers - 1)
	err = p.inBlocks(ctx, len(entries), func(from, to int) error {
		load(entries[from:to], 0)
		return nil
	})
	if err != nil {
		return err
	}
	s.sort(entries, spare, 0)
	return s.helpers.Wait()
}

// sort orders entries whose keys are equal before offset, where their digits were loaded.
func (s *radixSort) sort(entries, spare []entry, offset int) {
	const few, many = 24, 4 << 10
	if len(entries) <= few {
		s.sortFew(entries, spare, offset)
		return
	}
	differing := differingBits(entries)
	if differing == 0 {
		s.sortTied(entries, spare, offset)
		return
	}
	ends := distribute(entries, spare, radixOf(differing))
	start := 0
	for _, end := range &ends {
		if end-start > 1 {
			bucket, room := entries[start:end], spare[start:end]
			if len(bucket) < many || !s.delegate(bucket, room, offset) {
				s.sort(bucket, room, offset)
			}
		}
		start = end
	}
}

func (s *radixSort) delegate(entries, spare []entry, offset int) (taken bool) {
	return s.helpers.TryGo(func() error {
		s.sort(entries, spare, offset)
		return nil
	})
}

func differingBits(entries []entry) (differing uint64) {
	for _, e := range entries {
		differing |= e.digits ^ entries[0].digits
	}
	return differing
}

// A radix is the eight bits that one pass sorts by, in two fields.
type radix struct {
	highShift, lowShift uint
	lowMask             uint64
}

// radixOf takes the first byte that differs from its first such bit on, and fills up from the next
// bit that differs. One pass thus sorts by two decimal digits.
func radixOf(differing uint64) radix {
	top := bits.Len64(differing)
	below := (top - 1) &^ 7
	if below == 0 {
		return radix{}
	}
	lowBits := 8 - (top - below)
	lowShift := max(bits.Len64(differing&(1<<below-1))-lowBits, 0)
	return radix{uint(below - lowBits), uint(lowShift), 1<<lowBits - 1}
}

func (r radix) of(e entry) byte {
	return byte(e.digits>>(r.highShift&63)&^r.lowMask | e.digits>>(r.lowShift&63)&r.lowMask)
}

// distribute orders entries by a radix, and returns where each value's entries end.
func distribute(entries, spare []entry, r radix) (ends [256]int) {
	for _, e := range entries {
		ends[r.of(e)]++
	}
	start := 0
	for value, count := range &ends {
		ends[value], start = start, start+count
	}
	for _, e := range entries {
		next := &ends[r.of(e)]
		spare[*next] = e
		*next++
	}
	copy(entries, spare)
	return ends
}

// sortFew sorts by insertion, and then settles each run of equal digits.
func (s *radixSort) sortFew(entries, spare []entry, offset int) {
	for i := 1; i < len(entries); i++ {
		e, at := entries[i], i
		for ; at > 0 && e.digits < entries[at-1].digits; at-- {
			entries[at] = entries[at-1]
		}
		entries[at] = e
	}
	for start, end := 0, 1; start < len(entries); start, end = end, end+1 {
		for end < len(entries) && entries[end].digits == entries[start].digits {
			end++
		}
		if run := entries[start:end]; len(run) > 1 && byte(run[0].digits) == continues {
			s.sortTied(run, spare[start:end], offset)
		}
	}
}

// sortTied skips what the keys share in a loop, so that long keys cost no stack.
func (s *radixSort) sortTied(entries, spare []entry, offset int) {
	for differingBits(entries) == 0 {
		if byte(entries[0].digits) != continues {
			return
		}
		offset += digitBytes
		s.load(entries, offset)
	}
	s.sort(entries, spare, offset)
}
