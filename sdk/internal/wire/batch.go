package wire

import (
	"errors"
	"fmt"
	"slices"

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

// apply drops the unwanted cells of whole rows.
func (p projection) apply(b *sdk.Batch) {
	if p == nil {
		return
	}
	kept, start := uint32(0), uint32(0)
	for i, row := range b.Rows {
		fields := b.Cells[start:row.End]
		for _, column := range p[:p.cells(len(fields))] {
			b.Cells[kept] = fields[column]
			kept++
		}
		b.Rows[i].End, start = kept, row.End
	}
}
