package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"sync/atomic"

	"github.com/tieout/tieout/sdk"
)

// smallFileBytes is the size up to which one read of everything beats several of parts.
const smallFileBytes = 32 << 10

// A file is the bytes of a source, local or in a store.
type file struct {
	content io.ReaderAt
	size    int64
	local   *os.File    // nil for an object in a store
	opened  os.FileInfo // of local
	failure atomic.Pointer[error]
}

func openFile(source *sdk.Source) (f *file, err error) {
	if f = new(file); source.Content != nil {
		f.content, f.size = source.Content, source.Content.Size()
	} else {
		if f.local, err = os.Open(source.Location); err != nil {
			return nil, err
		}
		if f.opened, err = f.local.Stat(); err != nil {
			return nil, errors.Join(err, f.close())
		}
		f.content, f.size = f.local, f.opened.Size()
	}
	if f.size <= smallFileBytes {
		whole := make([]byte, f.size)
		if n, err := f.ReadAt(whole, 0); n < len(whole) {
			return nil, errors.Join(f.explain(damaged(err)), f.close())
		}
		f.content = bytes.NewReader(whole)
	}
	return f, nil
}

func (f *file) ReadAt(p []byte, offset int64) (int, error) {
	if offset < 0 {
		return 0, io.EOF
	}
	n, err := f.content.ReadAt(p, offset)
	if err != nil && err != io.EOF {
		f.failure.CompareAndSwap(nil, new(err))
	}
	return n, err
}

// explain replaces the end of a reading, good or bad, if the file could not be read or has changed.
func (f *file) explain(end error) error {
	if failure := f.failure.Load(); failure != nil {
		return *failure
	}
	if f.local == nil {
		return end
	}
	now, err := f.local.Stat()
	if err != nil {
		return err
	}
	if stamp(now) != stamp(f.opened) {
		return errors.New("the file changed while it was being read")
	}
	return end
}

// stamp is empty for an object in a store, which the host keeps to one version.
func stamp(info os.FileInfo) string {
	if info == nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

func (f *file) close() error {
	if f.local == nil {
		return nil
	}
	return f.local.Close()
}

// A section reads a file in order, and reads ahead no further than its end. It goes on past that
// end if asked, since some old writers understate a column chunk's length.
type section struct {
	file        *file
	offset, end int64
}

func (s *section) Read(p []byte) (int, error) {
	if s.offset < s.end {
		p = p[:min(int64(len(p)), s.end-s.offset)]
	}
	n, err := s.file.ReadAt(p, s.offset)
	s.offset += int64(n)
	return n, err
}
