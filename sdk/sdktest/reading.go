package sdktest

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tieout/tieout/sdk"
)

// A method is one way of reading a source. A reader that lacks the means is read plainly.
type method struct {
	columns        []int   // nil for all
	rows           []int64 // nil for all
	paged, vectors bool
	wrap           func(io.Reader) io.Reader
	content        *io.SectionReader // in place of the file
}

// A reading plays the host's part for one Reader.
type reading struct {
	method
	reader              sdk.Reader
	projected, selected bool
	types               []sdk.VectorType // nil unless vectors were asked for
	null                string
	batches             [3]sdk.Batch
	stepsLeft           int

	names  []string
	schema *sdk.Schema
	rows   [][]string
	widths []int
	line   int64
	err    error // the reader's own
	fault  error // a breach of contract
}

func (t *trial) open(ctx context.Context, how method) *reading {
	const emptyBatches = 10_000
	r := &reading{method: how, null: t.Null, stepsLeft: len(t.Want) + emptyBatches}
	src := t.Source
	src.Options, src.Input = maps.Clone(src.Options), nil
	if t.format.Access == sdk.Stream {
		if src.Input = bytes.NewReader(t.Input); how.wrap != nil {
			src.Input = how.wrap(src.Input)
		}
	}
	if how.content != nil {
		src.Location, src.Content = "store://"+filepath.Base(src.Location), how.content
	}
	reader, err := t.format.Open(ctx, &src)
	if err != nil {
		r.err = fmt.Errorf("opening: %w", err)
		return r
	}
	r.reader, r.names = reader, slices.Clone(reader.Columns())
	if projector, ok := reader.(sdk.Projector); ok && how.columns != nil {
		r.projected, r.err = true, projector.Project(slices.Clone(how.columns))
	}
	if describer, ok := reader.(sdk.Describer); ok {
		r.schema = describer.Schema()
	}
	if vectorizer, ok := reader.(sdk.Vectorizer); ok && how.vectors && len(vectorizer.VectorTypes()) > 0 {
		for i, vectorType := range vectorizer.VectorTypes() {
			if !r.projected || slices.Contains(how.columns, i) {
				r.types = append(r.types, vectorType)
			}
		}
		vectorizer.Vectorize()
	}
	if selector, ok := reader.(sdk.Selector); ok && how.rows != nil && selector.Version() != "" {
		r.selected, r.err = true, cmp.Or(r.err, selector.Select(slices.Clone(how.rows)))
	}
	return r
}

func (r *reading) done() bool { return r.err != nil || r.fault != nil }

func (r *reading) finish(ctx context.Context) *reading {
	for !r.done() {
		r.step(ctx)
	}
	return r.close()
}

func (r *reading) close() *reading {
	if r.reader == nil {
		return r
	}
	// After a failure, Close may well repeat it.
	if err := r.reader.Close(); err != nil && (r.err == nil || r.err == io.EOF) {
		r.fault = cmp.Or(r.fault, fmt.Errorf("closing: %w", err))
	}
	return r
}

func (r *reading) step(ctx context.Context) {
	pager, isPager := r.reader.(sdk.Pager)
	switch r.stepsLeft--; {
	case r.done():
	case r.stepsLeft < 0:
		r.fault = errors.New("the reader does not end")
	case isPager && r.paged:
		r.readPages(ctx, pager)
	default:
		r.take(&r.batches[0], r.reader.Read(ctx, &r.batches[0]))
	}
}

// readPages claims several pages before it fills any, and then fills them at once, last first.
func (r *reading) readPages(ctx context.Context, pager sdk.Pager) {
	var fills []func(*sdk.Batch) error
	var end error
	for len(fills) < len(r.batches) && end == nil {
		var fill func(*sdk.Batch) error
		if fill, end = pager.NextPage(ctx); end == nil {
			fills = append(fills, fill)
		}
	}
	errs := make([]error, len(fills))
	var group sync.WaitGroup
	for i, fill := range slices.Backward(fills) {
		group.Go(func() { errs[i] = recovering(func() error { return fill(&r.batches[i]) }) })
	}
	group.Wait()
	for i, err := range errs {
		if err == io.EOF {
			err = nil // only NextPage ends a source
		}
		if !r.done() {
			r.take(&r.batches[i], err)
		}
	}
	if !r.done() {
		r.take(&sdk.Batch{}, end)
	}
}

