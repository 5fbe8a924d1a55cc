package sdktest

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tieout/tieout/sdk"
)

// A method is one way of reading a source. A reader that lacks the means is read plainly.
type method struct {
	columns []int // nil for all
	paged   bool
	wrap    func(io.Reader) io.Reader
}

// A reading plays the host's part for one Reader.
type reading struct {
	method
	reader    sdk.Reader
	projected bool
	batches   [3]sdk.Batch
	stepsLeft int

	names  []string
	rows   [][]string
	widths []int
	line   int64
	err    error // the reader's own
	fault  error // a breach of contract
}

func (t *trial) open(ctx context.Context, how method) *reading {
	const emptyBatches = 10_000
	r := &reading{method: how, stepsLeft: len(t.Want) + emptyBatches}
	src := t.Source
	src.Options, src.Input = maps.Clone(src.Options), nil
	if t.format.Access == sdk.Stream {
		if src.Input = bytes.NewReader(t.Input); how.wrap != nil {
			src.Input = how.wrap(src.Input)
		}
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
		r.fault = checkBounds(b)
	}
	for i := 0; i < len(b.Rows) && r.fault == nil; i++ {
		record := b.Record(i)
		row := make([]string, record.Len())
		for j := range row {
			row[j] = string(record.Field(j))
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
