package rowdiff

import (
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
func (l *hashList) each(ctx context.Context, visit func(hashes []byte)) error {
	for i := range l.pending {
		visit(l.pending[i].bytes)
	}
	var buffer []byte
	for offset := int64(0); offset < l.file.Size() && ctx.Err() == nil; offset += hashListBytes {
		hashes, err := l.file.View(offset, hashListBytes, &buffer)
		if err != nil {
			return err
		}
		visit(hashes)
	}
	return ctx.Err()
}

// sharedHashes returns a filter that has every hash that is in both lists and few others, or nil if they
// share none. It passes the lists through each other's filters in turn, and then discards them.
func sharedHashes(ctx context.Context, lists [2]*hashList, mostBytes int) (passed *bloomFilter, err error) {
	const rounds = 4
	defer lists[0].file.Discard()
	defer lists[1].file.Discard()
	count := min(lists[0].count(), lists[1].count())
	if lists[1].count() == count {
		lists[0], lists[1] = lists[1], lists[0]
	}
	for round := 0; round < rounds && count > 0 && err == nil; round++ {
		next := newBloomFilter(count, mostBytes, round)
		count = 0
		err = lists[round%2].each(ctx, func(hashes []byte) {
			for ; len(hashes) >= hashBytes; hashes = hashes[hashBytes:] {
				if hash := binary.LittleEndian.Uint64(hashes); passed == nil || passed.mayHave(hash) {
					next.add(hash)
					count++
				}
			}
		})
		passed = next
	}
	if count == 0 {
		return nil, err
	}
	return passed, err
}

// A bloomFilter keeps all the bits of a hash in one word.
type bloomFilter struct {
	words    []uint64
	rotation int // makes one filter's mistakes independent of another's
}

func newBloomFilter(hashes int64, mostBytes, round int) *bloomFilter {
	const hashesPerWord = 6
	return &bloomFilter{make([]uint64, min(hashes/hashesPerWord, int64(mostBytes/8))+1), 16 * round}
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
