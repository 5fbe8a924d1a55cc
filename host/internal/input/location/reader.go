package location

import (
	"context"
	"errors"
	"io"
	"maps"
	"math"
	"os"
	"sync/atomic"

	"github.com/tieout/tieout/sdk"
)

// Opened is a source with its header read.
type Opened struct {
	Reader sdk.Reader
	// Bytes is nil for a Locator format.
	Bytes Bytes

	cursor cursor
	copied string // the temporary file that a File format reads
}

// OpenReader opens src.Location in a format, which it gives a stream, a file or a locator as the
// format asks. If the format fails, the result is still set, so that its Head can explain the
// error, and must be closed.
func OpenReader(ctx context.Context, format sdk.Format, src *sdk.Source, how Options) (*Opened, error) {
	o, src, err := OpenSource(ctx, format, src, how)
	if err != nil {
		return nil, err
	}
	reader, err := format.Open(ctx, src)
	if err != nil {
		return o, err
	}
	o.Reader = reader
	return o, nil
}

// OpenSource is OpenReader up to the call of the format. It returns the source to give to that,
// and an Opened with no Reader.
func OpenSource(ctx context.Context, format sdk.Format, given *sdk.Source, how Options) (o *Opened, _ *sdk.Source, err error) {
	o, src := &Opened{}, *given
	switch src.Options = maps.Clone(src.Options); {
	case format.Access == sdk.Locator:
	case format.Access == sdk.Stream:
		if how.text = format.Text; how.text {
			how.encoding = src.Options["encoding"]
			delete(src.Options, "encoding")
		}
		o.Bytes, err = Open(ctx, src.Location, how)
		o.cursor.bytes, o.cursor.maxRecord, src.Input = o.Bytes, how.MaxRecord, &o.cursor
	case format.Ranges && how.Store != nil && !how.Digest && !isCompressed(src.Location):
		var ranges *object
		if ranges, err = openObject(ctx, src.Location, how); err == nil {
			o.Bytes, src.Content = ranges, io.NewSectionReader(ranges, 0, ranges.Size)
		}
	default:
		if o.Bytes, src.Location, err = openAsFile(ctx, src.Location, how); src.Location != given.Location {
			o.copied = src.Location
		}
	}
	if err != nil {
		return nil, nil, errors.Join(err, o.Close())
	}
	return o, &src, nil
}

// Stream says that the Reader will now read on in order, so that a stream need not keep what lies
// behind it.
func (o *Opened) Stream() { o.cursor.streaming.Store(true) }

// Offset returns how far into Bytes the Reader has read. It is safe at any time.
func (o *Opened) Offset() int64 { return o.cursor.offset.Load() }

// Close releases the source.
func (o *Opened) Close() (err error) {
	// The bytes go first, so that a reader blocked on them returns.
	if o.Bytes != nil {
		err = o.Bytes.Close()
	}
	if o.Reader != nil {
		err = errors.Join(err, o.Reader.Close())
	}
	if o.copied != "" {
		_ = os.Remove(o.copied) // at the latest, it goes with its folder
	}
	return err
}

// A cursor reads Bytes in order, for a format's Open and Read.
type cursor struct {
	bytes     Bytes
	maxRecord int64
	offset    atomic.Int64
	streaming atomic.Bool
}

// MaxRecord tells a format how much it may hold in search of its header.
func (c *cursor) MaxRecord() int64 {
	if c.maxRecord <= 0 {
		return math.MaxInt64
	}
	return c.maxRecord
}

func (c *cursor) Read(p []byte) (int, error) {
	n, err := c.bytes.ReadAt(p, c.offset.Load())
	if offset := c.offset.Add(int64(n)); c.streaming.Load() {
		c.bytes.Release(offset)
	}
	if n > 0 && errors.Is(err, io.EOF) {
		err = nil
	}
	return n, err
}
