package dataset

import (
	"slices"

	"github.com/tieout/tieout/sdk"
)

// maxCells bounds a batch, since a few columns of a file may stand for thousands of the table's.
const maxCells = 1 << 18

// A mapping turns batches in one file's columns into batches in the table's.
type mapping struct {
	// projection is what the file is asked for; nil means all of it.
	projection []int
	// sources has an entry for each wanted column.
	sources []source
	// same says that the file's rows are the table's as they stand.
	same                 bool
	ownWidth, tableWidth uint32
	vectors              []sdk.VectorType
	// moved counts the rows that have been taken from a batch that is too large to move at once.
	moved int
}

// A source is one of a row's cells or, if that is negative, a value that all the rows share.
type source struct {
	cell int
	text string
	null bool
}

// mappingOf maps a file whose reader may or may not project.
func (r *reader) mappingOf(f *file, projects bool) mapping {
	l := &r.Layouts[f.Layout]
	m := mapping{ownWidth: uint32(len(l.Names)), tableWidth: uint32(len(r.Dataset.Columns)), vectors: r.vectors}
	own := r.wanted
	if r.named() {
		own = r.findInFile(f, &m)
	} else {
		m.sources = make([]source, len(own))
	}
	if projects && r.wanted != nil {
		m.projection = slices.DeleteFunc(append([]int{}, own...), func(position int) bool { return position < 0 })
		slices.Sort(m.projection)
	}
	m.same = m.ownWidth == m.tableWidth && (projects || r.wanted == nil)
	for slot, position := range own {
		if projects && position >= 0 {
			position, _ = slices.BinarySearch(m.projection, position)
		}
		m.sources[slot].cell, m.same = position, m.same && position == slot
	}
	return m
}

// findInFile returns each wanted column's position in a file, or -1 with its value in the mapping.
func (r *reader) findInFile(f *file, m *mapping) (own []int) {
	// A format that spells its nulls must spell these alike.
	null := source{text: r.Settings.Options["null"], null: r.Settings.Options["null"] == ""}
	own, m.sources = slices.Repeat([]int{-1}, len(r.wanted)), slices.Repeat([]source{null}, len(r.wanted))
	for i, column := range r.index.match(f.partitionNames()) {
		if slot, wanted := slices.BinarySearch(r.wanted, column); wanted && !f.Partition[i].Null {
			m.sources[slot] = source{text: f.Partition[i].Text}
		}
	}
	for position, column := range r.Layouts[f.Layout].Columns {
		if slot, wanted := slices.BinarySearch(r.wanted, column); wanted {
			own[slot] = position
		}
	}
	return own
}

// move fills an empty batch from one of the file's, and leaves that the memory that it replaces.
// Unless it is done, it must be called again with the same batch.
func (m *mapping) move(to, from *sdk.Batch) (done bool) {
	switch most := max(maxCells/max(len(m.sources), 1), 1); {
	case m.vectors != nil:
		m.moveVectors(to, from)
	case m.same:
		from.Cells = from.Cells[:from.Rows[len(from.Rows)-1].End]
		*to, *from = *from, *to
	case len(from.Rows) <= most:
		m.moveRows(to, from)
	default:
		end := min(m.moved+most, len(from.Rows))
		m.moveRows(to, copyRows(from, m.moved, end))
		m.moved = end % len(from.Rows)
	}
	return m.moved == 0
}

func copyRows(from *sdk.Batch, start, end int) *sdk.Batch {
	to := &sdk.Batch{Line: from.Line}
	for i := start; i < end; i++ {
		row := from.Rows[i]
		for cell := int(row.End) - from.Record(i).Len(); cell < int(row.End); cell++ {
			if span := from.Cells[cell]; from.IsNull(cell) {
				to.AppendNull()
			} else {
				to.Append(from.Data[span.Off:][:span.Len])
			}
		}
		row.End = uint32(len(to.Cells))
		to.Rows = append(to.Rows, row)
	}
	return to
}

func (m *mapping) moveRows(to, from *sdk.Batch) {
	to.Data, from.Data = from.Data, to.Data
	to.Rows, from.Rows, to.Line = from.Rows, to.Rows, from.Line
	stride := len(m.sources)
	to.Cells = slices.Grow(to.Cells, len(to.Rows)*stride)[:len(to.Rows)*stride]
	for slot, s := range m.sources {
		if s.cell >= 0 {
			copyColumn(to, slot, stride, from, s.cell)
			continue
		}
		shared := sdk.Span{Off: uint32(len(to.Data)), Len: uint32(len(s.text))}
		to.Data = append(to.Data, s.text...)
		for i := slot; i < len(to.Cells); i += stride {
			if to.Cells[i] = shared; s.null {
				setNull(to, i)
			}
		}
	}
	for i := range to.Rows {
		row := &to.Rows[i]
		if row.End = uint32((i + 1) * stride); m.tableWidth == 0 {
			continue
		}
		// A short row stays short, so that it is counted as one.
		if short := row.Width < m.ownWidth; short {
			row.Width = m.tableWidth - 1
		} else {
			row.Width = m.tableWidth
		}
	}
}

// copyColumn copies one cell of each of to.Rows, which still end where from's cells do.
func copyColumn(to *sdk.Batch, slot, stride int, from *sdk.Batch, cell int) {
	start := 0
	for i, row := range to.Rows {
		at := i*stride + slot
		if start+cell >= int(row.End) {
			to.Cells[at] = sdk.Span{}
		} else if to.Cells[at] = from.Cells[start+cell]; from.IsNull(start + cell) {
			setNull(to, at)
		}
		start = int(row.End)
	}
}

func setNull(b *sdk.Batch, cell int) {
	for len(b.Nulls) <= cell/64 {
		b.Nulls = append(b.Nulls, 0)
	}
	b.Nulls[cell/64] |= 1 << (cell % 64)
}
