// Package table reads the two sides of a run, once, on all workers, and hands the records to
// the engines in numbered chunks.
package table

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tieout/tieout/host/internal/input/location"
	"github.com/tieout/tieout/sdk"
)

// A Spec says how to open one side.
type Spec struct {
	Side     string // as messages name it
	Location string
	Shown    string // the location without secrets
	// Path, if set, is where to read in place of Location, which messages still name.
	Path string
	// Copied says that Path is a copy of a pipe, which has no size to report.
	Copied  bool
	Format  sdk.Format
	Options map[string]string
	Header  bool
	Expect  []string
	// Pad reads a row shorter than the header as if it ended in blanks, with a warning, and makes
	// a longer one an error. Without it, consumers judge Row.Width for themselves.
	Pad bool
	// MaxRecord is the length in bytes past which a record is refused; 0 means 1 GiB.
	MaxRecord int64
	// Reserve, if set, may refuse the memory that a long record needs.
	Reserve func(bytes int64) error
	// Keep, if set, returns a new store in which to retain what could not otherwise be read again.
	Keep func() location.Store
	// TempDir returns a folder for the copy that a File format needs of a stream.
	TempDir func() (string, error)
	// Advise, if set, may return a likely cause and its fix, which Wrap adds to an error.
	Advise func(*Input, error) string
}

// An Input is one side, opened and with its header read.
type Input struct {
	Spec
	// Columns is nil if the source has no names.
	Columns []string

	bytes     location.Bytes // nil unless the format reads a file or stream
	reader    sdk.Reader
	splitter  splitter       // nil if the reader can only go in order
	spool     location.Store // nil unless the input Spools
	consumers []Consumer
	needed    []int // ascending
	span      *Range
	end       Position // of the last scan
	head      []byte   // of a source that is only described
	warnings  []string // from readers elsewhere

	scanning       atomic.Bool
	rows, position atomic.Int64
	shortMu        sync.Mutex
	short          ShortRows
}

// Open opens a source and reads its header. Errors name the side and the file.
func Open(ctx context.Context, spec Spec) (*Input, error) {
	in := &Input{Spec: spec}
	if err := in.open(ctx); err != nil {
		return nil, errors.Join(in.Wrap(err), in.Close())
	}
	return in, nil
}

func (in *Input) open(ctx context.Context) (err error) {
	path := cmp.Or(in.Path, in.Location)
	src := &sdk.Source{Location: path, Header: in.Header, Expect: in.Expect, Options: maps.Clone(in.Options)}
	switch in.Format.Access {
	case sdk.Stream:
		how := location.Options{Text: in.Format.Text}
		if in.Keep != nil {
			how.Keep = in.Keep()
		}
		if in.Format.Text {
			how.Encoding = src.Options["encoding"]
			delete(src.Options, "encoding")
		}
		if in.bytes, err = location.Open(ctx, path, how); err != nil {
			return err
		}
		src.Input = &cursor{in: in}
	case sdk.File:
		if in.bytes, src.Location, err = location.OpenFile(ctx, path, in.TempDir); err != nil {
			return err
		}
	}
	if in.reader, err = in.Format.Open(ctx, src); err != nil {
		in.reader = nil
		return err
	}
	in.Columns = in.reader.Columns()
	if in.Format.Access == sdk.Stream {
		in.splitter, _ = in.reader.(splitter)
	}
	if in.splitter == nil && in.Keep != nil {
		in.spool = in.Keep()
	}
	return nil
}

// Subscribe has every chunk passed to consumer, with the given columns (from 0) in it.
func (in *Input) Subscribe(consumer Consumer, columns ...int) {
	in.consumers = append(in.consumers, consumer)
	in.needed = append(in.needed, columns...)
	slices.Sort(in.needed)
	in.needed = slices.Compact(in.needed)
}

// Slot returns where a subscribed column stands in a chunk's rows. Later subscriptions move it.
func (in *Input) Slot(column int) int {
	slot, _ := slices.BinarySearch(in.needed, column)
	return slot
}

// HeaderLine returns the physical line on which the header ends, or 0 if that is unknown.
func (in *Input) HeaderLine() int64 {
	if in.splitter == nil {
		return 0
	}
	_, lines := in.splitter.FirstRecord()
	return max(lines, 1)
}

// Rows returns the number of data records read so far.
func (in *Input) Rows() int64 { return in.rows.Load() }

// Size returns the stored size of the source, or 0 if it has none.
func (in *Input) Size() int64 {
	if in.bytes == nil {
		return 0
	}
	return in.bytes.StoredSize()
}

// Progress returns how many of Size's bytes have been read. It is safe at any time.
func (in *Input) Progress() int64 {
	if in.bytes == nil {
		return 0
	}
	return in.bytes.Progress(in.position.Load())
}

// Head returns the first bytes of a Stream source, to help explain an error.
func (in *Input) Head() []byte {
	if in.bytes == nil {
		return in.head
	}
	return in.bytes.Head()
}

// Unchanged fails if the source file was modified since it was opened.
func (in *Input) Unchanged() error {
	if in.bytes == nil {
		return nil
	}
	return in.Wrap(in.bytes.Unchanged())
}

// Warnings returns what the user should know about how the source was read.
func (in *Input) Warnings() []string {
	warnings := in.readerWarnings()
	if in.short.Count > 0 {
		warnings = append(warnings, in.short.String())
	}
	for i, text := range warnings {
		warnings[i] = in.Name() + ": " + text
	}
	return warnings
}

func (in *Input) readerWarnings() []string {
	if warner, ok := in.reader.(sdk.Warner); ok && in.warnings == nil {
		return slices.Clone(warner.Warnings())
	}
	return slices.Clone(in.warnings)
}

// Name returns the side and the file, as messages give them.
func (in *Input) Name() string {
	if in.Location == "-" {
		return in.Side + " (standard input)"
	}
	return in.Side + " " + in.Shown
}

// Wrap prefixes an error with the side and the file.
func (in *Input) Wrap(err error) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	if in.Advise != nil {
		if advice := in.Advise(in, err); advice != "" {
			err = fmt.Errorf("%w\n%s", err, advice)
		}
	}
	return fmt.Errorf("%s: %w", in.Name(), err)
}

// Close releases the source.
func (in *Input) Close() error {
	var err error
	// The bytes go first, so that a reader blocked on them returns.
	if in.bytes != nil {
		err = in.bytes.Close()
	}
	if in.reader != nil {
		err = errors.Join(err, in.reader.Close())
	}
	return in.Wrap(err)
}

// cursor reads the source in order, for a format's Open and Read.
type cursor struct {
	in     *Input
	offset int64
}

// MaxRecord tells a format how much it may hold in search of its header.
func (c *cursor) MaxRecord() int64 { return c.in.recordLimit() }

func (c *cursor) Read(p []byte) (int, error) {
	n, err := c.in.bytes.ReadAt(p, c.offset)
	c.offset += int64(n)
	if c.in.scanning.Load() {
		c.in.position.Store(c.offset)
		c.in.bytes.Release(c.offset)
	}
	if n > 0 && errors.Is(err, io.EOF) {
		err = nil
	}
	return n, err
}
