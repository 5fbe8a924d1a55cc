package wire

import (
	"encoding/binary"
	"fmt"
	"unsafe"

	"google.golang.org/grpc/mem"

	"github.com/tieout/tieout/sdk"
)

// A run is a stretch of like rows.
type run struct{ rows, cells, width, lineStep uint32 }

// A packer turns batches into payloads, as the protocol lays them out. It keeps scratch memory.
type packer struct {
	markNulls bool // the receiver knows of them
	runs      []run
	lengths   []byte
	nulls     []uint64
}

// pack returns the rows of b, as far as the first that cannot be sent.
func (p *packer) pack(b *sdk.Batch) (payloads []mem.Buffer, err error) {
	err = p.packParts(b, 0, len(b.Rows), payloadRows, &payloads)
	return payloads, err
}

func (p *packer) packParts(b *sdk.Batch, from, end, partRows int, payloads *[]mem.Buffer) (err error) {
	for ; from < end && err == nil; from += partRows {
		err = p.packRows(b, from, min(from+partRows, end), payloads)
	}
	return err
}

func (p *packer) packRows(b *sdk.Batch, from, end int, payloads *[]mem.Buffer) error {
	if !p.findRuns(b, from, end) {
		return malformed("a row lies outside the cells")
	}
	cells := b.Cells[firstCell(b, from):b.Rows[end-1].End]
	size := p.measure(cells)
	switch total := size + len(p.lengths); {
	case total > payloadBytes && end-from > 1:
		return p.packParts(b, from, end, max((end-from)/(total/payloadBytes+1), 1), payloads)
	case total > maxRecordBytes:
		return recordTooLong(b, from)
	}
	rows, nulls := uint32(end-from), bytesOf(p.findNulls(b, int(firstCell(b, from)), len(cells)))
	if len(nulls) > 0 {
		rows |= nullsFlag
	}
	buffer := buffers.Get(headerBytes + runBytes*len(p.runs) + len(p.lengths) + size + len(nulls) + stride)
	out := binary.LittleEndian.AppendUint64((*buffer)[:0], uint64(b.Line))
	out = appendWords(out, rows, uint32(len(p.runs)), uint32(len(p.lengths)))
	for _, r := range p.runs {
		out = appendWords(out, r.rows, r.cells, r.width, r.lineStep)
	}
	out = append(out, p.lengths...)
	if !gather((*buffer)[len(out):], b.Data, cells) {
		return malformed("a cell lies outside the data")
	}
	*buffer = append((*buffer)[:len(out)+size], nulls...)
	*payloads = append(*payloads, mem.NewBuffer(buffer, buffers))
	return nil
}

// findRuns reports whether the rows lie within the cells.
func (p *packer) findRuns(b *sdk.Batch, from, end int) bool {
	p.runs = p.runs[:0]
	last := sdk.Row{End: firstCell(b, from)}
	for _, row := range b.Rows[from:end] {
		if row.End < last.End {
			return false
		}
		cells, step := row.End-last.End, row.Line-last.Line
		if n := len(p.runs) - 1; n >= 0 && p.runs[n].cells == cells && p.runs[n].width == row.Width && p.runs[n].lineStep == step {
			p.runs[n].rows++
		} else {
			p.runs = append(p.runs, run{1, cells, row.Width, step})
		}
		last = row
	}
	return int(last.End) <= len(b.Cells)
}

// findNulls returns the bitmap of count cells from first on, or nil if none is to be sent.
func (p *packer) findNulls(b *sdk.Batch, first, count int) []uint64 {
	if !p.markNulls || first/64 >= len(b.Nulls) {
		return nil
	}
	p.nulls = resize(p.nulls, (count+63)/64)
	clear(p.nulls)
	words, shift := b.Nulls[first/64:], first%64
	for i := range min(len(p.nulls), len(words)) {
		if p.nulls[i] = words[i] >> shift; i+1 < len(words) {
			p.nulls[i] |= words[i+1] << (64 - shift)
		}
	}
	return p.nulls
}

// measure notes the cells' lengths and returns their sum. It bets on one byte for each.
func (p *packer) measure(cells []sdk.Span) (size int) {
	lengths, bits := resize(p.lengths, len(cells)), uint32(0)
	for i, cell := range cells {
		lengths[i], bits, size = byte(cell.Len), bits|cell.Len, size+int(cell.Len)
	}
	if bits >= 0x80 {
		lengths = lengths[:0]
		for _, cell := range cells {
			lengths = binary.AppendUvarint(lengths, uint64(cell.Len))
		}
	}
	p.lengths = lengths
	return size
}

func recordTooLong(b *sdk.Batch, row int) error {
	err := fmt.Errorf("%w: a record is longer than the limit of %d MiB for plugins", sdk.ErrRefused, maxRecordBytes>>20)
	if b.Line == 0 {
		return err
	}
	return &sdk.InputError{RecordLine: b.Line + int64(b.Rows[row].Line), Err: err}
}

func appendWords(out []byte, words ...uint32) []byte {
	for _, word := range words {
		out = binary.LittleEndian.AppendUint32(out, word)
	}
	return out
}

// gather copies cells end to end into out, which has stride bytes to spare. It reports whether
// they lie within data.
func gather(out, data []byte, cells []sdk.Span) bool {
	for len(cells) > 0 {
		count, size := gatherShort(out, data, cells)
		out, cells = out[size:], cells[count:]
		if len(cells) > 0 {
			start, end := int(cells[0].Off), int(cells[0].Off)+int(cells[0].Len)
			if end > len(data) {
				return false
			}
			out, cells = out[copy(out, data[start:end]):], cells[1:]
		}
	}
	return true
}

// gatherShort stops at the first cell that a fixed-size copy cannot move. Its loop has no call, and
// so keeps everything in registers.
func gatherShort(out, data []byte, cells []sdk.Span) (count, size int) {
	to, from := unsafe.Pointer(unsafe.SliceData(out)), unsafe.Pointer(unsafe.SliceData(data))
	lastOut, lastData := len(out)-stride, len(data)-stride
	for i, cell := range cells {
		if cell.Len > stride || int(cell.Off) > lastData || size > lastOut {
			return i, size
		}
		// In halves, because the compiler calls memmove for anything longer.
		dst, src := (*[2][stride / 2]byte)(unsafe.Add(to, size)), (*[2][stride / 2]byte)(unsafe.Add(from, cell.Off))
		dst[0] = src[0]
		dst[1] = src[1]
		size += int(cell.Len)
	}
	return len(cells), size
}

func firstCell(b *sdk.Batch, row int) uint32 {
	if row == 0 {
		return 0
	}
	return b.Rows[row-1].End
}
