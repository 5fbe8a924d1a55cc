// Package location opens one file for a format, whether it is on disk, a pipe or an object in a
// store, and whatever its compression and encoding. Its bytes can be read by several workers at once.
package location

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tieout/tieout/sdk"
)

// headBytes is how much of the start of a source is kept for explaining errors.
const headBytes = 4 << 10

// ErrChanged reports a file that was modified while it was being read.
var ErrChanged = errors.New("the file changed while it was being read; run again once it is complete")

// Bytes is an opened source. All methods are safe for concurrent use.
type Bytes interface {
	// ReadAt waits for a stream to get that far.
	io.ReaderAt
	io.Closer
	// Release promises that nothing before offset will be read again, unless the source is
	// Seekable or kept.
	Release(offset int64)
	// Interrupt fails reads that would wait.
	Interrupt()
	// Seekable reports regular files read as they are stored.
	Seekable() bool
	// StoredSize is the size of the file, or 0 for a pipe.
	StoredSize() int64
	// Progress converts an offset into a count of stored bytes.
	Progress(offset int64) int64
	// Head returns the first few kilobytes.
	Head() []byte
	// Unchanged fails if the file was modified since it was opened.
	Unchanged() error
	// SHA256 returns the digest of the stored bytes in hexadecimal, or "" without Options.Digest.
	// It comes after the scan, since it takes what is left of a stream.
	SHA256(context.Context) (string, error)
}

// A Spool retains all the bytes of a stream.
type Spool interface {
	io.Writer
	io.ReaderAt
}

// Options say how to read a source.
type Options struct {
	// Store holds the file, or is nil for a path or "-".
	Store *sdk.Store
	// Listed, if set, is the file as a listing gave it. Any other version of it is an error.
	Listed *sdk.Object
	// Keep is nil if a stream is read only once.
	Keep Spool
	// TempDir returns a folder for the copy that a File format needs of a stream.
	TempDir func() (string, error)
	// MaxRecord is how much a format may hold in search of its header; 0 means no limit.
	MaxRecord int64
	// Digest computes a SHA-256 beside the scan.
	Digest bool
	// HeaderOnly says that no rows will be read, so that nothing is gained by reading ahead.
	HeaderOnly bool

	// text drops a byte order mark and converts from encoding to UTF-8.
	text     bool
	encoding string
}

// A stored is a source as it is stored, read in order.
type stored interface {
	io.ReadCloser
	StoredSize() int64
	Unchanged() error
}

// Open opens a path, an object, or standard input for "-".
func Open(ctx context.Context, location string, how Options) (_ Bytes, err error) {
	var named charset
	if how.encoding != "" {
		if named, err = lookupEncoding(how.encoding); err != nil {
			return nil, err
		}
	}
	// Exact bytes are decompressed only under a name that says so.
	unpack := how.text || isCompressed(location)
	decode := func(r io.Reader) (_ io.Reader, err error) {
		if unpack {
			if r, err = decompress(r); err != nil {
				return nil, err
			}
		}
		if how.text {
			return transcode(r, named), nil
		}
		return r, nil
	}
	if how.Store != nil {
		o, err := openObject(ctx, location, how)
		if err != nil {
			return nil, err
		}
		return newStream(ctx, o, how, decode), nil
	}
	f, err := openFile(ctx, location, how.Listed)
	if err != nil {
		return nil, err
	}
	if f.info != nil {
		var head []byte
		if unpack {
			head = f.Head()
		}
		decoding, mark := named.forStart(head)
		if (!unpack || compressionOf(head) == nil) && (!how.text || decoding == nil) {
			if how.Digest {
				content := io.NewSectionReader(f.File, f.base, f.info.Size()-f.base)
				f.digest = StartDigest(func() (string, error) { return digestOf(ctx, content) })
			}
			if how.text {
				f.base += int64(mark)
			}
			return f, nil
		}
	}
	return newStream(ctx, f, how, decode), nil
}

// TrimCompression removes a .gz or .zst suffix.
func TrimCompression(location string) string {
	switch extension := filepath.Ext(location); strings.ToLower(extension) {
	case ".gz", ".zst":
		return strings.TrimSuffix(location, extension)
	}
	return location
}

func isCompressed(location string) bool { return TrimCompression(location) != location }

// IsRegular reports whether a location is a regular file, which can be opened and read at any
// time without waiting for, or taking from, anyone else.
func IsRegular(location string) bool {
	info, err := os.Stat(location)
	return location != "-" && err == nil && info.Mode().IsRegular()
}

// WithoutPath drops the path from a system error, for a caller that names the file.
func WithoutPath(err error) error {
	if pathErr := (*fs.PathError)(nil); errors.As(err, &pathErr) {
		return fmt.Errorf("cannot %s: %w", pathErr.Op, pathErr.Err)
	}
	return err
}
