package bridge

import (
	"encoding/binary"
	"unsafe"

	"github.com/tieout/tieout/host/internal/storage/spill"
	"github.com/tieout/tieout/sdk"
)

// A ledger holds one worker's open accounts, and passes them to the sorter when they grow large.
//
// A stored account is its name, an end mark that sorts before any further field, the account, and
// the length of the name. Hi and Lo are the first bytes of that.
type ledger struct {
	out         *spill.Writer
	open        map[string]*account
	size, limit int

	shortcuts [shortcuts]shortcut
	spelled   [longestShortcut]byte
	amounts   []sdk.Packed
	names     [2]sdk.Key
	slots     []int
	scratch   []byte
	_         [64]byte // keeps neighbouring ledgers off one cache line
}

func (l *ledger) account(name sdk.Key) *account {
	a := l.open[string(name)]
	if a == nil {
		const mapEntryBytes = 64
		a = &account{}
		l.open[string(name)] = a
		l.size += len(name) + int(unsafe.Sizeof(*a)) + mapEntryBytes
	}
	return a
}

// post enters a contribution. Its key is fetched only if it may be among the top ones.
func (l *ledger) post(a *account, c contribution, top int, key func() []string) {
	a.terms[c.term].add(c.amount)
	if c.amount.Sign() > 0 {
		a.increases = a.increases.Add(c.amount)
	}
	if top == 0 || c.amount.IsZero() || c.amount.Abs().Cmp(a.floor) < 0 {
		return
	}
	c.key = key()
	a.top = append(a.top, c)
	l.size += 2 * int(unsafe.Sizeof(c))
	for _, field := range c.key {
		l.size += len(field) + int(unsafe.Sizeof(field))
	}
	if len(a.top)/2 > top {
		a.trim(top)
	}
}

func (l *ledger) makeRoom() error {
	if l.size <= l.limit {
		return nil
	}
	return l.flush()
}

func (l *ledger) flush() error {
	for name, a := range l.open {
		var start [16]byte
		copy(start[:], name)
		l.scratch = a.append(append(append(l.scratch[:0], name...), 0, 0))
		l.scratch = binary.LittleEndian.AppendUint32(l.scratch, uint32(len(name)))
		if err := l.out.Add(binary.BigEndian.Uint64(start[:]), binary.BigEndian.Uint64(start[8:]), l.scratch); err != nil {
			return err
		}
	}
	clear(l.open)
	clear(l.shortcuts[:])
	l.size = 0
	return nil
}

func splitStored(stored []byte) (name, account []byte) {
	end := len(stored) - 4
	length := binary.LittleEndian.Uint32(stored[end:])
	return stored[:length], stored[length+2 : end]
}
