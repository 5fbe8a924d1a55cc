package diff

import (
	"encoding/binary"

	"github.com/tieout/tieout/sdk"
)

// Stored rows are cells end to end, each after its length as a varint.

// cellSlack is how far past a stored cell putCell may write.
const cellSlack = 32

// putCell stores one cell of a chunk at dst[at:] and returns where it ends. data includes the
// chunk's padding, which lets a short cell be copied without regard to its length.
func putCell(dst []byte, at int, data []byte, cell sdk.Span) int {
	if cell.Len > cellSlack {
		return putLongCell(dst, at, data[cell.Off:cell.Off+cell.Len])
	}
	to, from := (*[1 + cellSlack]byte)(dst[at:]), (*[cellSlack]byte)(data[cell.Off:])
	to[0] = byte(cell.Len)
	*(*[16]byte)(to[1:]) = *(*[16]byte)(from[:])
	*(*[16]byte)(to[17:]) = *(*[16]byte)(from[16:])
	return at + 1 + int(cell.Len)
}

func putLongCell(dst []byte, at int, cell []byte) int {
	at += binary.PutUvarint(dst[at:], uint64(len(cell)))
	return at + copy(dst[at:], cell)
}

func appendCell(dst, cell []byte) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(cell))), cell...)
}

func cutNumber(stored []byte) (n int, rest []byte) {
	if stored[0] < 0x80 {
		return int(stored[0]), stored[1:]
	}
	value, size := binary.Uvarint(stored)
	return int(value), stored[size:]
}

func cutCell(stored []byte) (cell, rest []byte) {
	n, rest := cutNumber(stored)
	return rest[:n], rest[n:]
}

// splitCells points each of cells at the next stored cell.
func splitCells(cells [][]byte, stored []byte) {
	at := 0
	for i := range cells {
		n := int(stored[at])
		if at++; n >= 0x80 {
			value, size := binary.Uvarint(stored[at-1:])
			n, at = int(value), at+size-1
		}
		cells[i] = stored[at : at+n]
		at += n
	}
}
