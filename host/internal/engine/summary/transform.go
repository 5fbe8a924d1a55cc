package summary

import (
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/float80"
)

// A memo remembers what a costly transform, such as a logarithm, made of short decimals. Prices and
// quantities repeat; where values do not, it stands aside.
type memo struct {
	entries []memoEntry
	// asked and found count the lookups since the last review.
	asked, found int
	useless      bool
}

type memoEntry struct {
	// key is the inverse of an sdk.Packed, so that 0 is none.
	key    sdk.Packed
	result float80.Float
}

const (
	memoBits = 17
	// memoAfter rows, a job is long enough to pay for the entries.
	memoAfter = 1 << 15
)

// transform fills the operand that applies a function to another.
func (w *scratch) transform(operand int, op operand) {
	m, dst, src := &w.memos[operand], &w.args[operand].Numbers, &w.args[op.source].Numbers
	if m.entries == nil {
		if m.asked += src.Len(); m.asked > memoAfter && !m.useless {
			m.entries, m.asked = make([]memoEntry, 1<<memoBits), 0
		}
		dst.Transform(src, op.transform)
		return
	}
	dst.Packed, dst.Floats = sized(dst.Packed, src.Len()), sized(dst.Floats, src.Len())
	w.misses = m.recall(dst, src.Packed, sized(w.misses, src.Len()))
	for _, row := range w.misses {
		x, ok := src.At(int(row))
		if !ok {
			dst.Packed[row] = sdk.TagMissing
			continue
		}
		if dst.Floats[row] = op.transform(x); src.Packed[row].Tag() <= sdk.MaxScale {
			*m.entryOf(src.Packed[row]) = memoEntry{^src.Packed[row], dst.Floats[row]}
		}
	}
	m.review(src.Len(), src.Len()-len(w.misses))
}

func (m *memo) entryOf(p sdk.Packed) *memoEntry { return &m.entries[uint64(p)*golden>>(64-memoBits)] }

// recall copies every row's entry without branching, so that the loads overlap, and returns the
// rows whose entry was another value's.
func (m *memo) recall(dst *sdk.Numbers, src []sdk.Packed, misses []uint32) []uint32 {
	missed := 0
	for row, p := range src {
		entry := m.entryOf(p)
		dst.Packed[row], dst.Floats[row], misses[missed] = sdk.Pack(int64(row), sdk.TagFloat), entry.result, uint32(row)
		wrong := uint64(entry.key ^ ^p)
		missed += int((wrong | -wrong) >> 63)
	}
	return misses[:missed]
}

func (m *memo) review(asked, found int) {
	if m.asked, m.found = m.asked+asked, m.found+found; m.asked < 2<<memoBits {
		return
	}
	if m.useless = m.found < m.asked/4; m.useless {
		m.entries = nil
	}
	m.asked, m.found = 0, 0
}