// take copies a batch's rows, and then overwrites its memory as the host's next use of it would.
func (r *reading) take(b *sdk.Batch, err error) {
	switch r.err = err; {
	case errors.Is(err, errPanic):
		r.fault = err
	case err != io.EOF && errors.Is(err, io.EOF):
		r.fault = fmt.Errorf("the error %q wraps io.EOF, so it could pass for the end of the data", err)
	default:
		r.fault = cmp.Or(r.formatVectors(b), checkBounds(b), r.checkRows(b))
	}
	cell := 0
	for i := 0; i < len(b.Rows) && r.fault == nil; i++ {
		record := b.Record(i)
		row := make([]string, record.Len())
		for j := range row {
			if row[j] = string(record.Field(j)); b.IsNull(cell) && row[j] == "" {
				row[j] = r.null
			}
			cell++
		}
		r.rows, r.widths = append(r.rows, row), append(r.widths, int(b.Rows[i].Width))
		line := b.Line + int64(b.Rows[i].Line)
		if b.Line != 0 && line < r.line {
			r.fault = fmt.Errorf("row %d is on line %d, before the row above it", len(r.rows), line)
		}
		r.line = line
	}
	data := b.Data[:cap(b.Data)]
	for i := range data {
		data[i] = '#'
	}
	clear(b.Cells[:cap(b.Cells)])
	b.Reset()
}

// formatVectors turns a batch into text, if vectors were asked for.
func (r *reading) formatVectors(b *sdk.Batch) error {
	switch {
	case r.types == nil && len(b.Vectors) > 0, r.types != nil && len(b.Rows) > 0:
		return errors.New("a batch is not in the form, text or vectors, that was asked for")
	case len(b.Vectors) == 0:
		return nil
	case !slices.EqualFunc(b.Vectors, r.types, func(v sdk.Vector, t sdk.VectorType) bool { return v.Type == t && v.Len() == b.Len() }):
		return errors.New("a batch's vectors differ in length, or are not of the declared types")
	}
	b.FormatVectors(len(r.names))
	return nil
}

// checkRows lets a reader that fails leave its last row unfinished.
func (r *reading) checkRows(b *sdk.Batch) error {
	end := 0
	for i, row := range b.Rows {
		if end = int(row.End); r.names != nil && int(row.Width) > len(r.names) {
			return fmt.Errorf("row %d has %d fields but the header has %d", len(r.rows)+i+1, row.Width, len(r.names))
		}
	}
	if end < len(b.Cells) && (r.err == nil || r.err == io.EOF) {
		return errors.New("cells were left outside any row")
	}
	return nil
}

func checkBounds(b *sdk.Batch) error {
	start := uint32(0)
	for _, row := range b.Rows {
		if row.End < start || int(row.End) > len(b.Cells) {
			return errors.New("a row lies outside the batch's cells")
		}
		for _, cell := range b.Cells[start:row.End] {
			if int(cell.Off)+int(cell.Len) > len(b.Data) {
				return errors.New("a cell lies outside the batch's data")
			}
		}
		start = row.End
	}
	return nil
}

var errInjected = errors.New("a failure injected by sdktest")

// A failure is input that cannot be read.
type failure struct{ reached atomic.Bool }

func (f *failure) Read([]byte) (int, error) {
	f.reached.Store(true)
	return 0, errInjected
}

// failingRanges counts its reads, and fails the one numbered failAt, from 1.
type failingRanges struct {
	failure
	content io.ReaderAt
	reads   atomic.Int64
	failAt  int64
}

func (f *failingRanges) ReadAt(p []byte, offset int64) (int, error) {
	if f.reads.Add(1) == f.failAt {
		return f.Read(p)
	}
	return f.content.ReadAt(p, offset)
}
