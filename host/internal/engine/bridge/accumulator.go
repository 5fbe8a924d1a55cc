package bridge

import (
	"encoding/binary"
	"slices"
	"unsafe"

	"github.com/tieout/tieout/host/internal/storage/spill"
	"github.com/tieout/tieout/sdk"
)

// A bridge's name is its measure's number and then its group as an sdk.Key, so that names sort in
// report order.
//
// A partial record is a name, an end mark that sorts before any further field, the kind of record,
// its body, and the length of the name. Hi and Lo are the first bytes of that. So the records of
// one bridge come together: its aggregates, and then its contributions, greatest first.
const (
	measureBytes    = 4
	markBytes       = 3
	nameLengthBytes = 4
)

// The kinds of partial record.
const (
	aggregateRecord = iota
	contributionRecord
)

func bridgeName(dst []byte, measure int) sdk.Key {
	return binary.BigEndian.AppendUint32(dst[:0], uint32(measure))
}

func splitPartial(stored []byte) (name []byte, kind byte, body decoder) {
	end := len(stored) - nameLengthBytes
	length := binary.LittleEndian.Uint32(stored[end:])
	return stored[:length], stored[length+markBytes-1], stored[length+markBytes : end]
}

// An accumulator holds one worker's aggregates, and passes them to the sorter when they grow large.
type accumulator struct {
	out         *spill.Writer
	open        map[string]*aggregate
	size, limit int

	cache   []cachedGroup
	packed  [longestCachedGroup]byte
	amounts []sdk.Packed
	names   [2]sdk.Key
	slots   []int
	scratch []byte
	_       [64]byte // keeps neighbouring accumulators off one cache line
}

func (w *accumulator) aggregate(name sdk.Key) *aggregate {
	a := w.open[string(name)]
	if a == nil {
		const mapEntryBytes = 64
		a = &aggregate{}
		w.open[string(name)] = a
		w.size += len(name) + int(unsafe.Sizeof(*a)) + mapEntryBytes
	}
	return a
}

// list keeps a contribution that may be among a bridge's top ones.
func (w *accumulator) list(a *aggregate, c contribution, cells []string, top int) {
	c.cells = cells
	w.size += 2 * int(unsafe.Sizeof(c))
	for _, cell := range cells {
		w.size += len(cell) + int(unsafe.Sizeof(cell))
	}
	if a.top = append(a.top, c); len(a.top)/2 > top {
		slices.SortFunc(a.top, greatestFirst)
		a.top, a.floor = a.top[:top], a.top[top-1].amount.Abs()
	}
}

func (w *accumulator) makeRoom() error {
	if w.size <= w.limit {
		return nil
	}
	return w.flush()
}

func (w *accumulator) flush() error {
	for name, a := range w.open {
		err := w.store(name, aggregateRecord, a.append)
		for i := 0; i < len(a.top) && err == nil; i++ {
			err = w.store(name, contributionRecord, a.top[i].append)
		}
		if err != nil {
			return err
		}
	}
	clear(w.open)
	clear(w.cache)
	w.size = 0
	return nil
}

func (w *accumulator) store(name string, kind byte, appendBody func([]byte) []byte) error {
	stored := appendBody(append(append(w.scratch[:0], name...), 0, 0, kind))
	w.scratch = binary.LittleEndian.AppendUint32(stored, uint32(len(name)))
	var start [16]byte
	copy(start[:], w.scratch)
	return w.out.Add(binary.BigEndian.Uint64(start[:]), binary.BigEndian.Uint64(start[8:]), w.scratch)
}
