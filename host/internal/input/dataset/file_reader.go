package dataset

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/tieout/tieout/host/internal/input/location"
	"github.com/tieout/tieout/sdk"
)

// smallFileBytes is the size up to which a file's first batch is read ahead. A larger one would
// have its plugin hold much for a long time.
const smallFileBytes = 1 << 20

// A fileReader yields one file's rows in the table's columns.
type fileReader struct {
	*file
	selected []int64 // nil for every row

	layout *layout
	mapping
	ready  chan struct{} // closed once the rest is set
	opened *location.Opened
	reader sdk.Reader
	batch  sdk.Batch // in the file's own columns
	filled bool      // batch and err are yet to be returned
	err    error
	rows   int64 // returned so far
}

// start opens the file in the background.
func (f *fileReader) start(r *reader) {
	f.layout, f.ready = &r.Layouts[f.Layout], make(chan struct{})
	go func() {
		defer close(f.ready)
		f.err = f.open(r)
		if f.filled = f.err != nil; !f.filled && f.Size <= smallFileBytes {
			f.fill(r.ctx)
		}
	}()
}

func (f *fileReader) open(r *reader) (err error) {
	if f.opened, err = r.open(r.ctx, f.file, false); err != nil {
		return err
	}
	f.reader = r.rowsOf(f.opened)
	projector, projects := f.reader.(sdk.Projector)
	if f.mapping = r.mappingOf(f.file, projects); projects && f.projection != nil {
		if err := projector.Project(f.projection); err != nil {
			return err
		}
	}
	if selector, ok := f.reader.(sdk.Selector); ok && f.selected != nil {
		if err := selector.Select(f.selected); err != nil {
			return err
		}
	}
	if vectorizer, ok := f.reader.(sdk.Vectorizer); ok && r.vectors != nil && (!projects || len(f.projection) > 0) {
		vectorizer.Vectorize()
	}
	return nil
}

// read is as sdk.Reader's Read. A position in its error counts within the file.
func (f *fileReader) read(ctx context.Context, b *sdk.Batch) error {
	if <-f.ready; !f.filled {
		f.fill(ctx)
	}
	f.filled = f.batch.Len() > 0 && !f.move(b, &f.batch)
	switch f.rows += int64(b.Len()); {
	case f.filled:
		return nil
	case errors.Is(f.err, io.EOF) && f.selected == nil && f.Counted && f.rows != f.Rows:
		return location.ErrChanged
	}
	return f.err
}

func (f *fileReader) fill(ctx context.Context) {
	f.batch.Reset()
	f.err = f.reader.Read(ctx, &f.batch)
	if tooWide := f.checkWidths(); tooWide != nil {
		f.err = tooWide
	}
	f.filled = true
}

// checkWidths ends the batch before a row that is longer than its own file's header.
func (f *fileReader) checkWidths() error {
	want := len(f.layout.Names)
	for i, row := range f.batch.Rows {
		if int(row.Width) > want && want > 0 {
			err := &sdk.InputError{
				Record: f.layout.HeaderRecords + f.rows + int64(i) + 1, RecordLine: lineOf(&f.batch, i), Field: want + 1,
				Err: fmt.Errorf("the row has %d fields but the header has %d", row.Width, want),
			}
			f.batch.Rows = f.batch.Rows[:i]
			return err
		}
	}
	return nil
}

// progress returns how many of the stored bytes have been read, as far as that is known.
func (f *fileReader) progress() int64 {
	if f.opened.Bytes == nil {
		return 0
	}
	return f.opened.Bytes.Progress(f.opened.Offset())
}

func (f *fileReader) close() error {
	if <-f.ready; f.opened == nil {
		return nil
	}
	return f.opened.Close()
}
