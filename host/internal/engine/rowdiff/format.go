package rowdiff

import (
	"strconv"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/sdk"
)

// A rowWriter turns findings into table rows, for one goroutine.
type rowWriter struct {
	*layout
	*finding
	objects  *[2]rowObject
	batch    *sdk.Batch
	shared   []sdk.Span
	scratch  []byte
	padding  [overrun]byte
	rewrites bool
}

// write adds the finding's rows. In the row-per-cell layout, only mismatches from up to to count.
func (w *rowWriter) write(size, from, to int) {
	if w.nullable {
		w.padNulls()
	}
	b, side, oneSided := w.batch, w.Side(), w.Kind == OnlyLeft || w.Kind == OnlyRight
	switch {
	case oneSided && w.spec.Layout.SourceColumns:
		w.cell(strconv.AppendInt(b.Data, w.RowNumber(side, w.Row[side]), 10))
		w.appendReported(w.source[side])
		b.EndRow(0)
		return
	case oneSided:
		b.Cells = w.appendKeyAndJSON(b.Cells, size)
		b.EndRow(0)
		return
	}
	switch w.shared = w.appendKeyAndJSON(w.shared[:0], size); {
	case w.Kind != Paired:
		w.row(func() {
			b.AppendString(sideNames[side])
			w.cell(strconv.AppendInt(b.Data, w.RowNumber(side, w.Row[side]), 10))
		})
	case w.spec.Layout.RowPerKey:
		w.row(w.allDifferences)
	default:
		for _, column := range w.mismatches[from:min(to, len(w.mismatches))] {
			w.row(func() { w.difference(column) })
		}
	}
}

// appendKeyAndJSON puts the key and the rows of a finding of so many bytes in the batch's data, and
// appends their places.
func (w *rowWriter) appendKeyAndJSON(spans []sdk.Span, size int) []sdk.Span {
	data, side := w.batch.Data, w.Side()
	for i, cell := range w.Cells[side][:w.keys] {
		if w.rewrites {
			cell = w.columns[i].KeyForm(&w.scratch, side, cell)
		}
		spans, data = append(spans, sdk.Span{Off: uint32(len(data)), Len: uint32(len(cell))}), append(data, cell...)
	}
	if w.Kind >= DuplicateLeft || !w.spec.Layout.OmitRows {
		for ; side <= job.Right && w.Has(side); side++ {
			start := len(data)
			data = w.objects[side].append(data, w.Cells[side], size)
			spans = append(spans, sdk.Span{Off: uint32(start), Len: uint32(len(data) - start)})
		}
	}
	w.batch.Data = data
	return spans
}

// padNulls gives each null the room past its end that the JSON kernel reads.
func (w *rowWriter) padNulls() {
	for _, cells := range w.Cells {
		for i := range cells {
			if cells[i] == nil {
				cells[i] = w.padding[:0]
			}
		}
	}
}

// cell adopts the batch's data as extended by one cell.
func (w *rowWriter) cell(extended []byte) {
	b, start := w.batch, len(w.batch.Data)
	b.Data, b.Cells = extended, append(b.Cells, sdk.Span{Off: uint32(start), Len: uint32(len(extended) - start)})
}

func (w *rowWriter) appendReported(columns []reportedColumn) {
	for _, c := range columns {
		w.batch.Append(c.of(w.Cells[w.Side()]))
	}
}

// row adds the key, the cells that middle adds, and the rows' JSON.
func (w *rowWriter) row(middle func()) {
	w.batch.Cells = append(w.batch.Cells, w.shared[:w.keys]...)
	if w.Kind == Paired {
		w.appendReported(w.shown[job.Left])
	}
	middle()
	w.batch.Cells = append(w.batch.Cells, w.shared[w.keys:]...)
	w.batch.EndRow(0)
}

func (w *rowWriter) difference(column int) {
	c, left, right := &w.columns[column], w.Cells[job.Left][column], w.Cells[job.Right][column]
	w.batch.AppendString(c.Name[job.Left])
	w.batch.AppendString(c.Name[job.Right])
	w.batch.Append(left)
	w.batch.Append(right)
	if w.spec.Layout.Normalized {
		l, r := c.rule.Normalized(left, right)
		w.batch.AppendString(l)
		w.batch.AppendString(r)
	}
}

func (w *rowWriter) allDifferences() {
	w.cell(strconv.AppendInt(w.batch.Data, int64(len(w.mismatches)), 10))
	w.cell(w.appendDifferencesText(w.batch.Data, false))
	if w.spec.Layout.Normalized {
		w.cell(w.appendDifferencesText(w.batch.Data, true))
	}
	w.cell(w.appendDifferencesJSON(w.batch.Data))
}

func (w *rowWriter) appendDifferencesText(dst []byte, normalized bool) []byte {
	for i, column := range w.mismatches {
		c, left, right := &w.columns[column], w.Cells[job.Left][column], w.Cells[job.Right][column]
		if i > 0 {
			dst = append(dst, "; "...)
		}
		dst = append(dst, c.Name[job.Left]...)
		if c.Name[job.Right] != c.Name[job.Left] {
			dst = append(append(dst, '/'), c.Name[job.Right]...)
		}
		if normalized {
			l, r := c.rule.Normalized(left, right)
			left, right = []byte(l), []byte(r)
		}
		dst = append(append(append(append(dst, ": "...), left...), " -> "...), right...)
	}
	return dst
}

func (w *rowWriter) appendDifferencesJSON(dst []byte) []byte {
	dst = append(dst, '[')
	for i, column := range w.mismatches {
		c, left, right := &w.columns[column], w.Cells[job.Left][column], w.Cells[job.Right][column]
		if i > 0 {
			dst = append(dst, ", "...)
		}
		dst = appendJSONString(append(dst, `{"left_column": `...), c.Name[job.Left])
		dst = appendJSONString(append(dst, `, "left_value": `...), left)
		if w.spec.Layout.Normalized {
			l, r := c.rule.Normalized(left, right)
			dst = appendNormalized(append(dst, `, "normalized_left_value": `...), l, c.rule.IsNull(left))
			dst = appendNormalized(append(dst, `, "normalized_right_value": `...), r, c.rule.IsNull(right))
		}
		dst = appendJSONString(append(dst, `, "right_column": `...), c.Name[job.Right])
		dst = append(appendJSONString(append(dst, `, "right_value": `...), right), '}')
	}
	return append(dst, ']')
}

func appendNormalized(dst []byte, text string, null bool) []byte {
	if null && text == "None" {
		return append(dst, "null"...)
	}
	return appendJSONString(dst, text)
}
