package main

import (
	"encoding/binary"
	"math/bits"

	"github.com/parquet-go/bitpack"
)

// An rleDecoder reads Parquet's hybrid of run-length and bit-packed runs, a few values at a time,
// so that a long run takes no memory. A copy reads on from the same place.
type rleDecoder struct {
	data  []byte // what follows the current run
	width int    // bits in a value

	left   int    // values in the current run
	value  uint32 // of a run of one value
	packed []byte // nil in a run of one value
	next   int    // position in packed
}

func constantRun(value uint32, count int) rleDecoder { return rleDecoder{left: count, value: value} }

// step returns how many of count values the current run holds, starting another run if need be.
func (d *rleDecoder) step(count int) (int, error) {
	for d.left == 0 {
		header, n := binary.Uvarint(d.data)
		if n <= 0 || header>>1 > 1<<32 {
			return 0, errShortPage()
		}
		rest, size := d.data[n:], (d.width+7)/8
		if d.left, d.packed, d.next = int(header>>1), nil, 0; header&1 == 1 {
			// Some writers leave out the padding of the last group of eight.
			size, d.left = min(d.left*d.width, len(rest)), 8*d.left
			if d.width > 0 {
				d.packed, d.left = rest[:size], min(d.left, 8*size/d.width)
			}
		} else if size > len(rest) {
			return 0, errShortPage()
		}
		d.value, d.data = uint32(littleEndian(rest[:size])), rest[size:]
	}
	return min(count, d.left), nil
}

// littleEndian reads up to eight bytes.
func littleEndian(data []byte) (word uint64) {
	if len(data) >= 8 {
		return binary.LittleEndian.Uint64(data)
	}
	for i, b := range data {
		word |= uint64(b) << (8 * i)
	}
	return word
}

func (d *rleDecoder) at(position int) uint32 {
	bit := position * d.width
	return uint32(littleEndian(d.packed[bit/8:]) >> (bit % 8) & (1<<d.width - 1))
}

func (d *rleDecoder) readOne() (uint32, error) {
	if _, err := d.step(1); err != nil {
		return 0, err
	}
	if d.left, d.next = d.left-1, d.next+1; d.packed == nil {
		return d.value, nil
	}
	return d.at(d.next - 1), nil
}

func (d *rleDecoder) read(dst []uint32) error {
	for len(dst) > 0 {
		n, err := d.step(len(dst))
		if err != nil {
			return err
		}
		if d.packed != nil {
			d.unpack(dst[:n])
		} else {
			for i := range dst[:n] {
				dst[i] = d.value
			}
		}
		d.left, d.next, dst = d.left-n, d.next+n, dst[n:]
	}
	return nil
}

// unpack leaves whole groups of eight to the library, which loads past their end.
func (d *rleDecoder) unpack(dst []uint32) {
	done := min(-d.next&7, len(dst))
	for i := range done {
		dst[i] = d.at(d.next + i)
	}
	groups, from := (len(dst)-done)/8, d.packed[(d.next+done)*d.width/8:]
	if size := groups*d.width + bitpack.PaddingInt32; groups > 0 && size <= cap(from) {
		bitpack.Unpack(view[int32](dst[done:done+8*groups]), from[:size], uint(d.width))
		done += 8 * groups
	}
	for ; done < len(dst); done++ {
		dst[done] = d.at(d.next + done)
	}
}

func (d *rleDecoder) skip(count int) error {
	for count > 0 {
		n, err := d.step(count)
		if err != nil {
			return err
		}
		d.left, d.next, count = d.left-n, d.next+n, count-n
	}
	return nil
}

// count skips values, and returns how many of them equal want.
func (d *rleDecoder) count(count int, want uint32) (equal int, err error) {
	for count > 0 {
		n, err := d.step(count)
		if err != nil {
			return 0, err
		}
		if d.packed != nil {
			equal += d.countPacked(n, want)
		} else if d.value == want {
			equal += n
		}
		d.left, d.next, count = d.left-n, d.next+n, count-n
	}
	return equal, nil
}

func (d *rleDecoder) countPacked(count int, want uint32) (equal int) {
	for at, end := d.next, d.next+count; at < end; at++ {
		if d.width == 1 && want == 1 && at%8 == 0 && at+8 <= end {
			equal, at = equal+bits.OnesCount8(d.packed[at/8]), at+7
		} else if d.at(at) == want {
			equal++
		}
	}
	return equal
}
