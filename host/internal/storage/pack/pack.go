// Package pack stores a row as its cells end to end, each after its length as a varint.
package pack

import (
	"encoding/binary"

	"github.com/tieout/tieout/sdk"
)

// shortCell is the most bytes that are copied without regard to a cell's length.
const shortCell = 16

const null = "\x80\x00"

// Room returns how many bytes Put needs for the cells at the given slots.
func Room(cells []sdk.Span, slots []int) int {
	room := binary.MaxVarintLen32*len(slots) + shortCell
	for _, slot := range slots {
		room += int(cells[slot].Len)
	}
	return room
}

// Put stores the cells at the given slots at dst[at:] and returns where they end. data includes
// the padding after its last cell.
func Put(dst []byte, at int, data []byte, cells []sdk.Span, slots []int) int {
	for _, slot := range slots {
		cell := cells[slot]
		off, n := int(cell.Off), int(cell.Len)
		if n > shortCell {
			at += binary.PutUvarint(dst[at:], uint64(n))
			at += copy(dst[at:], data[off:off+n])
			continue
		}
		to, text := (*[1 + shortCell]byte)(dst[at:at+1+shortCell]), *(*[shortCell]byte)(data[off : off+shortCell])
		to[0], *(*[shortCell]byte)(to[1:]) = byte(n), text
		at += 1 + n
	}
	return at
}

// PutNulls is Put for the row of a batch that starts at the given cell. It stores a null as a
// length of 0 in two bytes, which reads as an empty cell.
func PutNulls(dst []byte, at int, b *sdk.Batch, firstCell int, slots []int) int {
	data, cells := b.Data[:cap(b.Data)], b.Cells[firstCell:]
	if len(b.Nulls) == 0 {
		return Put(dst, at, data, cells, slots)
	}
	for i, slot := range slots {
		if b.IsNull(firstCell + slot) {
			at += copy(dst[at:], null)
		} else {
			at = Put(dst, at, data, cells, slots[i:i+1])
		}
	}
	return at
}

// StartsNull reports whether the first stored cell is a null.
func StartsNull(stored []byte) bool { return stored[0] == null[0] && stored[1] == null[1] }

// AppendNullable stores one cell, which is a null if it is nil.
func AppendNullable(dst, cell []byte) []byte {
	if cell == nil {
		return append(dst, null...)
	}
	return Append(dst, cell)
}

// Append stores one cell.
func Append(dst, cell []byte) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(cell))), cell...)
}

// Join stores all the cells, as AppendNullable does.
func Join(dst []byte, cells [][]byte) []byte {
	for _, cell := range cells {
		dst = AppendNullable(dst, cell)
	}
	return dst
}

// Prefix returns the first n stored cells.
func Prefix(stored []byte, n int) []byte {
	rest := stored
	for range n {
		_, rest = Cut(rest)
	}
	return stored[:len(stored)-len(rest)]
}

// CutNumber splits off a varint.
func CutNumber(stored []byte) (n int, rest []byte) {
	if stored[0] < 0x80 {
		return int(stored[0]), stored[1:]
	}
	value, size := binary.Uvarint(stored)
	return int(value), stored[size:]
}

// Cut splits off the first cell.
func Cut(stored []byte) (cell, rest []byte) {
	n, rest := CutNumber(stored)
	return rest[:n], rest[n:]
}

// Split points each of cells at the next stored cell. A null is nil.
func Split(cells [][]byte, stored []byte) {
	at := 0
	for i := range cells {
		n := int(stored[at])
		if at++; n >= 0x80 {
			value, size := binary.Uvarint(stored[at-1:])
			if n, at = int(value), at+size-1; n == 0 {
				cells[i] = nil
				continue
			}
		}
		cells[i] = stored[at : at+n]
		at += n
	}
}
