// Package table turns a source into a table: a schema, one binder of names, and numbered chunks of
// rows, which all workers read at once and hand to the engines.
package table

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tieout/tieout/host/internal/hint"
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
	Copied bool
	// Store holds the location, or is nil for a path or "-".
	Store   *sdk.Store
	Format  sdk.Format
	Options map[string]string
	// Open, if set, takes the place of opening one file in the Format.
	Open func(context.Context, Spec) (*location.Opened, error)
	// Files is set for a table that is made of several files. Open then applies Names and SkipFooter.
	Files Files

	Header bool
	Expect []string
	// Names, if set, name the columns. Numbered names them 1, 2 and so on instead.
	Names    []string
	Numbered bool
	// Pad reads a row shorter than the header as if it ended in blanks, with a warning, and makes
	// a longer one an error. Without it, consumers check Row.Width for themselves.
	Pad bool
	// SkipFooter drops so many rows that are not blank from the end.
	SkipFooter int
	// Shape, if set, binds steps to the source's own columns.
	Shape func(context.Context, *Input) (Steps, error)

	// Inspect looks for signs that the rows are no plain table, such as a totals row.
	Inspect bool
	// Digest asks for the source's SHA256.
	Digest bool
	// MaxRecord is the length in bytes past which a record is refused; 0 means 1 GiB.
	MaxRecord int64
	// Reserve, if set, may refuse the memory that a long record needs.
	Reserve func(bytes int64) error
	// Keep, if set, returns a new spool in which to retain what could not otherwise be read again.
	Keep func() location.Spool
	// TempDir returns a folder for the copy that a File format needs of a stream.
	TempDir func() (string, error)
	// Advise, if set, may return a likely cause and its fix, which Wrap adds to an error.
	Advise func(*Input, error) string
}

// Files places the rows of a table that is made of several files.
type Files interface {
	Count() int
	Warnings() []string
	// Boundary returns where the first file at or after an offset starts, counting stored bytes.
	Boundary(offset int64) int64
	// Locate turns a position in the whole table into a file and the position in that file. It may
	// read again, so it is only for messages.
	Locate(at sdk.InputError) (file string, own sdk.InputError)
	// CheckBlock returns how many of a decoded block's rows are good, and an error for the next if
	// that runs past the end of its file.
	CheckBlock(offset int64, data []byte, starts []uint32) (rows int, err error)
}

// An Input is one side, opened and with its header read.
type Input struct {
	Spec
	// Columns has the source's names and then those that were derived. It is nil if there are none.
	Columns []string
	schema  schema

	opened   *location.Opened
	source   *sdk.Source    // as the format was given it; nil if Spec.Open opened it
	bytes    location.Bytes // nil unless the format reads a file or stream
	reader   sdk.Reader     // the format's own, or that behind a buffer
	splitter splitter       // nil if the rows can only be read in order
	steps    Steps          // nil if there are none
	spool    location.Spool // nil unless the input Spools
	head     []byte         // of a source that is only described

	consumers     []Consumer
	needed        []int // ascending
	text, vectors bool  // the forms in which consumers take chunks
	span          *Range
	selected      []int64  // the only rows to read, if set
	end           Position // of the last scan
	spooled       int64

	rows, filtered, position atomic.Int64

	mu             sync.Mutex // guards the rest
	short          ShortRows
	suspicions     []sdk.Suspicion
	repeatedHeader *rowPlace // the first
	warnings       []string  // from readers elsewhere
}

// Subscribe has every chunk passed to consumer, with the given columns (from 0) in it as text.
func (in *Input) Subscribe(consumer Consumer, columns ...int) {
	in.text = true
	in.subscribe(consumer, columns)
}

func (in *Input) subscribe(consumer Consumer, columns []int) {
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

// Rows returns the number of data records read so far, those left out included.
func (in *Input) Rows() int64 { return in.rows.Load() + in.footerRows() }

// LeftOut returns how many of Rows a filter or the footer dropped.
func (in *Input) LeftOut() int64 { return in.filtered.Load() + in.footerRows() }

func (in *Input) footerRows() int64 {
	if r, ok := in.reader.(interface{ LeftOut() int64 }); ok {
		return r.LeftOut()
	}
	return 0
}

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
	return in.bytes.Progress(max(in.position.Load(), in.opened.Offset()))
}

// Head returns the first bytes of a Stream source, to help explain an error.
func (in *Input) Head() []byte {
	if in.bytes == nil {
		return in.head
	}
	return in.bytes.Head()
}

// SHA256 returns the digest of the stored bytes once they have been scanned. It is empty if the
// Spec did not ask for it, or the source is no file.
func (in *Input) SHA256(ctx context.Context) (string, error) {
	if in.bytes == nil {
		return "", nil
	}
	digest, err := in.bytes.SHA256(ctx)
	return digest, in.Wrap(err)
}

// Unchanged fails if the source file was modified since it was opened, unless its format reads a
// snapshot of it.
func (in *Input) Unchanged() error {
	if in.bytes == nil || in.Format.Snapshot {
		return nil
	}
	return in.Wrap(in.bytes.Unchanged())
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
	name, shown := in.Name(), err
	if at, ok := errors.AsType[*sdk.InputError](err); ok && at.Record > 0 {
		if in.Files != nil {
			file, own := in.Files.Locate(*at)
			name, shown = in.Side+" "+file, relocated{&own, err}
		}
		if s, record, found := in.suspectRepeatedHeader(); found && record == at.Record {
			shown = hint.Advise(shown, hint.Say("; this row repeats the header, and can be left out: ", s.Fix...))
		}
	}
	if in.Advise != nil {
		if advice := in.Advise(in, err); advice != "" {
			shown = fmt.Errorf("%w\n%s", shown, advice)
		}
	}
	return fmt.Errorf("%s: %w", name, shown)
}

// relocated gives a place in one file, and unwraps to that in the whole table, by which errors are ordered.
type relocated struct {
	inFile  *sdk.InputError
	inTable error
}

func (e relocated) Error() string { return e.inFile.Error() }
func (e relocated) Unwrap() error { return e.inTable }

// Close releases the source.
func (in *Input) Close() error {
	if in.opened == nil {
		return nil
	}
	return in.Wrap(in.opened.Close())
}
