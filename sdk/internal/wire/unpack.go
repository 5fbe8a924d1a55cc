package wire

import (
	"encoding/binary"
	"math"
	"slices"

	"google.golang.org/grpc/mem"

	"github.com/tieout/tieout/sdk"
)

// rowsIn returns how many rows a payload claims to have; unpack holds it to that.
func rowsIn(payload mem.BufferSlice) int64 {
	var header [headerBytes]byte
	payload.CopyTo(header[:])
	return int64(binary.LittleEndian.Uint32(header[8:]))
}

// unpack frees a payload into an empty batch, which stays empty if the payload is malformed.
func unpack(b *sdk.Batch, payload mem.BufferSlice, columns projection) error {
	size := payload.Len()
	b.Data = slices.Grow(b.Data[:0], size)[:size]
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
	rows, lengthsAt := word(8), headerBytes+runBytes*word(12)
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
	b.Cells = slices.Grow(b.Cells[:0], cells)[:cells]
	if len(b.Rows) != rows || locate(b.Cells, b.Data[lengthsAt:dataAt], dataAt) != len(b.Data) {
		return malformed("its rows and cells do not add up to its size")
	}
	return nil
}

// locate lays cells end to end from offset. It returns where they stop, or -1 unless lengths has
// exactly one varint for each.
func locate(cells []sdk.Span, lengths []byte, offset int) int {
	if len(lengths) == len(cells) {
		var bits byte
		for i, length := range lengths {
			cells[i] = sdk.Span{Off: uint32(offset), Len: uint32(length)}
			offset, bits = offset+int(length), bits|length
		}
		if bits >= 0x80 {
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
