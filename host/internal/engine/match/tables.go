package match

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tieout/tieout/host/internal/engine/match/pass"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/storage/pack"
	"github.com/tieout/tieout/host/internal/storage/spill"
	"github.com/tieout/tieout/host/internal/value/datetime"
	"github.com/tieout/tieout/sdk"
)

// OpenTable names the table of a side's open items.
func OpenTable(side int) string { return "open_" + sideName(side) }

func sideName(side int) string { return [...]string{job.Left: "left", job.Right: "right"}[side] }

func columnsOf(names ...string) []sdk.Column {
	types := map[string]sdk.Type{
		"match": sdk.Integer, "row": sdk.Integer, "age_days": sdk.Integer, "amount": sdk.Decimal, "difference": sdk.Decimal,
	}
	columns := make([]sdk.Column, len(names))
	for i, name := range names {
		columns[i] = sdk.Column{Name: name, Type: types[name]}
	}
	return columns
}

// openColumns come before the source's own in a table of open items.
func openColumns() []sdk.Column {
	return columnsOf("source", "row", "item", "date", "amount", "age_days", "reason")
}

func (e *Engine) matchesTable(rows int64) sdk.Table {
	columns := columnsOf("match", "pass", "side", "source", "row", "item", "date", "amount", "reference", "text", "difference", "note")
	return e.newTable("matches", columns, rows, matchesSorter, e.passNames(), func(w *batchWriter, r spill.Record) { w.writeSet(r, true) })
}

func (e *Engine) suggestionsTable() sdk.Table {
	columns := columnsOf("match", "reason", "side", "source", "row", "item", "date", "amount", "reference", "text", "difference")
	return e.newTable("suggestions", columns, e.tally.SuggestedRows, suggestionsSorter, reasonNames(),
		func(w *batchWriter, r spill.Record) { w.writeSet(r, false) })
}

func (e *Engine) openTable(side int) sdk.Table {
	own, columns := e.prior.Layouts[side].Names, openColumns()
	added, taken := map[string]bool{}, map[string]bool{}
	fold := func(name string) string { return strings.ToLower(strings.TrimSpace(name)) }
	for _, column := range columns {
		added[column.Name] = true
	}
	for _, name := range own {
		taken[fold(name)] = true
	}
	for _, name := range own {
		for clashes := added[fold(name)]; clashes; clashes = taken[fold(name)] {
			name = "source_" + name
		}
		columns = append(columns, sdk.Column{Name: name})
	}
	return e.newTable(OpenTable(side), columns, e.results[openSorter+side].Count(), openSorter+side, reasonNames(),
		func(w *batchWriter, r spill.Record) { w.writeOpen(r, len(own)) })
}

func reasonNames() (names []string) {
	for reason := range pass.NoCandidate + 1 {
		names = append(names, reason.String())
	}
	return names
}

func (e *Engine) newTable(name string, columns []sdk.Column, rows int64, sorter int, kinds []string, write func(*batchWriter, spill.Record)) sdk.Table {
	return sdk.Table{Name: name, Columns: columns, Rows: rows, Open: func(context.Context) (sdk.Reader, error) {
		r := &tableReader{columns: columns, write: write}
		r.writers.New = func() any { return &batchWriter{Engine: e, kinds: kinds} }
		r.merger.Start(e.results[sorter], 0)
		return r, nil
	}}
}

// A tableReader merges records in order, and leaves it to any goroutine to make rows of them.
type tableReader struct {
	columns []sdk.Column
	write   func(*batchWriter, spill.Record)
	merger  spill.Merger
	writers sync.Pool
	// sets counts the matches or suggestions so far.
	sets  int64
	ended bool
}

func (r *tableReader) Columns() (names []string) {
	for _, column := range r.columns {
		names = append(names, column.Name)
	}
	return names
}

func (r *tableReader) Close() error { return r.merger.Close() }

func (r *tableReader) Read(ctx context.Context, b *sdk.Batch) error {
	fill, err := r.NextPage(ctx)
	if err != nil {
		return err
	}
	return fill(b)
}

func (r *tableReader) NextPage(ctx context.Context) (func(*sdk.Batch) error, error) {
	const pageBytes = 64 << 10
	w := r.writers.Get().(*batchWriter)
	w.records, w.label = w.records[:0], r.sets
	for !r.ended && len(w.records) < pageBytes {
		if r.ended = !r.merger.Next(); !r.ended {
			if w.records = r.merger.Append(w.records); startsSet(r.merger.Record) {
				r.sets++
			}
		}
	}
	if len(w.records) == 0 {
		return nil, cmp.Or(r.merger.Close(), io.EOF)
	}
	return func(b *sdk.Batch) error {
		defer r.writers.Put(w)
		return w.fill(b, r.write)
	}, ctx.Err()
}

