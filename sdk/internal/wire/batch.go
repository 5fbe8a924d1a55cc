package wire

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"google.golang.org/grpc/mem"

	"github.com/tieout/tieout/sdk"
)

const (
	// maxRecordBytes bounds the cells of one record, with their lengths.
	maxRecordBytes = 256 << 20
	// A batch is cut after the row that reaches either of these.
	payloadBytes = 512 << 10
	payloadRows  = 1 << 16

	headerBytes = 20
	runBytes    = 16
	// stride is how much the packer copies at once, past the end of a short cell.
	stride = 32
)

var errMalformed = errors.New("malformed batch")

func malformed(reason string) error { return fmt.Errorf("%w: %s", errMalformed, reason) }

// A run is a stretch of like rows.
type run struct{ rows, cells, width, lineStep uint32 }

// A packer turns batches into payloads, as the protocol lays them out. It keeps scratch memory.
type packer struct {
	runs    []run
	lengths []byte
}

// pack returns the rows of b, as far as the first that cannot be sent.
func (p *packer) pack(b *sdk.Batch) (payloads []mem.Buffer, err error) {
	for row := 0; row < len(b.Rows) && err == nil; {
		var end, size int
		if end, size, err = p.measure(b, row); end > row {
			payloads = append(payloads, p.assemble(b, row, end, size))
		}
		row = end
	}
	return payloads, err
}

// measure notes the runs and lengths of one payload's rows, and returns the size of their cells.
func (p *packer) measure(b *sdk.Batch, from int) (end, size int, err error) {
	p.runs, p.lengths = p.runs[:0], p.lengths[:0]
	start, line := firstCell(b, from), uint32(0)
	for end = from; end < len(b.Rows) && end-from < payloadRows && size+len(p.lengths) < payloadBytes; end++ {
		row := b.Rows[end]
		if row.End < start || int(row.End) > len(b.Cells) {
			return end, size, malformed("a row lies outside the cells")
		}
		lengths, rowSize, reach := appendLengths(p.lengths, b.Cells[start:row.End])
		if reach > len(b.Data) {
			return end, size, malformed("a cell lies outside the data")
		}
		if rowSize+len(lengths)-len(p.lengths) > maxRecordBytes {
			return end, size, recordTooLong(b, end)
		}
		p.lengths, size = lengths, size+rowSize
		cells, step := row.End-start, row.Line-line
		if n := len(p.runs) - 1; n >= 0 && p.runs[n].cells == cells && p.runs[n].width == row.Width && p.runs[n].lineStep == step {
			p.runs[n].rows++
		} else {
			p.runs = append(p.runs, run{1, cells, row.Width, step})
		}
		start, line = row.End, row.Line
	}
	return end, size, nil
}

// appendLengths also returns the cells' total size and how far into the data they reach.
func appendLengths(lengths []byte, cells []sdk.Span) (_ []byte, size, reach int) {
	for _, cell := range cells {
		size += int(cell.Len)
		reach = max(reach, int(cell.Off)+int(cell.Len))
		lengths = binary.AppendUvarint(lengths, uint64(cell.Len))
	}
	return lengths, size, reach
}

func recordTooLong(b *sdk.Batch, row int) error {
	err := fmt.Errorf("%w: a record is longer than the limit of %d MiB for plugins", sdk.ErrRefused, maxRecordBytes>>20)
	if b.Line == 0 {
		return err
	}
	return &sdk.InputError{RecordLine: b.Line + int64(b.Rows[row].Line), Err: err}
}

func (p *packer) assemble(b *sdk.Batch, from, end, size int) mem.Buffer {
	buffer := buffers.Get(headerBytes + runBytes*len(p.runs) + len(p.lengths) + size + stride)
	out := binary.LittleEndian.AppendUint64((*buffer)[:0], uint64(b.Line))
	out = appendWords(out, uint32(end-from), uint32(len(p.runs)), uint32(len(p.lengths)))
	for _, r := range p.runs {
		out = appendWords(out, r.rows, r.cells, r.width, r.lineStep)
	}
	out = append(out, p.lengths...)
	gather((*buffer)[len(out):], b.Data, b.Cells[firstCell(b, from):b.Rows[end-1].End])
	*buffer = (*buffer)[:len(out)+size]
	return mem.NewBuffer(buffer, buffers)
}

func appendWords(out []byte, words ...uint32) []byte {
	for _, word := range words {
		out = binary.LittleEndian.AppendUint32(out, word)
	}
	return out
}

// gather copies cells end to end into out, which has stride bytes to spare.
func gather(out, data []byte, cells []sdk.Span) {
	at := 0
	for _, cell := range cells {
		offset, length := int(cell.Off), int(cell.Len)
		if length <= stride && offset+stride <= len(data) {
			// Halves, because the compiler calls memmove for anything longer.
			to, from := (*[stride]byte)(out[at:at+stride]), (*[stride]byte)(data[offset:offset+stride])
			*(*[16]byte)(to[:16]) = [16]byte(from[:16])
			*(*[16]byte)(to[16:]) = [16]byte(from[16:])
		} else {
			copy(out[at:], data[offset:offset+length])
		}
		at += length
	}
}

func firstCell(b *sdk.Batch, row int) uint32 {
	if row == 0 {
		return 0
	}
	return b.Rows[row-1].End
}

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
	at := 0
	for i := range cells {
		if at >= len(lengths) {
			return -1
		}
		length, size := uint64(lengths[at]), 1
		if length >= 0x80 {
			if length, size = binary.Uvarint(lengths[at:]); size <= 0 || length > math.MaxUint32 {
				return -1
			}
		}
		cells[i] = sdk.Span{Off: uint32(offset), Len: uint32(length)}
		at, offset = at+size, offset+int(length)
	}
	if at != len(lengths) {
		return -1
	}
	return offset
}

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
