package summary

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"iter"
	"math"
	"unsafe"

	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/storage/memory"
	"github.com/tieout/tieout/sdk"
)

// A key here is an sdk.Key of all fields but the last, followed by the last as it is. That keeps
// report order under bytes.Compare, and a key of one field needs no copying.

// fieldsOf yields the given number of fields from a key.
func fieldsOf(key []byte, count int) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		head := 0
		for range count - 1 {
			head += bytes.Index(key[head:], []byte{0, 1}) + 2
		}
		for field := range sdk.Key(key[:head]).Fields() {
			if !yield(field) {
				return
			}
		}
		if count > 0 {
			yield(key[head:])
		}
	}
}

// appendKey appends the key of a row.
func appendKey(key []byte, c *table.Chunk, row int, slots []int) []byte {
	last := len(slots) - 1
	for _, slot := range slots[:last] {
		key = sdk.Key(key).Append(c.Cell(row, slot))
	}
	return append(key, c.Cell(row, slots[last])...)
}

// A keyBatch holds the keys of one chunk's rows. A worker reuses it.
type keyBatch struct {
	// chunk has the keys' fields in slots.
	chunk *table.Chunk
	slots []int

	data    []byte
	cells   []sdk.Span // the key of row i is cells[i*stride]
	stride  int
	probes  []probe
	hashes  []uint32
	anyLong bool

	buffer []byte
	spans  []sdk.Span
}

func (b *keyBatch) key(row uint32) []byte {
	cell := b.cells[int(row)*b.stride]
	return b.data[cell.Off : cell.Off+cell.Len]
}

// load takes the keys of a chunk's first rows from the given slots.
func (b *keyBatch) load(f *Fold, c *table.Chunk, slots []int, rows int) error {
	if b.chunk, b.slots = c, slots; rows == 0 {
		return nil
	}
	b.data, b.cells, b.stride = c.Data, c.Cells[slots[0]:], c.Stride
	if len(slots) > 1 || f.IgnoreCase {
		if err := b.encode(f.guard, c, slots, rows); err != nil {
			return err
		}
	}
	if f.IgnoreCase {
		lowerInPlace(b.data)
	}
	b.probes, b.hashes = sized(b.probes, rows), sized(b.hashes, rows)
	if b.anyLong = probeShort(b.probes, b.hashes, b.data, b.cells, b.stride, f.seed) > shortKeyBytes; b.anyLong {
		b.probeLong(f.seed)
	}
	return nil
}

func (b *keyBatch) probeLong(s seed) {
	for i := range b.probes {
		if key := b.key(uint32(i)); len(key) > shortKeyBytes {
			b.hashes[i] = s.hashLong(key)
			b.probes[i].setLong(len(key), b.hashes[i])
		}
	}
}

// longBytes bounds the length of all the long keys together.
func (b *keyBatch) longBytes() int {
	if b.anyLong {
		return len(b.data)
	}
	return 0
}

// encode copies the keys into the batch's own buffer.
func (b *keyBatch) encode(guard *memory.Guard, c *table.Chunk, slots []int, rows int) error {
	size := 2 * len(slots) * rows
	for _, slot := range slots {
		for at := slot; at < rows*c.Stride; at += c.Stride {
			size += int(c.Cells[at].Len)
		}
	}
	escapes := len(slots) > 1 && bytes.IndexByte(c.Data, 0) >= 0
	if escapes {
		size *= 2
	}
	if int64(size) > math.MaxInt32 {
		return fmt.Errorf("%w: a key is longer than 2 GiB", sdk.ErrRefused)
	}
	b.buffer, b.spans = b.buffer[:0], sized(b.spans, rows)
	if err := memory.Grow(guard, &b.buffer, size+table.Padding); err != nil {
		return err
	}
	if escapes {
		for row := range b.spans {
			start := len(b.buffer)
			b.buffer = appendKey(b.buffer, c, row, slots)
			b.spans[row] = sdk.Span{Off: uint32(start), Len: uint32(len(b.buffer) - start)}
		}
	} else {
		b.buffer = joinCells(b.buffer[:cap(b.buffer)], b.spans, c, slots)
	}
	b.data, b.cells, b.stride = b.buffer, b.spans, 1
	return nil
}

// joinCells is appendKey for every row of a chunk that has no NUL to escape.
func joinCells(buffer []byte, spans []sdk.Span, c *table.Chunk, slots []int) []byte {
	data, end := unsafe.SliceData(c.Data), uint32(0)
	for row := range spans {
		start, cells := end, c.Cells[row*c.Stride:]
		for _, slot := range slots {
			cell := cells[slot]
			if cell.Len <= 16 {
				*sixteenAt(&buffer[0], end) = *sixteenAt(data, cell.Off)
			} else {
				copy(buffer[end:], c.Data[cell.Off:cell.Off+cell.Len])
			}
			end += cell.Len + 2
			buffer[end-2], buffer[end-1] = 0, 1
		}
		spans[row] = sdk.Span{Off: start, Len: end - 2 - start}
	}
	return buffer[:end]
}

// lowerInPlace folds A to Z, eight bytes at a time, running on into the text's padding.
func lowerInPlace(text []byte) {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	for at := 0; at < len(text); at += 8 {
		eight := text[at : at+8]
		word := binary.LittleEndian.Uint64(eight)
		ascii := word &^ tops
		upper := (ascii + (0x80-'A')*ones) &^ (ascii + (0x7F-'Z')*ones) &^ word & tops
		binary.LittleEndian.PutUint64(eight, word|upper>>2)
	}
}

// sized returns a slice of n items, whatever they hold, in s's memory if it fits.
func sized[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n, n+n/4)
	}
	return s[:n]
}