// A batchWriter makes rows of some records. Their cells point into one copy of the records, and
// texts that repeat are written once.
type batchWriter struct {
	*Engine
	kinds   []string
	records []byte
	label   int64

	batch *sdk.Batch
	// These have no length until their texts are in the batch.
	kindSpans, sourceSpans []sdk.Span
	sideSpans              [2]sdk.Span
	dates                  [128]datedSpan
	base                   uint32 // of the records in the batch
}

type datedSpan struct {
	day  int32
	span sdk.Span
}

func (w *batchWriter) fill(b *sdk.Batch, write func(*batchWriter, spill.Record)) error {
	w.batch, w.base, b.Data = b, uint32(len(b.Data)), append(b.Data, w.records...)
	w.kindSpans = append(w.kindSpans[:0], make([]sdk.Span, len(w.kinds))...)
	w.sourceSpans = append(w.sourceSpans[:0], make([]sdk.Span, len(w.prior.Sources))...)
	w.sideSpans, w.dates = [2]sdk.Span{}, [128]datedSpan{}
	for rest := w.records; len(rest) > 0; {
		record, after, err := spill.CutRecord(rest)
		if err != nil {
			return err
		}
		write(w, record)
		rest = after
	}
	return nil
}

// stored locates a part of the records in the batch.
func (w *batchWriter) stored(part []byte) sdk.Span {
	return sdk.Span{Off: w.base + uint32(cap(w.records)-cap(part)), Len: uint32(len(part))}
}

// added locates what was appended to the batch's data to make data.
func (w *batchWriter) added(data []byte) sdk.Span {
	span := sdk.Span{Off: uint32(len(w.batch.Data)), Len: uint32(len(data) - len(w.batch.Data))}
	w.batch.Data = data
	return span
}

func (w *batchWriter) number(n int64) sdk.Span {
	return w.added(strconv.AppendInt(w.batch.Data, n, 10))
}

func (w *batchWriter) once(span *sdk.Span, text string) sdk.Span {
	if span.Len == 0 {
		*span = w.added(append(w.batch.Data, text...))
	}
	return *span
}

func (w *batchWriter) date(day int32) sdk.Span {
	if day == pass.NoDay {
		return sdk.Span{}
	}
	known := &w.dates[uint32(day)%uint32(len(w.dates))]
	if known.day != day || known.span.Len == 0 {
		*known = datedSpan{day, w.added(datetime.FromDays(int64(day)).Append(w.batch.Data))}
	}
	return known.span
}

// writeLine adds the cells from source to amount.
func (w *batchWriter) writeLine(l *line) {
	w.batch.Cells = append(w.batch.Cells, w.once(&w.sourceSpans[l.source], w.prior.Sources[l.source]),
		w.number(int64(l.number)), w.added(l.item.append(w.batch.Data)), w.date(l.day), w.stored(l.amount))
}

func (w *batchWriter) writeSet(r spill.Record, withNotes bool) {
	if startsSet(r) {
		w.label++
	}
	var h heading
	var l line
	b, lines := w.batch, h.cut(r.Data)
	label, kind := w.number(w.label), w.once(&w.kindSpans[h.kind], w.kinds[h.kind])
	for len(lines) > 0 {
		lines = l.cut(lines)
		b.Cells = append(b.Cells, label, kind, w.once(&w.sideSpans[l.item.side()], sideName(l.item.side())))
		w.writeLine(&l)
		if b.Cells = append(b.Cells, w.stored(l.reference), w.stored(l.text), w.stored(h.difference)); withNotes {
			b.Cells = append(b.Cells, w.stored(l.note))
		}
		b.EndRow(0)
	}
}

func (w *batchWriter) writeOpen(r spill.Record, width int) {
	var l line
	var age sdk.Span
	_, cells := pack.Cut(l.cut(r.Data))
	if w.writeLine(&l); l.day != pass.NoDay {
		age = w.number(int64(w.tally.LatestDay - l.day))
	}
	b := w.batch
	b.Cells = slices.Grow(append(b.Cells, age, w.once(&w.kindSpans[l.reason], w.kinds[l.reason])), width)
	for range width {
		cell := cells[:0]
		if len(cells) > 0 {
			cell, cells = pack.Cut(cells)
		}
		b.Cells = append(b.Cells, w.stored(cell))
	}
	b.EndRow(0)
}
