package dataset

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/tieout/tieout/host/internal/input/location"
	"github.com/tieout/tieout/sdk"
)

// A textExtent says where a file's text lies in it.
type textExtent struct {
	Joinable bool
	// Header and Rows are where those start in the stored bytes.
	Header, Rows int64
	// Unended says that the last line needs a line feed.
	Unended bool
}

// measureText finds a file joinable if it is read as it is stored, and a line feed ends its lines.
func measureText(text location.Bytes, first int64) textExtent {
	if !text.Seekable() {
		return textExtent{}
	}
	extent := textExtent{Header: text.Progress(0), Rows: text.Progress(first)}
	byteBefore := func(offset int64) byte {
		var one [1]byte
		_, _ = text.ReadAt(one[:], offset-1) // a zero joins nothing
		return one[0]
	}
	head, last := text.Head(), byteBefore(text.StoredSize()-extent.Header)
	extent.Unended = last != '\n'
	extent.Joinable = endsPlainly(last) && (first == 0 || byteBefore(first) == '\n') &&
		bytes.Count(head, []byte("\r")) <= bytes.Count(head, []byte("\n")) && bytes.IndexByte(head, '\n') >= 0
	return extent
}

func (d *Dataset) joinable() bool {
	s := &d.Settings
	return len(d.Layouts) == 1 && d.Layouts[0].Dialect != "" && len(d.Columns) > 0 && len(d.Columns) == len(d.Layouts[0].Names) &&
		s.SkipFooter == 0 && len(s.Names) == 0 && !slices.ContainsFunc(d.Files, func(f file) bool { return !f.Empty && !f.Text.Joinable })
}

// shareHeader gives all the files the first one's layout if they can be joined and their headers
// are the same bytes. Having the format study each would take longer than to scan a small one.
func (d *Dataset) shareHeader(ctx context.Context) bool {
	at := slices.IndexFunc(d.Files, func(f file) bool { return !f.Empty })
	if s := &d.Settings; at < 0 || d.Format.Access != sdk.Stream || d.how.Store != nil || s.SkipFooter > 0 || s.Names != nil ||
		slices.ContainsFunc(d.Files, func(f file) bool { return len(f.Partition) > 0 }) {
		return false
	}
	first := &d.Files[at]
	l, err := d.readHeader(ctx, first)
	if err != nil || l.Dialect == "" || l.HeaderRecords == 0 || !first.Text.Joinable {
		return false
	}
	header, _, err := d.readEnds(ctx, first, first.Text.Rows)
	if err != nil {
		return false
	}
	group, failed := errgroup.WithContext(ctx)
	for part := range slices.Chunk(d.Files[at+1:], len(d.Files)/d.openAtOnce()+1) {
		group.Go(func() error { return d.takeHeader(failed, part, header, first.Text) })
	}
	if group.Wait() != nil {
		return false // an error comes again when the headers are read one by one
	}
	d.Layouts = []layout{*l}
	return true
}

func (d *Dataset) takeHeader(ctx context.Context, files []file, header []byte, extent textExtent) error {
	for i := range files {
		if f := &files[i]; !f.Empty {
			own, last, err := d.readEnds(ctx, f, extent.Rows)
			if err != nil || !bytes.Equal(own, header) || !endsPlainly(last) {
				return errors.New("the files are not alike")
			}
			f.Text, f.Text.Unended = extent, last != '\n'
		}
	}
	return nil
}

// readEnds returns a file's first n bytes and its last.
func (d *Dataset) readEnds(ctx context.Context, f *file, n int64) (start []byte, last byte, err error) {
	stored, err := location.Open(ctx, d.Base+f.Name, d.optionsFor(f))
	if err != nil {
		return nil, 0, err
	}
	if ends := make([]byte, n+1); stored.Seekable() {
		_, startErr := stored.ReadAt(ends[:n], 0)
		_, err = stored.ReadAt(ends[n:], f.Size-1)
		start, last, err = ends[:n], ends[n], errors.Join(startErr, err)
	}
	return start, last, errors.Join(err, stored.Close(), ctx.Err())
}

// endsPlainly rules out a last byte, such as an end-of-file mark, that means something only at the very end.
func endsPlainly(last byte) bool { return last == '\n' || last >= ' ' }
