package rowdiff

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/storage/spill"
)

// noteStarts records where a chunk's rows start, so that any of them can be read again. It reports
// whether they are left to the alignment.
func (s *indexSide) noteStarts(b *indexBuilder, c *table.Chunk) (deferred bool, err error) {
	if s.vectors {
		return false, nil
	}
	b.starts = packStarts(b.starts, c.Starts)
	if err := s.inOrder.Enter(c); err != nil {
		return false, err
	}
	if len(c.Starts) < 2 {
		s.inOrder.Leave(c)
		return false, nil
	}
	record := spill.Record{Hi: uint64(c.Offset), Lo: uint64(c.First), Data: b.starts}
	offset, err := s.starts.Reserve(record.StoredSize())
	if err != nil {
		return false, err
	}
	if s.side == job.Right || !s.alignment.active() {
		s.inOrder.Leave(c) // the write may go to disk, and later chunks need not wait for it
		return false, s.starts.PutRecord(record, offset)
	}
	if err := s.starts.PutRecord(record, offset); err != nil {
		return false, err
	}
	size := int64(len(b.starts))
	s.alignment.deferChunk(c, spill.Extent{Offset: offset + record.StoredSize() - size, Length: size})
	s.inOrder.Leave(c)
	return true, nil
}

// packStarts stores a width and then the starts: in one byte each, as the distance from the last,
// or else whole.
func packStarts(buffer []byte, starts []uint32) []byte {
	packed := append(slices.Grow(buffer[:0], 1+len(starts)), 1)[:1+len(starts)]
	var last, union uint32
	for i, steps := 0, packed[1:][:len(starts)]; i < len(steps); i++ {
		step := starts[i] - last
		steps[i], union, last = byte(step), union|step, starts[i]
	}
	if union <= math.MaxUint8 {
		return packed
	}
	packed = append(packed[:0], 4)
	for _, start := range starts {
		packed = binary.LittleEndian.AppendUint32(packed, start)
	}
	return packed
}

// rowsIn returns how many records packed starts have.
func rowsIn(packed []byte) int { return (len(packed)-1)/int(packed[0]) - 1 }

func unpackStarts(buffer []uint32, packed []byte) []uint32 {
	width, packed := int(packed[0]), packed[1:]
	starts := slices.Grow(buffer[:0], len(packed)/width)[:len(packed)/width]
	if width > 1 {
		for i := range starts {
			starts[i] = binary.LittleEndian.Uint32(packed[4*i:])
		}
		return starts
	}
	start := uint32(0)
	for i, step := range packed[:len(starts)] {
		start += uint32(step)
		starts[i] = start
	}
	return starts
}
