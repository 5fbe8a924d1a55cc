package location

import (
	"context"
	"errors"
	"io"
	"os"
	"strconv"
	"syscall"

	"github.com/tieout/tieout/sdk"
)

// Describe returns a local file as a store would list it.
func Describe(path string, info os.FileInfo) sdk.Object {
	return sdk.Object{URL: path, Size: info.Size(), Version: strconv.FormatInt(info.ModTime().UnixNano(), 36)}
}

// A file is a path or standard input. It serves as Bytes only if it is regular.
type file struct {
	*os.File
	info   os.FileInfo // nil unless the file is regular
	base   int64       // where the content starts
	digest *Digest
}

func openFile(ctx context.Context, location string, listed *sdk.Object) (*file, error) {
	f := &file{File: os.Stdin}
	var err error
	if listed != nil {
		// The flag means nothing to a regular file, but without it Go makes four more system calls.
		f.File, err = os.OpenFile(location, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	} else if location != "-" {
		f.File, err = openInterruptibly(ctx, location)
	}
	if err != nil {
		return nil, WithoutPath(err)
	}
	info, err := f.Stat()
	switch {
	case err != nil:
	case info.IsDir():
		err = errors.New("cannot read: it is a directory")
	case listed != nil && Describe(listed.URL, info) != *listed:
		err = ErrChanged
	// Files that the kernel makes up as they are read claim to be regular and empty.
	case info.Mode().IsRegular() && info.Size() > 0:
		f.info = info
		f.base, err = f.Seek(0, io.SeekCurrent)
	default:
		widenPipe(f.File)
	}
	if err != nil {
		return nil, errors.Join(WithoutPath(err), f.Close())
	}
	return f, nil
}

// openInterruptibly keeps Ctrl-C working while a named pipe waits for its writer.
func openInterruptibly(ctx context.Context, path string) (*os.File, error) {
	if IsRegular(path) {
		return os.Open(path)
	}
	var f *os.File
	done := make(chan error, 1)
	go func() {
		var err error
		f, err = os.Open(path)
		done <- err
	}()
	select {
	case err := <-done:
		return f, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (f *file) ReadAt(p []byte, offset int64) (int, error) {
	n, err := f.File.ReadAt(p, f.base+offset)
	if err != nil {
		err = WithoutPath(err)
	}
	return n, err
}

func (f *file) Close() error {
	if f.File == os.Stdin {
		return nil
	}
	return f.File.Close()
}

func (f *file) Head() []byte {
	head := make([]byte, headBytes)
	n, _ := f.ReadAt(head, 0) // the scan reports a file that cannot be read
	return head[:n]
}

func (f *file) StoredSize() int64 {
	if f.info == nil {
		return 0
	}
	return f.info.Size()
}

func (f *file) Unchanged() error {
	if f.info == nil {
		return nil
	}
	now, err := f.Stat()
	if err != nil {
		return WithoutPath(err)
	}
	if now.Size() != f.info.Size() || !now.ModTime().Equal(f.info.ModTime()) {
		return ErrChanged
	}
	return nil
}

func (f *file) SHA256(ctx context.Context) (string, error) { return f.digest.Wait(ctx) }

func (f *file) Progress(offset int64) int64 { return f.base + offset }
func (*file) Seekable() bool                { return true }
func (*file) Release(int64)                 {}
func (*file) Interrupt()                    {}
