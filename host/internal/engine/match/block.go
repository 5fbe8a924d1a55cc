package match

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/storage/pack"
	"github.com/tieout/tieout/host/internal/storage/spill"
	"github.com/tieout/tieout/sdk"
)

const (
	// blockBytes keeps a record small enough for many sorted runs to be merged at once.
	blockBytes = 8 << 10
	sideShift  = 63
)

// A block is consecutive rows of one group and side, which are sorted as one record. Its Hi is the
// hash of the key, and its Lo the side and the first row's position.
type block struct {
	key  sdk.Key
	side int
	// working sums the rows' workingBytes.
	count, working uint32
	rows           []byte
}

func cutBlock(r spill.Record) block {
	key, rest := pack.Cut(r.Data)
	return block{key, int(r.Lo >> sideShift), binary.LittleEndian.Uint32(rest), binary.LittleEndian.Uint32(rest[4:]), rest[8:]}
}

// A blockWriter gathers one side's rows into blocks.
type blockWriter struct {
	out *spill.Writer
	block
	first uint64
	// record is the block as it is stored, but for its counts.
	record []byte
}

// add starts a row, whose cells must follow.
func (w *blockWriter) add(key sdk.Key, position uint64, r *row, working uint32) error {
	if len(w.record) > blockBytes || !bytes.Equal(key, w.key) {
		if err := w.flush(); err != nil {
			return err
		}
	}
	if w.count == 0 {
		w.key, w.first = append(w.key[:0], key...), position
		w.record = binary.LittleEndian.AppendUint64(pack.Append(w.record, key), 0)
	}
	w.count, w.working, w.record = w.count+1, w.working+working, r.appendHead(w.record)
	return nil
}

func (w *blockWriter) putCells(c *table.Chunk, row int, slots []int) {
	cells, at := c.Cells[row*c.Stride:], len(w.record)+4
	room := slices.Grow(w.record, 4+pack.Room(cells, slots))
	w.record = room[:pack.Put(room[:cap(room)], at, c.Data[:cap(c.Data)], cells, slots)]
	binary.LittleEndian.PutUint32(w.record[at-4:], uint32(len(w.record)-at))
}

func (w *blockWriter) putPacked(cells []byte) {
	w.record = append(binary.LittleEndian.AppendUint32(w.record, uint32(len(cells))), cells...)
}

func (w *blockWriter) flush() error {
	if w.count == 0 {
		return nil
	}
	_, counts := pack.Cut(w.record)
	binary.LittleEndian.PutUint64(counts, uint64(w.working)<<32|uint64(w.count))
	record := w.record
	w.count, w.working, w.record = 0, 0, record[:0]
	return w.out.Add(xxh3.Hash(w.key), uint64(w.side)<<sideShift|w.first, record)
}
