// Package dataset reads one table that lies in many files: a folder, a pattern, Hive partitions
// or a Delta Lake table, on disk or in a store. It also lists a folder as a collection of tables.
package dataset

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/tieout/tieout/host/internal/input/location"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/sdk"
)

// A Resolver finds formats and stores, as the registry does.
type Resolver interface {
	Format(ctx context.Context, name string) (sdk.Format, error)
	FormatFor(ctx context.Context, location string) (format sdk.Format, found bool, err error)
	StoreFor(ctx context.Context, location string) (*sdk.Store, error)
}

// A Dataset is the files of one table, as they were when they were listed.
type Dataset struct {
	// Format reads every file.
	Format sdk.Format
	state
	how    location.Options
	ctx    context.Context // the run's, for Locate and Unchanged
	joined *joined         // nil unless the files are read end to end
}

// state is all that another process needs to read the same files in the same way.
type state struct {
	// Root is the folder as it was typed, and Base is where to read it. Each is empty or ends in a separator.
	Root, Base string
	Delta      bool
	Files      []file
	Notes      []string

	// The rest is set by the first Open.
	Settings Settings
	Layouts  []layout
	Columns  []column
	Opened   bool
}

// A file is one entry of a listing, and what has been learned of it since.
type file struct {
	Name    string // below the root, with slashes
	Size    int64
	Version string

	Partition []partitionValue
	Layout    int // index in Layouts
	// Empty marks a text file of no bytes, which has neither a header nor rows.
	Empty bool
	// Rows is the number of rows, less any footer, once Counted is set.
	Rows    int64
	Counted bool
	Text    textExtent
}

// Settings say how to read each file.
type Settings struct {
	Header  bool
	Expect  []string
	Options map[string]string
	// MaxRecord is how much a format may hold in search of a header.
	MaxRecord int64
	// Names stand in for each file's header.
	Names []string
	// SkipFooter is how many rows to drop from the end of each file.
	SkipFooter int
}

// CopyInto gives the folder for the copies that a File format needs of compressed or stored files.
func (d *Dataset) CopyInto(tempDir func() (string, error)) { d.how.TempDir = tempDir }

// Open reads every file's header, unless it has done so before, and returns a reader of the table.
// With digest, its Bytes have a SHA256.
func (d *Dataset) Open(ctx context.Context, settings Settings, digest bool) (*location.Opened, error) {
	if !d.Opened {
		if err := d.describe(ctx, settings); err != nil {
			return nil, err
		}
		d.Opened = true
	}
	whole := d.newWhole(ctx, digest)
	if d.joinable() {
		return d.join(ctx, whole)
	}
	return &location.Opened{Reader: d.newReader(whole), Bytes: whole}, nil
}

// describe settles the table's files and columns.
func (d *Dataset) describe(ctx context.Context, settings Settings) (err error) {
	if d.Settings = settings; d.Delta {
		err = d.replayDeltaLog(ctx)
	}
	if err == nil {
		err = d.readHeaders(ctx)
	}
	if err == nil {
		d.matchColumns()
	}
	return err
}

// Count returns the number of data files.
func (d *Dataset) Count() int { return len(d.Files) }

// Warnings returns what the user should know about the files as a whole.
func (d *Dataset) Warnings() []string { return d.Notes }

// Paths returns the local files that were listed, which no output may replace.
func (d *Dataset) Paths() (paths []string) {
	if d.how.Store == nil {
		for i := range d.Files {
			paths = append(paths, d.Base+d.Files[i].Name)
		}
	}
	return paths
}

// Encode returns an opened dataset in the form that Decode takes, on any machine that sees the files.
func (d *Dataset) Encode() ([]byte, error) {
	shared := d.state
	if d.how.Store == nil {
		base, err := filepath.Abs(cmp.Or(d.Base, "."))
		if err != nil {
			return nil, err
		}
		shared.Base = asFolder(base)
	}
	var encoded bytes.Buffer
	err := gob.NewEncoder(&encoded).Encode(shared)
	return encoded.Bytes(), err
}

// Decode returns the dataset that another process encoded.
func Decode(ctx context.Context, encoded []byte, format string, resolver Resolver) (d *Dataset, err error) {
	d = &Dataset{ctx: ctx}
	if err := gob.NewDecoder(bytes.NewReader(encoded)).Decode(&d.state); err != nil {
		return nil, err
	}
	if d.how.Store, err = resolver.StoreFor(ctx, d.Base); err != nil {
		return nil, err
	}
	return d, d.setFormat(ctx, format, resolver)
}

// optionsFor returns how to open exactly the version of a file that was listed.
func (d *Dataset) optionsFor(f *file) location.Options {
	how := d.how
	how.MaxRecord = d.Settings.MaxRecord
	how.Listed = &sdk.Object{URL: d.Base + f.Name, Size: f.Size, Version: f.Version}
	return how
}

// open opens one file in the dataset's format.
func (d *Dataset) open(ctx context.Context, f *file, headerOnly bool) (*location.Opened, error) {
	how, s := d.optionsFor(f), &d.Settings
	how.HeaderOnly = headerOnly
	opened, err := location.OpenReader(ctx, d.Format, &sdk.Source{Location: how.Listed.URL, Header: s.Header, Expect: d.expectedIn(f), Options: s.Options}, how)
	if err != nil && opened != nil {
		_ = opened.Close() // the first error says more
		return nil, err
	}
	return opened, err
}

// rowsOf returns a reader of an opened file's rows, less its footer.
func (d *Dataset) rowsOf(opened *location.Opened) sdk.Reader {
	if opened.Stream(); d.Settings.SkipFooter > 0 {
		return table.WithoutFooter(opened.Reader, d.Settings.SkipFooter)
	}
	return opened.Reader
}

// wrap names the file in an error. A record in it counts within the file, so it becomes mere text.
func (f *file) wrap(err error) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	named := fmt.Errorf("%s: %w", f.Name, err)
	if located := (*sdk.InputError)(nil); errors.As(err, &located) {
		located.Record = 0
	}
	return named
}
