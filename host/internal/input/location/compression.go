package location

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zstd"

	"github.com/tieout/tieout/host/internal/input/location/gunzip"
	"github.com/tieout/tieout/sdk"
)

const (
	// maxZstdWindow is the most that the zstd command itself accepts without being told to.
	maxZstdWindow = 128 << 20
	// Output past expansionAllowance may be at most maxExpansion times the input. Real tables
	// shrink by a factor of 3 to 100.
	maxExpansion       = 1000
	expansionAllowance = 256 << 20
)

type compression struct {
	name, magic string
	open        func(io.Reader) (io.Reader, error)
}

func compressionOf(head []byte) *compression {
	for _, c := range []compression{
		{"gzip", "\x1f\x8b\x08", func(r io.Reader) (io.Reader, error) { return gunzip.NewReader(r), nil }},
		{"zstd", "\x28\xb5\x2f\xfd", openZstd},
	} {
		if bytes.HasPrefix(head, []byte(c.magic)) {
			return &c
		}
	}
	if len(head) >= 4 && head[0]>>4 == 5 && string(head[1:4]) == "\x2a\x4d\x18" { // RFC 8878's skippable frames
		return &compression{name: "zstd", open: openZstd}
	}
	return nil
}

// openZstd decodes on the caller's goroutine, so the decoder needs no closing.
func openZstd(r io.Reader) (io.Reader, error) {
	return zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
}

// decompress returns the content of a compressed stream, and any other stream as it is.
func decompress(r io.Reader) (io.Reader, error) {
	u := &unpacker{}
	packed := bufio.NewReaderSize(readerFunc(func(p []byte) (int, error) {
		n, err := r.Read(p)
		if u.packed += int64(n); err != nil && !errors.Is(err, io.EOF) {
			u.readErr = err
		}
		return n, err
	}), 64<<10)
	head, err := packed.Peek(4)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if u.compression = compressionOf(head); u.compression == nil {
		return packed, nil
	}
	u.content, err = u.open(packed)
	return u, u.explain(err)
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

type unpacker struct {
	*compression
	content          io.Reader
	packed, unpacked int64
	readErr          error // of the stored bytes, which is no fault of the data
}

func (u *unpacker) Read(p []byte) (int, error) {
	n, err := u.content.Read(p)
	if u.unpacked += int64(n); u.unpacked > expansionAllowance && u.unpacked > maxExpansion*u.packed {
		return 0, fmt.Errorf("%w: the %s data expands more than %d times; decompress it first if that is expected",
			sdk.ErrRefused, u.name, maxExpansion)
	}
	return n, u.explain(err)
}

func (u *unpacker) explain(err error) error {
	switch {
	case err == nil || errors.Is(err, io.EOF):
		return err
	case u.readErr != nil:
		return u.readErr
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("the %s data is cut off", u.name)
	case errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return fmt.Errorf("%w: the zstd data needs a window above %d MiB; decompress it first", sdk.ErrRefused, maxZstdWindow>>20)
	}
	return fmt.Errorf("the %s data is damaged: %w", u.name, err)
}
