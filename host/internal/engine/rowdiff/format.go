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
	objects *[2]rowObject
	batch   *sdk.Batch
	shared  []sdk.Span
	scratch []byte
	padding [overrun]byte
}

// write adds the finding's rows. In the row-per-cell layout, only mismatches from up to to count.
func (w *rowWriter) write(from, to int) {
	side := w.Side()
	if w.spec.Layout.SourceColumns && (w.Kind == OnlyLeft || w.Kind == OnlyRight) {
		w.cell(strconv.AppendInt(w.batch.Data, w.RowNumber(side, w.Row[side]), 10))
		w.appendReported(w.source[side])
		w.batch.EndRow(0)
		return
	}
	if w.nullable {
		w.padNulls()
	}
	w.shared = w.shared[:0]
	for i, cell := range w.Cells[side][:w.keys] {
		w.shared = append(w.shared, w.place(append(w.batch.Data, w.columns[i].KeyForm(&w.scratch, side, cell)...)))
	}
	duplicate := w.Kind >= DuplicateLeft
	for side := range w.objects {
		if w.Has(side) && (duplicate || !w.spec.Layout.OmitRows) {
			w.shared = append(w.shared, w.place(w.objects[side].append(w.batch.Data, w.Cells[side])))
		}
	}
	switch {
	case duplicate:
		w.row(func() {
			w.batch.AppendString(sideNames[side])
			w.cell(strconv.AppendInt(w.batch.Data, w.RowNumber(side, w.Row[side]), 10))
		})
	case w.Kind != Paired:
		w.row(func() {})
	case w.spec.Layout.RowPerKey:
		w.row(w.allDifferences)
	default:
		for _, column := range w.mismatches[from:min(to, len(w.mismatches))] {
			w.row(func() { w.difference(column) })
		}
	}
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

// place adopts the batch's data as extended by one cell, and returns that cell.
func (w *rowWriter) place(extended []byte) sdk.Span {
	start := len(w.batch.Data)
	w.batch.Data = extended
	return sdk.Span{Off: uint32(start), Len: uint32(len(extended) - start)}
}

func (w *rowWriter) cell(extended []byte) { w.batch.Cells = append(w.batch.Cells, w.place(extended)) }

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
