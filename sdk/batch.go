package sdk

// fullBatchBytes keeps a batch large enough to hide a plugin call and small enough to stay cached.
const fullBatchBytes = 256 << 10

// A Batch holds consecutive records as text. Its owner reuses it, so a Reader keeps no reference
// to it. A null is an empty cell, which AppendNull also marks.
//
// Most readers need only Append, EndRow and Full. One that parses in place may set the fields.
type Batch struct {
	Data  []byte // cell bytes, in any order; may be raw input, separators and all
	Cells []Span // row by row
	Rows  []Row  // may differ in length
	Line  int64  // physical line that Row.Line counts from; 0 if the format has no lines
	// Nulls has a bit for each of Cells, from the lowest on, that is set if the empty cell is a
	// null. It may end early.
	Nulls []uint64
	// Vectors holds the projected columns, in place of all the above, once a Vectorizer is asked to.
	Vectors []Vector
	_       struct{}
}

// A Span locates one cell in Batch.Data.
type Span struct{ Off, Len uint32 }

// A Row locates one record in a Batch.
type Row struct {
	End   uint32 // index in Batch.Cells just past the row's last cell
	Width uint32 // number of fields that the record had before projection
	Line  uint32 // lines from Batch.Line to the start of the record
}

// Append copies one cell onto the end of the current row.
func (b *Batch) Append(cell []byte) {
	b.Cells = append(b.Cells, Span{uint32(len(b.Data)), uint32(len(cell))})
	b.Data = append(b.Data, cell...)
}

// AppendString is Append for a string.
func (b *Batch) AppendString(cell string) {
	b.Cells = append(b.Cells, Span{uint32(len(b.Data)), uint32(len(cell))})
	b.Data = append(b.Data, cell...)
}

// AppendNull adds a null to the end of the current row.
func (b *Batch) AppendNull() {
	b.Nulls = setBit(b.Nulls, len(b.Cells))
	b.Cells = append(b.Cells, Span{Off: uint32(len(b.Data))})
}

// IsNull reports whether Cells[i] is a null.
func (b *Batch) IsNull(i int) bool { return hasBit(b.Nulls, i) }

func hasBit(words []uint64, i int) bool { return i>>6 < len(words) && words[i>>6]>>(i&63)&1 != 0 }

func setBit(words []uint64, i int) []uint64 {
	for len(words) <= i>>6 {
		words = append(words, 0)
	}
	words[i>>6] |= 1 << (i & 63)
	return words
}

// EndRow completes the current row, which starts on the given physical line (0 if the format has
// no lines).
func (b *Batch) EndRow(line int64) {
	if len(b.Rows) == 0 {
		b.Line = line
	}
	end := uint32(len(b.Cells))
	b.Rows = append(b.Rows, Row{End: end, Width: end - b.firstCell(len(b.Rows)), Line: uint32(line - b.Line)})
}

// Full reports whether a Reader should return rather than start another row.
func (b *Batch) Full() bool {
	const spanBytes, rowBytes = 8, 12
	size := len(b.Data) + spanBytes*len(b.Cells) + rowBytes*len(b.Rows)
	for i := range b.Vectors {
		size += b.Vectors[i].bytes()
	}
	return size >= fullBatchBytes
}

// Len returns the number of rows, of text or of vectors.
func (b *Batch) Len() int {
	if len(b.Vectors) > 0 {
		return b.Vectors[0].Len()
	}
	return len(b.Rows)
}

// Reset empties the batch and keeps its memory.
func (b *Batch) Reset() {
	b.Data, b.Cells, b.Rows, b.Nulls, b.Line = b.Data[:0], b.Cells[:0], b.Rows[:0], b.Nulls[:0], 0
	b.Vectors = b.Vectors[:0]
}

// Record returns a view of row i, valid until the batch changes.
func (b *Batch) Record(i int) Record {
	return Record{b.Data, b.Cells[b.firstCell(i):b.Rows[i].End]}
}

func (b *Batch) firstCell(row int) uint32 {
	if row == 0 {
		return 0
	}
	return b.Rows[row-1].End
}

// A Record is a view of one row of a Batch.
type Record struct {
	data  []byte
	cells []Span
}

// Len returns the number of cells.
func (r Record) Len() int { return len(r.cells) }

// Field returns cell i, counting from 0. The bytes belong to the batch.
func (r Record) Field(i int) []byte {
	cell := r.cells[i]
	return r.data[cell.Off : cell.Off+cell.Len : cell.Off+cell.Len]
}
