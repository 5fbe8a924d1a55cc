package sdk

import (
	"context"
	"io"
)

// A Format turns a source into records.
type Format struct {
	Name, Help string
	// Extensions (".parquet") and Schemes ("postgres") select the format when the user names
	// none. Both are in lower case.
	Extensions, Schemes []string
	Access              Access
	// Text asks the host to deliver a Stream as UTF-8 with no byte order mark. The format then
	// also takes the option "encoding", which the host consumes.
	Text    bool
	Options []Option
	Open    func(context.Context, *Source) (Reader, error)
	// OpenCatalog, if set, opens a source as a collection of tables. Its Access is not Stream.
	OpenCatalog func(context.Context, *Source) (Catalog, error)
	// Ranges says that a File format reads Source.Content when that is set, so that an object in a
	// Store need not be copied first.
	Ranges bool
	// Snapshot says that a File format reads one consistent state of a file that others may write to,
	// so that the host need not take a change for an error.
	Snapshot bool
	_        struct{}
}

// Access says how a Format reaches its data.
type Access int

const (
	// Stream formats read Source.Input, already decompressed.
	Stream Access = iota
	// File formats open Source.Location, which the host makes a regular file if it is not one.
	File
	// Locator formats get Source.Location as the user typed it, such as a database URL.
	Locator
)

// A Source is what a Format opens.
type Source struct {
	Location string
	Input    io.Reader // nil unless the format's Access is Stream
	// Header says that the source has column names. A format whose sources always do ignores it.
	Header bool
	// Expect lists names that the header is known to hold, to help find it below a title.
	Expect []string
	// Options holds the declared options that were given or have a default.
	Options map[string]string
	// Content is set, for a format with Ranges, when Location is no local file.
	Content *io.SectionReader
	_       struct{}
}

// A Reader yields the records of one source or result table. One goroutine calls it at a time.
type Reader interface {
	// Columns returns the column names, or nil if there are none.
	Columns() []string
	// Read adds the next records to an empty batch, in source order. It returns io.EOF at the
	// end. Rows in the batch count even when it returns an error.
	Read(context.Context, *Batch) error
	Close() error
}

// A Projector is a Reader that can skip unwanted columns. For any other, the host drops them.
type Projector interface {
	// Project is called at most once, before the first Read, with ascending positions from 0.
	// Each row then holds only those of its fields, and its Width still counts them all.
	Project(columns []int) error
}

// A Pager is a Reader whose batches can be filled on several goroutines.
// A caller uses either Read or NextPage throughout.
type Pager interface {
	// NextPage claims the next records, or returns io.EOF. The caller runs fill once, on an
	// empty batch and on any goroutine, alongside later calls to NextPage and before Close.
	NextPage(context.Context) (fill func(*Batch) error, err error)
}

// A Selector is a Reader that can skip rows. In place of keeping a copy of the rows that it may
// need later, the host opens the source again and selects them.
type Selector interface {
	// Version changes whenever the source's content does. It is empty if rows cannot be selected.
	Version() string
	// Select is called at most once, before the first Read, with ascending row numbers from 0. The
	// Reader then yields just those rows, or fails.
	Select(rows []int64) error
}

// A Warner is a Reader with something to tell the user. The host asks after the last Read.
type Warner interface {
	Warnings() []string
}
