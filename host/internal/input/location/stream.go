package location

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"io"
	"math"
	"sync"
	"sync/atomic"
)

const (
	streamBlockBytes = 256 << 10
	// readAheadBytes lets a decompressor or a pipe's writer work while the workers do.
	readAheadBytes = 8 * streamBlockBytes
)

// A stream gives random access to the recent part of a source that can only be read in order.
// One goroutine pumps it.
type stream struct {
	stored   stored
	consumed atomic.Int64 // stored bytes
	keep     Spool        // if nil, the window holds what is not yet released
	unwatch  func() bool
	ahead    int64     // how far past wanted the pump may go
	hash     hash.Hash // nil unless a digest is asked for

	mu       sync.Mutex
	changed  sync.Cond
	window   window
	head     []byte
	size     int64 // bytes available so far
	wanted   int64 // the furthest that anyone has asked for
	finished error // io.EOF at the end
}

func newStream(ctx context.Context, from stored, how Options, decode func(io.Reader) (io.Reader, error)) *stream {
	s := &stream{stored: from, keep: how.Keep}
	s.changed.L = &s.mu
	if !how.HeaderOnly {
		s.ahead = readAheadBytes
	}
	if s.keep != nil {
		// Draining a pipe at once also frees a writer that fills one side before the other.
		s.wanted = math.MaxInt64 - readAheadBytes
	}
	var raw io.Reader = countingReader{from, &s.consumed}
	if how.Digest {
		s.hash = sha256.New()
		raw = io.TeeReader(raw, s.hash)
	}
	s.unwatch = context.AfterFunc(ctx, s.Interrupt)
	go func() {
		r, err := decode(raw)
		if err == nil {
			err = s.pump(r)
		}
		s.finish(err)
	}()
	return s
}

func (s *stream) pump(r io.Reader) error {
	var free []byte // the unfilled part of the current block
	var scratch []byte
	if s.keep != nil {
		scratch = make([]byte, streamBlockBytes)
	}
	for {
		s.mu.Lock()
		for s.finished == nil && s.size >= s.wanted+s.ahead {
			s.changed.Wait()
		}
		if s.keep != nil {
			free = scratch
		} else if len(free) == 0 {
			free = s.window.grow()
		}
		err := s.finished
		s.mu.Unlock()
		if err != nil {
			return err
		}
		n, readErr := r.Read(free)
		if err := s.publish(free[:n]); err != nil {
			return err
		}
		if readErr != nil {
			return readErr
		}
		free = free[n:]
	}
}

// publish makes new bytes readable. It writes to the spool under the lock, so that nothing is
// written once Close has returned.
func (s *stream) publish(fresh []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.finished != nil {
		return s.finished
	}
	if s.keep != nil {
		if _, err := s.keep.Write(fresh); err != nil {
			return err
		}
	}
	s.head = append(s.head, fresh[:min(len(fresh), headBytes-len(s.head))]...)
	s.size += int64(len(fresh))
	s.changed.Broadcast()
	return nil
}

func (s *stream) finish(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.finished == nil {
		s.finished = err
	}
	s.changed.Broadcast()
}

func (s *stream) ReadAt(p []byte, offset int64) (int, error) {
	end := offset + int64(len(p))
	s.mu.Lock()
	if end > s.wanted {
		s.wanted = end
		s.changed.Broadcast()
	}
	for s.size < end && s.finished == nil {
		s.changed.Wait()
	}
	var short error
	if s.size < end {
		p, short = p[:max(s.size-offset, 0)], s.finished
	}
	if s.keep != nil {
		s.mu.Unlock()
		if n, err := s.keep.ReadAt(p, offset); err != nil {
			return n, err
		}
		return len(p), short
	}
	defer s.mu.Unlock()
	if !s.window.copyTo(p, offset) {
		return 0, errors.New("a stream cannot be read twice")
	}
	return len(p), short
}

func (s *stream) Release(offset int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.window.release(min(offset, s.size))
}

func (s *stream) Head() []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.head
}

func (s *stream) SHA256(context.Context) (string, error) {
	if s.hash == nil {
		return "", nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	// A format may have stopped short of the end. The context that the stream was opened in ends the wait.
	for s.finished == nil {
		s.wanted = max(s.wanted, s.size+1)
		s.window.release(s.size)
		s.changed.Broadcast()
		s.changed.Wait()
	}
	if !errors.Is(s.finished, io.EOF) {
		return "", s.finished
	}
	return hex.EncodeToString(s.hash.Sum(nil)), nil
}

func (s *stream) Close() error {
	s.unwatch()
	s.Interrupt()
	return s.stored.Close()
}

func (s *stream) Interrupt()           { s.finish(context.Canceled) }
func (s *stream) Seekable() bool       { return false }
func (s *stream) StoredSize() int64    { return s.stored.StoredSize() }
func (s *stream) Progress(int64) int64 { return s.consumed.Load() }
func (s *stream) Unchanged() error     { return s.stored.Unchanged() }

type countingReader struct {
	io.Reader
	count *atomic.Int64
}

func (c countingReader) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.count.Add(int64(n))
	return n, WithoutPath(err)
}

// A window holds consecutive blocks of a stream and reuses those that are released.
type window struct {
	start         int64
	blocks, spare [][]byte
}

func (w *window) grow() (block []byte) {
	if n := len(w.spare); n > 0 {
		block, w.spare = w.spare[n-1], w.spare[:n-1]
	} else {
		block = make([]byte, streamBlockBytes)
	}
	w.blocks = append(w.blocks, block)
	return block
}

func (w *window) release(offset int64) {
	for len(w.blocks) > 0 && w.start+streamBlockBytes <= offset {
		w.spare, w.blocks = append(w.spare, w.blocks[0]), w.blocks[1:]
		w.start += streamBlockBytes
	}
}

func (w *window) copyTo(p []byte, offset int64) bool {
	if offset < w.start {
		return false
	}
	for at := offset - w.start; len(p) > 0; {
		n := copy(p, w.blocks[at/streamBlockBytes][at%streamBlockBytes:])
		p, at = p[n:], at+int64(n)
	}
	return true
}
