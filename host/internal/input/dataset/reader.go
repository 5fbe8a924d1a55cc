package dataset

import (
	"context"
	"errors"
	"io"
	"slices"
	"sort"

	"github.com/tieout/tieout/sdk"
)

// A reader reads files that differ, or are not plain text, one after the other. It opens a few
// ahead, so that neither a store's delay nor a small file's decompression holds up the scan.
type reader struct {
	*whole
	index nameIndex

	wanted  []int            // the table's columns, ascending; nil for all that a nameless row has
	vectors []sdk.VectorType // of the wanted columns, once they are asked for
	pending []*fileReader    // not yet finished, in order
	started int              // how many of pending are open or opening

	selecting     bool
	rows, leftOut int64 // of the table so far
	finished      int64 // stored bytes
	warnings      notes
	suspicions    []sdk.Suspicion
}

func (d *Dataset) newReader(w *whole) *reader {
	r := &reader{whole: w, index: d.indexNames()}
	for column := range d.Columns {
		r.wanted = append(r.wanted, column)
	}
	for i := range d.Files {
		if f := &d.Files[i]; !f.Empty {
			r.pending = append(r.pending, &fileReader{file: f})
		}
	}
	return r
}

func (r *reader) Columns() (names []string) {
	for _, c := range r.Dataset.Columns {
		names = append(names, c.Name)
	}
	return names
}

func (r *reader) Schema() *sdk.Schema { return r.schema() }

func (r *reader) Project(columns []int) error {
	if r.wanted = append([]int{}, columns...); r.named() {
		r.wanted = r.wanted[:sort.SearchInts(r.wanted, len(r.Dataset.Columns))]
	}
	return nil
}

// Version need tell nothing apart, since a file opens only as it was listed.
func (r *reader) Version() string {
	if r.Settings.SkipFooter > 0 || slices.ContainsFunc(r.Layouts, func(l layout) bool { return !l.Selectable }) {
		return ""
	}
	return "as listed"
}

// Select relies on the counts from an earlier reading of the whole table.
func (r *reader) Select(rows []int64) error {
	first := int64(0)
	for _, f := range r.pending {
		if !f.Counted {
			return errors.New("rows cannot be selected before the table has been read")
		}
		for ; len(rows) > 0 && rows[0] < first+f.Rows; rows = rows[1:] {
			f.selected = append(f.selected, rows[0]-first)
		}
		first += f.Rows
	}
	if len(rows) > 0 {
		return errors.New("a selected row is past the end of the table")
	}
	r.selecting, r.pending = true, slices.DeleteFunc(r.pending, func(f *fileReader) bool { return f.selected == nil })
	return nil
}

func (r *reader) Read(ctx context.Context, b *sdk.Batch) error {
	for len(r.pending) > 0 {
		for ; r.started < min(len(r.pending), r.openAtOnce()); r.started++ {
			r.pending[r.started].start(r)
		}
		f := r.pending[0]
		err := f.read(ctx, b)
		r.rows += int64(b.Len())
		if errors.Is(err, io.EOF) {
			err = f.wrap(r.finish(f))
		} else if err != nil {
			err = r.place(f, err)
		} else {
			r.progress.Store(r.finished + f.progress())
		}
		if err != nil || b.Len() > 0 {
			return err
		}
		b.Reset()
	}
	return io.EOF
}

// place gives a file's error its record in the table, by which errors are ordered. Locate undoes that.
func (r *reader) place(f *fileReader, err error) error {
	located := (*sdk.InputError)(nil)
	if r.selecting || !errors.As(err, &located) || located.Record <= f.layout.HeaderRecords {
		return f.wrap(err)
	}
	located.Record += r.headerRecords() + r.rows - f.rows - f.layout.HeaderRecords
	return err
}

// finish takes what a file has to tell, and closes it.
func (r *reader) finish(f *fileReader) error {
	if warner, ok := f.opened.Reader.(sdk.Warner); ok {
		for _, warning := range warner.Warnings() {
			r.warnings.add(f.Name + ": " + warning)
		}
	}
	if suspecter, ok := f.opened.Reader.(sdk.Suspecter); ok {
		for _, s := range suspecter.Suspicions() {
			if !slices.ContainsFunc(r.suspicions, func(other sdk.Suspicion) bool { return other.Kind == s.Kind }) {
				s.Evidence = "in " + f.Name + ", " + s.Evidence
				r.suspicions = append(r.suspicions, s)
			}
		}
	}
	if !r.selecting && !f.Counted {
		f.Rows, f.Counted = f.rows, true
	}
	if footed, ok := f.reader.(interface{ LeftOut() int64 }); ok {
		r.leftOut += footed.LeftOut()
	}
	r.finished += f.Size
	r.progress.Store(r.finished)
	r.pending[0], r.pending, r.started = nil, r.pending[1:], r.started-1
	return f.close()
}

// LeftOut counts the rows of the footers that were dropped.
func (r *reader) LeftOut() int64 { return r.leftOut }

func (r *reader) Warnings() []string { return r.warnings.all("more warnings are about other files") }

func (r *reader) Suspicions() []sdk.Suspicion { return r.suspicions }

func (r *reader) Close() (err error) {
	r.cancel()
	for _, f := range r.pending[:r.started] {
		err = errors.Join(err, f.wrap(f.close()))
	}
	r.pending, r.started = nil, 0
	return err
}
