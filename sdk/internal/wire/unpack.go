package wire

import (
	"encoding/binary"
	"iter"
	"math"
	"math/bits"
	"slices"

	"google.golang.org/grpc/mem"

	"github.com/tieout/tieout/sdk"
)

// rowsWord returns the rows that a payload claims to have, with its flags.
func rowsWord(payload mem.BufferSlice) uint32 {
	var header [headerBytes]byte
	payload.CopyTo(header[:])
	return binary.LittleEndian.Uint32(header[8:])
}

func rowsIn(payload mem.BufferSlice) int64 { return int64(rowsWord(payload) & rowsMask) }

func resize[T any](items []T, n int) []T { return slices.Grow(items[:0], n)[:n] }

// unpack frees a payload into an empty batch, which stays empty if the payload is malformed.
func unpack(b *sdk.Batch, payload mem.BufferSlice, columns projection) error {
	b.Data = resize(b.Data, payload.Len())
	payload.CopyTo(b.Data)
	payload.Free()
	err := index(b, columns)
	if err != nil {
		b.Reset()
	}
	return err
}

// index finds the rows and cells of the payload in b.Data, trusting nothing in it.
func index(b *sdk.Batch, columns projection) error {
	if len(b.Data) < headerBytes {
		return malformed("it has no header")
	}
	word := func(at int) int { return int(binary.LittleEndian.Uint32(b.Data[at:])) }
	b.Line = int64(binary.LittleEndian.Uint64(b.Data))
	rows, lengthsAt := word(8)&^nullsFlag, headerBytes+runBytes*word(12)
	dataAt := lengthsAt + word(16)
	if b.Line < 0 || rows > payloadRows || dataAt > len(b.Data) {
		return malformed("its header is out of range")
	}
	cells, line := 0, uint32(0)
	for at := headerBytes; at < lengthsAt; at += runBytes {
		count, each, width, step := word(at), word(at+4), word(at+8), uint32(word(at+12))
		if count > rows-len(b.Rows) || cells+count*each > dataAt-lengthsAt {
			return malformed("it has more rows or cells than it says")
		}
		if each != columns.cells(width) {
			return malformed("a row does not hold the columns that were asked for")
		}
		for range count {
			cells, line = cells+each, line+step
			b.Rows = append(b.Rows, sdk.Row{End: uint32(cells), Width: uint32(width), Line: line})
		}
	}
	b.Cells = resize(b.Cells, cells)
	if word(8)&nullsFlag != 0 {
		b.Nulls = resize(b.Nulls, (cells+63)/64)
	}
	nullsAt := len(b.Data) - 8*len(b.Nulls)
	if len(b.Rows) != rows || nullsAt < dataAt || locate(b.Cells, b.Data[lengthsAt:dataAt], dataAt) != nullsAt {
		return malformed("its rows and cells do not add up to its size")
	}
	copy(bytesOf(b.Nulls), b.Data[nullsAt:])
	b.Nulls = trimBitmap(b.Nulls, cells)
	for cell := range setBits(b.Nulls) {
		if b.Cells[cell].Len != 0 {
			return malformed("a null has text")
		}
	}
	return nil
}

// trimBitmap clears the bits from count on, and drops the words at the end that have none set.
func trimBitmap(words []uint64, count int) []uint64 {
	if len(words) > count/64 {
		words = words[:count/64+1]
		words[count/64] &= 1<<(count%64) - 1
	}
	for len(words) > 0 && words[len(words)-1] == 0 {
		words = words[:len(words)-1]
	}
	return words
}

func setBits(words []uint64) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range words {
			for ; word != 0; word &= word - 1 {
				if !yield(64*i + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// locate lays cells end to end from offset. It returns where they stop, or -1 unless lengths has
// exactly one varint for each.
func locate(cells []sdk.Span, lengths []byte, offset int) int {
	if len(lengths) == len(cells) {
		var union byte
		for i, length := range lengths {
			cells[i] = sdk.Span{Off: uint32(offset), Len: uint32(length)}
			offset, union = offset+int(length), union|length
		}
		if union >= 0x80 {
			return -1
		}
		return offset
	}
	for i := range cells {
		length, size := binary.Uvarint(lengths)
		if size <= 0 || length > math.MaxUint32 {
			return -1
		}
		cells[i] = sdk.Span{Off: uint32(offset), Len: uint32(length)}
		lengths, offset = lengths[size:], offset+int(length)
	}
	if len(lengths) > 0 {
		return -1
	}
	return offset
}
