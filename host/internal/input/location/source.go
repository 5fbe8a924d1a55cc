// Package location turns a location into bytes that several workers can read at once, whether they
// come from a file, a pipe, a decompressor or another encoding.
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
)

// headBytes is how much of the start of a source is kept for explaining errors.
const headBytes = 4 << 10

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
	// Seekable reports a regular file read as it is stored.
	Seekable() bool
	// StoredSize is the size of the file, or 0 for a pipe.
	StoredSize() int64
	// Progress converts an offset into a count of stored bytes.
	Progress(offset int64) int64
	// Head returns the first few kilobytes.
	Head() []byte
	// Unchanged fails if the file was modified since it was opened.
	Unchanged() error
}

// A Store retains all the bytes of a stream.
type Store interface {
	io.Writer
	io.ReaderAt
}

// Options say how to read a source.
type Options struct {
	// Text drops a byte order mark and converts from Encoding to UTF-8.
	Text     bool
	Encoding string
	// Keep is nil if a stream is read only once.
	Keep Store
}

// Open opens a path, or standard input for "-".
func Open(ctx context.Context, location string, how Options) (Bytes, error) {
	named, err := lookupEncoding(how.Encoding)
	if err != nil {
		return nil, err
	}
	f, err := openStored(ctx, location)
	if err != nil {
		return nil, err
	}
	// Exact bytes are decompressed only under a name that says so.
	unpack := how.Text || TrimCompression(location) != location
	if f.info != nil {
		head := f.Head()
		decoding, mark := named.forStart(head)
		if (!unpack || compressionOf(head) == nil) && (!how.Text || decoding == nil) {
			if how.Text {
				f.base += int64(mark)
			}
			return f, nil
		}
	}
	return newStream(ctx, f, how.Keep, func(r io.Reader) (io.Reader, error) {
		if unpack {
			var err error
			if r, err = decompress(r); err != nil {
				return nil, err
			}
		}
		if how.Text {
			return transcode(r, named), nil
		}
		return r, nil
	}), nil
}

// Copy saves a pipe or standard input in a folder, under a name with the same extension.
func Copy(ctx context.Context, location, dir string) (path string, err error) {
	opened, err := Open(ctx, location, Options{})
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, opened.Close()) }()
	return save(opened, location, dir)
}

// OpenFile returns the path of a regular, uncompressed file with the location's content, which is
// a copy in tempDir unless the location is one already.
func OpenFile(ctx context.Context, location string, tempDir func() (string, error)) (_ Bytes, path string, err error) {
	opened, err := Open(ctx, location, Options{})
	if err != nil || opened.Seekable() && !isDescriptor(location) {
		return opened, location, err
	}
	dir, err := tempDir()
	if err != nil {
		return opened, "", err
	}
	path, err = save(opened, location, dir)
	return opened, path, err
}

func save(opened Bytes, location, dir string) (path string, err error) {
	copied, err := os.CreateTemp(dir, "input-*"+filepath.Ext(TrimCompression(location)))
	if err != nil {
		return "", err
	}
	_ = copied.Chmod(0o644) // the folder guards it; some shared file systems have no modes
	defer func() { err = errors.Join(err, copied.Close()) }()
	block := make([]byte, streamBlockBytes)
	for offset := int64(0); ; offset += streamBlockBytes {
		n, readErr := opened.ReadAt(block, offset)
		opened.Release(offset)
		if _, err := copied.Write(block[:n]); err != nil {
			return "", fmt.Errorf("copying to the temporary folder: %w", err)
		}
		if errors.Is(readErr, io.EOF) {
			return copied.Name(), nil
		}
		if readErr != nil {
			return "", readErr
		}
	}
}

// isDescriptor reports a name for one of this process's open files, which a plugin cannot use.
func isDescriptor(location string) bool {
	return location == "-" || location == "/dev/stdin" || strings.HasPrefix(location, "/dev/fd/") || strings.HasPrefix(location, "/proc/self/")
}

// TrimCompression removes a .gz or .zst suffix.
func TrimCompression(location string) string {
	switch extension := filepath.Ext(location); strings.ToLower(extension) {
	case ".gz", ".zst":
		return strings.TrimSuffix(location, extension)
	}
	return location
}

// IsRegular reports whether a location is a regular file, which can be opened and read at any
// time without waiting for, or taking from, anyone else.
func IsRegular(location string) bool {
	info, err := os.Stat(location)
	return location != "-" && err == nil && info.Mode().IsRegular()
}

// withoutPath drops the path from a system error, since the caller names the file.
func withoutPath(err error) error {
	if pathErr := (*fs.PathError)(nil); errors.As(err, &pathErr) {
		return fmt.Errorf("cannot %s: %w", pathErr.Op, pathErr.Err)
	}
	return err
}
