package summary

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
	"unsafe"

	"github.com/tieout/tieout/host/internal/storage/memory"
	"github.com/tieout/tieout/sdk"
)

// A probe stands for a key in 16 bytes. A short key is there whole, followed by zeros, with its
// length in the last byte. For a longer one, the second word has longMark, the length and the
// hash, and the first word says where a keyList keeps the bytes.
type probe [16]byte

const (
	shortKeyBytes = 15
	longMark      = 1 << 63
)

func (p *probe) lo() uint64 { return binary.LittleEndian.Uint64(p[:]) }
func (p *probe) hi() uint64 { return binary.LittleEndian.Uint64(p[8:]) }

func (p *probe) set(lo, hi uint64) {
	binary.LittleEndian.PutUint64(p[:], lo)
	binary.LittleEndian.PutUint64(p[8:], hi)
}

func (p *probe) setLong(length int, hash uint32) { p.set(0, longMark|uint64(length)<<32|uint64(hash)) }
func (p *probe) isLong() bool                    { return p[15] > shortKeyBytes }
func (p *probe) longLength() int                 { return int(p.hi() &^ longMark >> 32) }

// A seed keeps crafted keys from colliding. No result depends on it.
type seed struct{ lo, hi uint64 }

func newSeed() seed { return seed{rand.Uint64(), rand.Uint64()} }

func (s seed) mix(lo, hi uint64) uint64 {
	upper, lower := bits.Mul64(lo^s.lo, hi^s.hi)
	return upper ^ lower
}

const (
	golden = 0x9E3779B97F4A7C15
	// hashMark is set in every hash, so that no slot in use is 0.
	hashMark = 1 << 31
)

func finishHash(h uint64) uint32 { return uint32(h*golden>>32) | hashMark }

func (s seed) hash(p *probe) uint32 {
	if p.isLong() {
		return uint32(p.hi())
	}
	return finishHash(s.mix(p.lo(), p.hi()))
}

// hashLong reads a key of at least 16 bytes in steps of 16, the last of which may overlap.
func (s seed) hashLong(key []byte) uint32 {
	h := uint64(len(key))
	for rest := key; len(rest) > 16; rest = rest[16:] {
		h = s.mix(binary.LittleEndian.Uint64(rest), binary.LittleEndian.Uint64(rest[8:])^h)
	}
	last := key[len(key)-16:]
	return finishHash(s.mix(binary.LittleEndian.Uint64(last), binary.LittleEndian.Uint64(last[8:])^h))
}

// prefixMask, from 16-n on, masks the first n of 16 bytes.
const prefixMask = "\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff" +
	"\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00"

// sixteenAt returns the 16 bytes at an offset without checking bounds. Chunks and key buffers are
// padded so that this holds for the start of any cell.
func sixteenAt(data *byte, offset uint32) *probe {
	return (*probe)(unsafe.Add(unsafe.Pointer(data), offset))
}

// probeShortPortable fills in the probe and the hash of each short key in cells[0], cells[stride]
// and so on, and returns the union of all the keys' lengths.
func probeShortPortable(probes []probe, hashes []uint32, data []byte, cells []sdk.Span, stride int, s seed) (lengths uint32) {
	start, masks := unsafe.SliceData(data), unsafe.StringData(prefixMask)
	hashes = hashes[:len(probes)]
	for i := range probes {
		cell := cells[i*stride]
		lengths |= cell.Len
		text, mask := sixteenAt(start, cell.Off), sixteenAt(masks, 16-cell.Len&shortKeyBytes)
		lo, hi := text.lo()&mask.lo(), text.hi()&mask.hi()|uint64(cell.Len&shortKeyBytes)<<56
		probes[i].set(lo, hi)
		hashes[i] = finishHash(s.mix(lo, hi))
	}
	return lengths
}

// A keyList is a list of keys, each of which takes one probe and, if it is long, its own bytes.
type keyList struct {
	probes []probe
	long   []byte
}

func (l *keyList) len() int { return len(l.probes) }

func (l *keyList) at(i int) []byte {
	p := &l.probes[i]
	if p.isLong() {
		return l.long[p.lo():][:p.longLength()]
	}
	return p[:p[15]&shortKeyBytes]
}

// reserve makes room for more keys, and for reading a word anywhere in a long one.
func (l *keyList) reserve(guard *memory.Guard, count, longBytes int) error {
	return cmp.Or(memory.Grow(guard, &l.probes, count), memory.Grow(guard, &l.long, longBytes+8))
}

// add takes a key with its probe.
func (l *keyList) add(p *probe, key []byte) {
	if l.probes = append(l.probes, *p); p.isLong() {
		l.probes[len(l.probes)-1].set(uint64(len(l.long)), p.hi())
		l.long = append(l.long, key...)
	}
}

// addText takes a key that will never be looked up.
func (l *keyList) addText(key []byte) {
	var p probe
	if len(key) > shortKeyBytes {
		p.setLong(len(key), 0)
	} else {
		p[15] = byte(copy(p[:], key))
	}
	l.add(&p, key)
}

// holds reports whether key i is the given one.
func (l *keyList) holds(i uint32, p *probe, key []byte) bool {
	have := &l.probes[i]
	if !p.isLong() {
		return have.lo() == p.lo() && have.hi() == p.hi()
	}
	return have.hi() == p.hi() && bytes.Equal(l.long[have.lo():][:len(key)], key)
}
