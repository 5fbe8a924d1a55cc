package counts

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"

	"github.com/tieout/tieout/ops/internal/store"
	"github.com/tieout/tieout/sdk"
)

const (
	chunkBits  = 22
	placeBits  = 44
	headerSize = 8
)

// A set holds pairs of a group and a text, for all of a shard's groups together.
//
// Entries lie end to end in chunks: the group, the text's length, the text. A slot of the open
// hash table is 0, or else holds high bits of the hash above an entry's chunk and offset.
type set struct {
	call    *sdk.Call
	seed    maphash.Seed
	slots   []uint64
	entries int
	chunks  [][]byte
}

func newSet(call *sdk.Call) *set { return &set{call: call, seed: maphash.MakeSeed()} }

// add reports whether the pair is new.
func (s *set) add(group uint32, text []byte) (bool, error) {
	if 2*s.entries >= len(s.slots) {
		if err := s.grow(); err != nil {
			return false, err
		}
	}
	hash, mask := s.hash(group, text), uint64(len(s.slots)-1)
	at := hash & mask
	for ; s.slots[at] != 0; at = (at + 1) & mask {
		if slot := s.slots[at]; (slot^hash)>>placeBits == 0 {
			place := slot % (1 << placeBits)
			if g, t := decode(s.chunks[place>>chunkBits][place%(1<<chunkBits):]); g == group && bytes.Equal(t, text) {
				return false, nil
			}
		}
	}
	place, err := s.keep(group, text)
	if err != nil {
		return false, err
	}
	s.slots[at] = newSlot(hash, place)
	s.entries++
	return true, nil
}

// hash sets the top bit, so that no slot in use is 0.
func (s *set) hash(group uint32, text []byte) uint64 {
	mixed := (maphash.Bytes(s.seed, text) + uint64(group)) * 0x9E3779B97F4A7C15
	return mixed ^ mixed>>32 | 1<<63
}

func newSlot(hash, place uint64) uint64 { return hash>>placeBits<<placeBits | place }

func decode(entry []byte) (group uint32, text []byte) {
	return binary.LittleEndian.Uint32(entry), entry[headerSize:][:binary.LittleEndian.Uint32(entry[4:])]
}

func (s *set) keep(group uint32, text []byte) (place uint64, err error) {
	size, last := headerSize+len(text), len(s.chunks)-1
	if last < 0 || size > cap(s.chunks[last])-len(s.chunks[last]) {
		const firstChunkBits = 12
		chunk, err := store.Allocate[byte](s.call, max(size, 1<<min(firstChunkBits+len(s.chunks), chunkBits)))
		if err != nil {
			return 0, err
		}
		s.chunks, last = append(s.chunks, chunk[:0]), last+1
	}
	chunk := s.chunks[last]
	place = uint64(last<<chunkBits + len(chunk))
	s.chunks[last] = append(binary.LittleEndian.AppendUint64(chunk, uint64(len(text))<<32|uint64(group)), text...)
	return place, nil
}

func (s *set) grow() error {
	slots, err := store.Allocate[uint64](s.call, max(2*len(s.slots), 64))
	if err != nil {
		return err
	}
	mask := uint64(len(slots) - 1)
	for number, chunk := range s.chunks {
		for offset := 0; offset < len(chunk); {
			group, text := decode(chunk[offset:])
			hash := s.hash(group, text)
			at := hash & mask
			for slots[at] != 0 {
				at = (at + 1) & mask
			}
			slots[at] = newSlot(hash, uint64(number<<chunkBits+offset))
			offset += headerSize + len(text)
		}
	}
	s.slots = slots
	return nil
}
