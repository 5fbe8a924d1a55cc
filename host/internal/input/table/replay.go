package table

import (
	"encoding/binary"
	"slices"

	"github.com/tieout/tieout/sdk"
)

// A relayed row is its line less its number, its width, its first byte as written, and then for each cell the
// length, the length of what follows it in the record, and both of those.

// AppendShuffled appends some slots of a row in the form that a Replay takes. With context, each
// cell keeps the rest of its record behind it.
func (c *Chunk) AppendShuffled(dst []byte, row int, slots []int, context bool) []byte {
	dst = binary.AppendUvarint(binary.AppendVarint(dst, c.line(row)-c.Number(row)), uint64(c.Rows[row].Width))
	if dst = append(dst, 0); c.Starts != nil {
		dst[len(dst)-1] = c.Data[c.Starts[row]]
	}
	for _, slot := range slots {
		cell, following := c.Cells[row*c.Stride+slot], uint32(0)
		if context && cell.Len > 0 {
			following = c.Starts[row+1] - cell.Off - cell.Len
		}
		dst = binary.AppendUvarint(binary.AppendUvarint(dst, uint64(cell.Len)), uint64(following))
		dst = append(dst, c.Data[cell.Off:][:cell.Len+following]...)
	}
	return dst
}

// A Replay gives the consumers of a described input rows that were read elsewhere, in order.
type Replay struct {
	chunk Chunk
	err   error
}

// Replay returns the input's relay. Each row must bring every subscribed column.
func (in *Input) Replay() *Replay {
	return &Replay{chunk: Chunk{Stride: len(in.needed), side: newSide(in, 0)}}
}

// Add takes the row that has so many data records before it. Once a consumer has failed, it
// drops the rest.
func (r *Replay) Add(number int64, relayed []byte) {
	next := func() uint64 {
		n, size := binary.Uvarint(relayed)
		relayed = relayed[size:]
		return n
	}
	ahead, size := binary.Varint(relayed)
	c, line := &r.chunk, number+ahead
	relayed = relayed[size:]
	if c.Full() || line-c.Line != int64(uint32(line-c.Line)) {
		_ = r.Flush() // the error is kept
	}
	width, start := uint32(next()), uint32(len(c.Data))
	c.Data, c.Starts, c.numbers = append(c.Data, relayed[0]), append(c.Starts, start), append(c.numbers, number)
	for relayed = relayed[1:]; len(relayed) > 0; {
		length, following := next(), next()
		c.Cells = append(c.Cells, sdk.Span{Off: uint32(len(c.Data)), Len: uint32(length)})
		c.Data, relayed = append(append(c.Data, relayed[:length+following]...), '\n'), relayed[length+following:]
	}
	c.EndRow(line)
	c.Rows[len(c.Rows)-1].Width = width
}

// Flush passes on the rows so far, and returns the first error that a consumer had.
func (r *Replay) Flush() error {
	c := &r.chunk
	if r.err == nil {
		c.Data, c.Starts = slices.Grow(c.Data, Padding), append(c.Starts, uint32(len(c.Data)))
		r.err = c.side.in.Wrap(c.side.in.consume(c))
	}
	c.Reset()
	c.Seq, c.Starts, c.numbers = c.Seq+1, c.Starts[:0], c.numbers[:0]
	return r.err
}
