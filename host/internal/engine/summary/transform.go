package summary

import (
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/float80"
)

// A memo remembers what a costly transform, such as a logarithm, made of short decimals. Prices and
// quantities repeat; where values do not, it stands aside.
type memo struct {
	entries *[1 << memoBits]memoEntry
	// asked and found count the lookups since the last review.
	asked, found int
	useless      bool
}

// A memoEntry fills 16 bytes, so that the entries stay in a core's own cache.
type memoEntry struct {
	significand uint64
	// rest has the sign and the exponent, and above them the decimal's sdk.Packed plus 1.
	rest uint64
}

const (
	memoBits = 16
	// memoAfter rows, a job is long enough to pay for the entries.
	memoAfter = 1 << 15
)

// transform fills the operand that applies a function to another.
func (w *scratch) transform(operand int, op operand) {
	m, dst, src := &w.memos[operand], &w.args[operand].Numbers, &w.args[op.source].Numbers
	if m.entries == nil {
		if m.asked += src.Len(); m.asked > memoAfter && !m.useless {
			m.entries, m.asked = new([1 << memoBits]memoEntry), 0
		}
		dst.Transform(src, op.transform)
		return
	}
	dst.Packed, dst.Floats = sized(dst.Packed, src.Len()), sized(dst.Floats, src.Len())
	w.recalled = sized(w.recalled, src.Len())
	// The loads overlap only in a loop that does nothing else.
	for row, p := range src.Packed {
		w.recalled[row] = *m.entryOf(p)
	}
	found := 0
	for row, p := range src.Packed {
		entry := w.recalled[row]
		if dst.Packed[row] = sdk.Pack(int64(row), sdk.TagFloat); sdk.Packed(int64(entry.rest)>>16) == p+1 {
			dst.Floats[row] = float80.FromBits(uint16(entry.rest), entry.significand)
			found++
		} else if x, ok := src.At(row); ok {
			dst.Floats[row] = op.transform(x)
			m.remember(p, dst.Floats[row])
		} else {
			dst.Packed[row] = sdk.TagMissing
		}
	}
	m.review(src.Len(), found)
}

// entryOf keeps neighbouring values in neighbouring entries.
func (m *memo) entryOf(p sdk.Packed) *memoEntry {
	return &m.entries[uint16(p>>8^p>>(8+memoBits))]
}

func (m *memo) remember(p sdk.Packed, result float80.Float) {
	if key := uint64(p+1) << 16; p.Tag() <= sdk.MaxScale && sdk.Packed(int64(key)>>16) == p+1 {
		signExp, significand := result.Bits()
		*m.entryOf(p) = memoEntry{significand, key | uint64(signExp)}
	}
}

func (m *memo) review(asked, found int) {
	if m.asked, m.found = m.asked+asked, m.found+found; m.asked < 4<<memoBits {
		return
	}
	if m.useless = m.found < m.asked/4; m.useless {
		m.entries = nil
	}
	m.asked, m.found = 0, 0
}
