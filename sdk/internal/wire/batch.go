package wire

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/tieout/tieout/sdk"
)

const (
	// maxRecordBytes bounds the cells of one record, with their lengths.
	maxRecordBytes = 256 << 20
	// A batch past either of these is cut between rows.
	payloadBytes = 512 << 10
	payloadRows  = 1 << 16

	headerBytes = 20
	runBytes    = 16
	// stride is how much the packer copies at once, past the end of a short cell.
	stride = 32
)

// Flags in a payload's count of rows.
const (
	nullsFlag      = 1 << 31
	vectorsFlag    = 1 << 30
	dictionaryFlag = 1 << 29
	rowsMask       = dictionaryFlag - 1
)

var errMalformed = errors.New("malformed batch")

func malformed(reason string) error { return fmt.Errorf("%w: %s", errMalformed, reason) }

// A projection lists ascending columns. Nil keeps them all.
type projection []int

// cells returns how many of a record's fields are kept.
func (p projection) cells(width int) int {
	if p == nil {
		return width
	}
	kept, _ := slices.BinarySearch(p, width)
	return kept
}

// keep drops the unwanted items of one row, in place.
func keep[T any](p projection, items []T) []T {
	if p == nil {
		return items
	}
	p = p[:p.cells(len(items))]
	for i, column := range p {
		items[i], items[column] = items[column], items[i]
	}
	return items[:len(p)]
}

// apply drops the unwanted cells of whole rows, or the unwanted vectors.
func (p projection) apply(b *sdk.Batch) {
	if p == nil {
		return
	}
	b.Vectors = keep(p, b.Vectors)
	kept, start := 0, 0
	for i, row := range b.Rows {
		for _, column := range p[:p.cells(int(row.End)-start)] {
			if b.Cells[kept] = b.Cells[start+column]; b.IsNull(start+column) != b.IsNull(kept) {
				b.Nulls[kept/64] ^= 1 << (kept % 64)
			}
			kept++
		}
		b.Rows[i].End, start = uint32(kept), int(row.End)
	}
	b.Cells = b.Cells[:kept]
}

type fixedSize interface {
	int64 | uint64 | uint32 | float64 | sdk.Span
}

// bytesOf returns the memory of an array.
func bytesOf[T fixedSize](items []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(items))), len(items)*int(unsafe.Sizeof(items[0])))
}
