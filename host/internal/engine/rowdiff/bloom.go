package rowdiff

import (
	"cmp"
	"context"
	"encoding/binary"
	"math/bits"

	"github.com/tieout/tieout/host/internal/storage/spill"
)

const (
	hashBytes     = 8
	hashListBytes = 32 << 10
)

// A hashList holds any number of hashes, in no order.
type hashList struct {
	file    *spill.File
	pending []pendingHashes // by worker
}

type pendingHashes struct {
	bytes []byte
	_     [64]byte // keeps neighbouring workers off one cache line
}

func newHashList(space *spill.Space) *hashList {
	return &hashList{space.NewFile(), make([]pendingHashes, space.Workers())}
}

func (l *hashList) add(worker int, hash uint64) (err error) {
	p := &l.pending[worker]
	if p.bytes = binary.LittleEndian.AppendUint64(p.bytes, hash); len(p.bytes) == hashListBytes {
		_, err = l.file.Write(p.bytes)
		p.bytes = p.bytes[:0]
	}
	return err
}

func (l *hashList) count() int64 {
	size := l.file.Size()
	for i := range l.pending {
		size += int64(len(l.pending[i].bytes))
	}
	return size / hashBytes
}

// each visits all the hashes, some at a time.
func (l *hashList) each(ctx context.Context, visit func(hashes []byte) error) (err error) {
	for i := 0; i < len(l.pending) && err == nil; i++ {
		err = visit(l.pending[i].bytes)
	}
	var buffer, hashes []byte
	for offset := int64(0); offset < l.file.Size() && err == nil; offset += hashListBytes {
		if hashes, err = l.file.View(offset, hashListBytes, &buffer); err == nil {
			err = cmp.Or(visit(hashes), ctx.Err())
		}
	}
	return err
}

// filter returns a filter of the list's hashes.
func (l *hashList) filter(ctx context.Context, mostBytes, round int) (*bloomFilter, error) {
	f := newBloomFilter(l.count(), mostBytes, round)
	return f, l.each(ctx, func(hashes []byte) error {
		for ; len(hashes) >= hashBytes; hashes = hashes[hashBytes:] {
			f.add(binary.LittleEndian.Uint64(hashes))
		}
		return nil
	})
}

// narrow drops the hashes that a filter lacks.
func (l *hashList) narrow(ctx context.Context, space *spill.Space, f *bloomFilter) error {
	all := *l
	defer all.file.Discard()
	*l = *newHashList(space)
	return all.each(ctx, func(hashes []byte) (err error) {
		for ; len(hashes) >= hashBytes && err == nil; hashes = hashes[hashBytes:] {
			if hash := binary.LittleEndian.Uint64(hashes); f.mayHave(hash) {
				err = l.add(0, hash)
			}
		}
		return err
	})
}

// sharedHashes returns a filter with every hash that is in both lists and few others, or nil if
// there is none. It narrows each list by the other's filter a few times, and discards them.
func sharedHashes(ctx context.Context, space *spill.Space, lists [2]*hashList) (*bloomFilter, error) {
	const rounds = 4
	defer func() {
		lists[0].file.Discard()
		lists[1].file.Discard()
	}()
	for round := 0; lists[0].count() > 0 && lists[1].count() > 0; round++ {
		var filters [2]*bloomFilter
		err := spill.Each(ctx, space.Workers(), len(lists), func(_, i int) (err error) {
			filters[i], err = lists[i].filter(ctx, space.WorkerMemory()/4, round)
			return err
		})
		if err != nil || round == rounds {
			return filters[0], err
		}
		err = spill.Each(ctx, space.Workers(), len(lists), func(_, i int) error { return lists[i].narrow(ctx, space, filters[1-i]) })
		if err != nil {
			return nil, err
		}
	}
	return nil, nil
}

// A bloomFilter keeps all the bits of a hash in one word.
type bloomFilter struct {
	words    []uint64
	rotation int // makes one filter's mistakes independent of another's
}

func newBloomFilter(hashes int64, mostBytes, round int) *bloomFilter {
	const hashesPerWord = 6
	return &bloomFilter{make([]uint64, min(hashes/hashesPerWord, int64(mostBytes/8))+1), 13 * round}
}

func (f *bloomFilter) place(hash uint64) (word *uint64, mask uint64) {
	hash = bits.RotateLeft64(hash, f.rotation)
	at, _ := bits.Mul64(hash, uint64(len(f.words)))
	return &f.words[at], 1<<(hash&63) | 1<<(hash>>6&63) | 1<<(hash>>12&63)
}

func (f *bloomFilter) add(hash uint64) {
	word, mask := f.place(hash)
	*word |= mask
}

func (f *bloomFilter) mayHave(hash uint64) bool {
	word, mask := f.place(hash)
	return *word&mask == mask
}
