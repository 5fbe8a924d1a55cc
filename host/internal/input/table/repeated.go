package table

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tieout/tieout/sdk"
)

// findRepeatedHeaders returns the rows of a chunk, not yet shaped, that hold the header's names.
func (s *side) findRepeatedHeaders(c *Chunk) (places []rowPlace) {
	if c.Stride == 0 || len(c.Rows) == 0 {
		return nil
	}
	slot := c.Stride - 1
	name := s.in.Columns[s.Reads[slot]]
	for at := slot; name != ""; at += c.Stride {
		if at = nextLike(c.Cells, c.Data, at, c.Stride, name); at >= len(c.Cells) {
			break
		}
		if row := at / c.Stride; bytes.HasSuffix(c.Cell(row, slot), []byte(name)) && s.isHeader(c, row) {
			places = append(places, rowPlace{c.Number(row), c.line(row)})
		}
	}
	return places
}

// nextLike finds a cell with the last byte of a name and its length, or that with the byte order mark
// that a file keeps when it is joined to another. Every row passes here, so it makes no calls.
//
//go:noinline
func nextLike(cells []sdk.Span, data []byte, at, stride int, name string) int {
	const byteOrderMark = 3
	length, last := uint32(len(name)), name[len(name)-1]
	for ; uint(at) < uint(len(cells)); at += stride {
		cell := cells[at]
		if extra := cell.Len - length; (extra == 0 || extra == byteOrderMark) && data[cell.Off+cell.Len-1] == last {
			break
		}
	}
	return at
}

func (s *side) isHeader(c *Chunk, row int) bool {
	in, columns, cells := s.in, s.Reads, [][]byte(nil)
	for slot := range c.Stride {
		cells = append(cells, c.Cell(row, slot))
	}
	if in.splitter != nil && len(columns) < in.schema.Width {
		columns = in.sourceColumns()
		cells = slices.Concat(decodeRows(in.splitter.NewDecoder(columns), c.written(row), true, len(columns))...)
	}
	return len(cells) > 1 && slices.EqualFunc(cells, columns, func(cell []byte, column int) bool {
		return trimName(string(cell)) == trimName(in.Columns[column])
	})
}

// noteRepeatedHeaders keeps the first of those rows that no filter dropped. After a failure, one of
// them may be its cause.
func (in *Input) noteRepeatedHeaders(c *Chunk, places []rowPlace, failed bool) {
	for _, p := range places {
		if _, kept := slices.BinarySearch(c.Numbers, p.number); kept || c.Numbers == nil || failed {
			in.mu.Lock()
			if in.repeatedHeader == nil || p.number < in.repeatedHeader.number {
				in.repeatedHeader = &p
			}
			in.mu.Unlock()
			return
		}
	}
}

// suspectRepeatedHeader reports false if the scan met none.
func (in *Input) suspectRepeatedHeader() (s sdk.Suspicion, record int64, found bool) {
	in.mu.Lock()
	p := in.repeatedHeader
	in.mu.Unlock()
	if p == nil {
		return s, 0, false
	}
	record, s.Kind = in.schema.HeaderRecords+p.number+1, "repeated_header"
	s.Evidence = "the header is repeated " + in.place(record, p.line) + ", and read as a row"
	binder := NewBinder(in.Columns)
	for column := in.schema.Width - 1; column >= 0 && s.Fix == nil; column-- {
		if name := in.Columns[column]; len(binder.Exact(name)) == 1 && !in.Derived(column) {
			condition := `"` + strings.ReplaceAll(name, `"`, `""`) + `" <> '` + strings.ReplaceAll(name, "'", "''") + "'"
			s.Fix = []sdk.Setting{in.Setting("where", condition)}
		}
	}
	return s, record, true
}
