//go:build !purego

package main

import (
	"encoding/binary"
	"errors"
	"sync"
)

// Columns of numbers and codes compress to millions of elements of a few bytes each, on which the
// library's decoder mispredicts a branch at every turn. The kernels here have no such branch. Each
// element's place depends on the one before, so they gain most by decoding two pages in turn.

// shortBytes is the most that a kernel writes for an element. It reads one byte more.
const shortBytes = 16

var errSnappy = errors.New("a page is not valid Snappy")

// A tagTable describes an element by its first byte. Its offset is the next four bytes, masked, plus
// high. The kernels stop at one whose offset is below its length, as is made so for any long one.
type tagTable struct {
	mask, high, length [256]uint32
	size               [256]uint64 // in the input
}

var shortTags = sync.OnceValue(func() *tagTable {
	t := &tagTable{}
	for tag := range uint32(256) {
		mask, high, length, size := uint32(0), uint32(0), tag>>2+1, uint32(3)
		switch tag & 3 {
		case 0:
			high, size = shortBytes, 1+length
		case 1:
			mask, high, length, size = 0xff, tag>>5<<8, tag>>2&7+4, 2
		case 2:
			mask = 0xffff
		case 3:
			mask, size = 0xffffffff, 5
		}
		if length > shortBytes {
			mask, high = 0, 0
		}
		t.mask[tag], t.high[tag], t.length[tag], t.size[tag] = mask, high, length, uint64(size)
	}
	return t
})

// A snappyStream is a page that is being decompressed. After an error, it has no input left.
type snappyStream struct {
	dst, src []byte
	out, in  int
	err      error
}

func newSnappyStream(dst, src []byte) snappyStream {
	size, n := binary.Uvarint(src)
	if n <= 0 || size != uint64(len(dst)) {
		return snappyStream{err: errWrongSize}
	}
	// A page that has shrunk this much is made of long copies, for which the library is faster.
	if len(dst) > 5*len(src) {
		return snappyStream{err: unsnappy(dst, src)}
	}
	return snappyStream{dst: dst, src: src, in: n}
}

// The kernels decode up to steps short elements of each stream. They return 0, or the number of
// the stream at whose next element they stopped.

//go:noescape
func decodeShort(t *tagTable, s *snappyStream, steps int) (stopped int)

//go:noescape
func decodeShortPair(t *tagTable, a, b *snappyStream, steps int) (stopped int)

// safeSteps returns how many short elements are sure to lie within both buffers.
func (s *snappyStream) safeSteps() int {
	return min((len(s.src)-s.in)/(shortBytes+1), (len(s.dst)-s.out)/shortBytes)
}

// interleave decodes two streams until either is near its end.
func interleave(a, b *snappyStream) {
	for table := shortTags(); ; {
		steps := min(a.safeSteps(), b.safeSteps())
		if steps == 0 {
			return
		}
		switch decodeShortPair(table, a, b, steps) {
		case 1:
			a.decodeElement()
		case 2:
			b.decodeElement()
		}
	}
}

func (s *snappyStream) finish() error {
	for table := shortTags(); s.in < len(s.src); {
		if steps := s.safeSteps(); steps == 0 || table.length[s.src[s.in]] > shortBytes || decodeShort(table, s, steps) != 0 {
			s.decodeElement()
		}
	}
	return checkSize(s.out, len(s.dst), s.err)
}

// decodeElement decodes an element of any kind.
func (s *snappyStream) decodeElement() {
	const literal, longLiteral = 0, 60
	tag, rest := int(s.src[s.in]), s.src[s.in+1:]
	kind, length, operandBytes := tag&3, tag>>2+1, [...]int{max(tag>>2+1-longLiteral, 0), 1, 2, 4}[tag&3]
	operand := int(littleEndian(rest) & (1<<(8*operandBytes) - 1))
	s.in += 1 + operandBytes
	switch {
	case kind == literal && operandBytes > 0:
		length = operand + 1
	case kind == 1:
		length, operand = tag>>2&7+4, tag>>5<<8|operand
	}
	end := s.out + length
	switch {
	case s.in > len(s.src) || end > len(s.dst), kind == literal && length > len(s.src)-s.in, kind != literal && (operand == 0 || operand > s.out):
		s.in, s.err = len(s.src), errSnappy
	case kind == literal:
		s.in, s.out = s.in+copy(s.dst[s.out:end], s.src[s.in:]), end
	default:
		// A copy that overlaps itself repeats a pattern, which doubles each time.
		for from := s.out - operand; s.out < end; {
			s.out += copy(s.dst[s.out:end], s.dst[from:s.out])
		}
	}
}
