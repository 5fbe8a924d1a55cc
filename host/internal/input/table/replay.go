package table

import (
	"encoding/binary"
	"slices"

	"github.com/tieout/tieout/sdk"
)

// A shuffled row is its line less its number, its width, its first byte as written, and then for each cell the
// length, the length of what follows it in the record, and both of those. Nothing follows an
// empty cell, so there a second length of shuffledNull marks a null.
const shuffledNull = 1

// AppendShuffled appends some slots of a row in the form that a Replay takes. With context, each
// cell keeps the rest of its record behind it.
func (c *Chunk) AppendShuffled(dst []byte, row int, slots []int, context bool) []byte {
	dst = binary.AppendUvarint(binary.AppendVarint(dst, c.line(row)-c.Number(row)), uint64(c.Rows[row].Width))
	raw := c.Raw(row)
	if dst = append(dst, 0); len(raw) > 0 {
		dst[len(dst)-1] = raw[0]
	}
	for _, slot := range slots {
		cell, following := c.Cells[row*c.Stride+slot], uint32(0)
		if c.IsNull(row*c.Stride + slot) {
			dst = append(dst, 0, shuffledNull)
			continue
		}
		if context && cell.Len > 0 && raw != nil {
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

// Replay returns the input's Replay. Each row must bring every subscribed column.
func (in *Input) Replay() *Replay {
	return &Replay{chunk: Chunk{Stride: len(in.needed), side: newSide(in, 0)}}
}

// Add takes the row that has so many data records before it. Once a consumer has failed, it
// drops the rest.
func (r *Replay) Add(number int64, shuffled []byte) {
	next := func() uint64 {
		n, size := binary.Uvarint(shuffled)
		shuffled = shuffled[size:]
		return n
	}
	ahead, size := binary.Varint(shuffled)
	c, line := &r.chunk, number+ahead
	shuffled = shuffled[size:]
	if c.Full() || line-c.Line != int64(uint32(line-c.Line)) {
		_ = r.Flush() // the error is kept
	}
	width, start := uint32(next()), uint32(len(c.Data))
	c.Data, c.Starts, c.Numbers = append(c.Data, shuffled[0]), append(c.Starts, start), append(c.Numbers, number)
	for shuffled = shuffled[1:]; len(shuffled) > 0; {
		length, following := next(), next()
		if length == 0 && following == shuffledNull {
			c.AppendNull()
			continue
		}
		c.Cells = append(c.Cells, sdk.Span{Off: uint32(len(c.Data)), Len: uint32(length)})
		c.Data, shuffled = append(append(c.Data, shuffled[:length+following]...), '\n'), shuffled[length+following:]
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
	c.Seq, c.Starts, c.Numbers = c.Seq+1, c.Starts[:0], c.Numbers[:0]
	return r.err
}
