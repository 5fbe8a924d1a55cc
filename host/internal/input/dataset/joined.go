package dataset

import (
	"context"
	"errors"
	"io"
	"slices"
	"sort"

	"github.com/tieout/tieout/host/internal/input/location"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/sdk"
)

// Plain text files that were written alike are joined end to end under the first one's header.
// They are then scanned, read again and cut into ranges just as one file is.

// A splitter is a reader of text that can be decoded from any record on.
type splitter interface {
	FirstRecord() (offset, lines int64)
	NewDecoder(columns []int) table.Decoder
	Dialect() string
}

// A joined is the text of the files, end to end.
type joined struct {
	*whole
	first    location.Bytes
	splitter splitter
	segments []segment
	open     descriptors
}

// A segment is one file's share of the joined text.
type segment struct {
	file       *file
	start, end int64
	stored     int64 // where start lies in the file
}

func (d *Dataset) join(ctx context.Context, w *whole) (*location.Opened, error) {
	j := &joined{whole: w}
	at := int64(0)
	for i := range d.Files {
		f := &d.Files[i]
		s := segment{file: f, start: at, stored: f.Text.Rows}
		if at == 0 {
			s.stored = f.Text.Header
		}
		if s.end = at + f.Size - s.stored; f.Text.Unended {
			s.end++
		}
		if s.end > s.start {
			j.segments, at = append(j.segments, s), s.end
		}
	}
	first, err := d.open(ctx, j.segments[0].file, true)
	if err != nil {
		return nil, errors.Join(j.segments[0].file.wrap(err), w.Close())
	}
	j.first, j.splitter, d.joined = first.Bytes, first.Reader.(splitter), j
	return &location.Opened{Reader: first.Reader, Bytes: j}, nil
}

// after returns the segments that end past an offset.
func (j *joined) after(offset int64) []segment {
	return j.segments[sort.Search(len(j.segments), func(i int) bool { return j.segments[i].end > offset }):]
}

func (j *joined) ReadAt(p []byte, offset int64) (n int, err error) {
	for _, s := range j.after(offset) {
		at := offset + int64(n)
		part := p[n:min(int64(len(p)), s.end-offset)]
		stored := part
		if s.file.Text.Unended && at+int64(len(part)) == s.end {
			stored, part[len(part)-1] = part[:len(part)-1], '\n'
		}
		if err := j.readStored(s.file, stored, s.stored+at-s.start); err != nil {
			return n, s.file.wrap(err)
		}
		if n += len(part); n == len(p) {
			return n, nil
		}
	}
	return n, io.EOF
}

func (j *joined) readStored(f *file, p []byte, offset int64) error {
	stored, release, err := j.open.acquire(f, func() (location.Bytes, error) { return location.Open(j.ctx, j.Base+f.Name, j.optionsFor(f)) })
	if err != nil {
		return err
	}
	defer release()
	n, err := stored.ReadAt(p, offset)
	switch {
	case n == len(p):
		return nil
	case errors.Is(err, io.EOF):
		return location.ErrChanged
	}
	return err
}

// CheckBlock returns how many of a decoded block's rows lie within their files, and what is wrong
// with the next. A quote left open would otherwise swallow the start of the next file.
func (d *Dataset) CheckBlock(offset int64, data []byte, starts []uint32) (rows int, err error) {
	if rows = len(starts) - 1; rows <= 0 {
		return 0, nil
	}
	for _, s := range d.joined.after(offset + int64(starts[0])) {
		if s.end >= offset+int64(starts[rows]) {
			break
		}
		end := uint32(s.end - offset)
		if next, found := slices.BinarySearch(starts, end); !found {
			if err := d.joined.checkEnded(data[starts[next-1]:end]); err != nil {
				return next - 1, err
			}
		}
	}
	return rows, nil
}

// checkEnded fails unless the last record of a file ends within it. Blank lines may follow.
func (j *joined) checkEnded(tail []byte) error {
	decode := func(final bool) (rows int, err error) {
		b := sdk.Batch{Data: slices.Grow(slices.Clone(tail), table.Padding)}
		_, _, err = j.splitter.NewDecoder(nil)(&b, len(tail), final)
		return len(b.Rows), err
	}
	if rows, _ := decode(false); rows > 0 {
		return nil
	}
	_, err := decode(true)
	if located := (*sdk.InputError)(nil); errors.As(err, &located) {
		return located.Err
	}
	return errors.New("the file ends in the middle of a record")
}

func (j *joined) Close() error {
	return errors.Join(j.whole.Close(), j.first.Close(), j.open.closeAll())
}

func (j *joined) Head() []byte { return j.first.Head() }
func (*joined) Seekable() bool { return true }

func (j *joined) Progress(offset int64) int64 {
	return int64(float64(offset) / float64(j.segments[len(j.segments)-1].end) * float64(j.StoredSize()))
}
