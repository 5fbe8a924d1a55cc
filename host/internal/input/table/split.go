package table

import (
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/tieout/tieout/sdk"
)

// A splitter is a Reader of a Stream whose records can be decoded from any record boundary, on
// any goroutine. The host then does the reading and never calls Read.
type splitter interface {
	// FirstRecord returns where the data begins in Source.Input, and how many physical lines
	// stand before it.
	FirstRecord() (offset, lines int64)
	// GuessRecord is given bytes from anywhere in the source. It returns the position just past
	// what looks like the first record ending in them, or -1. A wrong guess costs only time.
	GuessRecord(data []byte) int
	// NewDecoder returns a Decoder for one goroutine. Columns are as for sdk.Projector.
	NewDecoder(columns []int) Decoder
	// Dialect is equal for two readers only if they decode equal records, less any trailing CR
	// and LF bytes, to equal fields. It is empty if there is no such promise.
	Dialect() string
}

// A Decoder fills the empty Cells and Rows of b from b.Data, which begins at a record boundary,
// has Padding spare bytes of capacity, and runs to the end of the source if final is set. It
// leaves those bytes as they are and appends any unescaped cells after them.
//
// It decodes the records that start before stop, and no others. starts has the position of each
// row and then of the first byte not consumed, which is below stop only at the end of the source,
// on an error, or if a record is cut short and more bytes are needed. lines counts the line
// endings consumed. Row.Line counts from the first byte, as if it were line 0; an InputError
// counts records and lines as if it were record 1 and line 1. Rows before an error count.
type Decoder = func(b *sdk.Batch, stop int, final bool) (starts []uint32, lines int, err error)

const (
	// blockBytes keeps a chunk and everything derived from it in a core's own cache.
	blockBytes = 128 << 10
	// slackBytes are read past a block at first, in the hope of finishing its last record.
	slackBytes = 2 << 10
)

// A decoded block knows where it lies but not yet how many records and lines precede it.
type decoded struct {
	end   int64
	lines int
	last  bool
	err   error
}

// loadBlock decodes the records that start in the chunk's block. So that no block waits for the
// one before it, each guesses its first boundary and checks the guess afterwards.
func (s *side) loadBlock(c *Chunk, w *worker) error {
	from := s.origin + c.Seq*blockBytes
	stop := min(from+blockBytes+1, s.stop)
	block, guessed := s.decodeBlock(c, w, from, stop, c.Seq > 0)

	if err := s.numbering.Enter(c); err != nil {
		return err
	}
	if s.ended {
		block = decoded{end: s.offset, last: true}
		c.Cells, c.Rows, c.Nulls, c.Starts = c.Cells[:0], c.Rows[:0], c.Nulls[:0], nil
	} else if !guessed || c.Offset != s.offset {
		block, _ = s.decodeBlock(c, w, s.offset, stop, false)
	}
	c.First, c.Line = s.records, s.lines+1
	s.offset, s.records, s.lines = block.end, s.records+int64(len(c.Rows)), s.lines+int64(block.lines)
	if s.reachedEnd = s.reachedEnd || block.last && !s.ended; block.last || block.err != nil || s.offset >= s.stop {
		s.ended = true
		s.exhausted.Store(true)
	}
	s.in.position.Store(s.offset)
	s.in.bytes.Release(min(s.offset, from))
	s.numbering.Leave(c)

	if located := (*sdk.InputError)(nil); errors.As(block.err, &located) {
		shift(&located.Record, s.in.schema.HeaderRecords+c.First)
		shift(&located.RecordLine, c.Line-1)
		shift(&located.Line, c.Line-1)
	}
	if s.in.Files != nil && len(c.Rows) > 0 {
		if rows, err := s.in.Files.CheckBlock(c.Offset, c.Data, c.Starts); err != nil {
			block.err = c.Fail(rows, -1, err)
			c.truncate(rows)
		}
	}
	return block.err
}

func shift(position *int64, by int64) {
	if *position > 0 {
		*position += by
	}
}

// decodeBlock decodes the records that start from offset up to stop. With guess, it starts at the
// first likely boundary instead, and gives up where a wrong guess could cost much.
func (s *side) decodeBlock(c *Chunk, w *worker, offset, stop int64, guess bool) (block decoded, ok bool) {
	c.Cells, c.Rows, c.Nulls, c.Vectors, c.Starts, c.Offset = c.Cells[:0], c.Rows[:0], c.Nulls[:0], c.Vectors[:0], nil, offset
	if offset >= stop {
		c.Data = w.buffer[:0]
		return decoded{end: offset}, true
	}
	for slack := w.slack; ; slack *= 2 {
		size := stop - offset + slack
		// The spare half takes unescaped cells. Unlike growing, make touches no page that a small file leaves unused.
		if room := int(size+min(size, blockBytes)) + Padding; cap(w.buffer) < room {
			w.buffer = make([]byte, 0, room+slackBytes)
		}
		n, readErr := s.in.bytes.ReadAt(w.buffer[:size], offset)
		final := errors.Is(readErr, io.EOF)
		skip := 0
		if guess {
			if skip = s.in.splitter.GuessRecord(w.buffer[:n]); skip < 0 || offset+int64(skip) >= stop {
				return decoded{}, false
			}
		}
		c.Data, c.Cells, c.Rows, c.Nulls, c.Offset = w.buffer[skip:n], c.Cells[:0], c.Rows[:0], c.Nulls[:0], offset+int64(skip)
		c.Starts, block.lines, block.err = w.decoder(s)(&c.Batch, int(stop-c.Offset), final)
		block.end = c.Offset + int64(c.Starts[len(c.Rows)])
		block.last = final && block.end == offset+int64(n)
		switch {
		case block.err != nil || block.last || block.end >= stop:
			w.slack = min(slack, blockBytes/4)
			return block, true
		case readErr != nil:
			block.err = readErr
			return block, true
		case guess && slack >= blockBytes:
			return decoded{}, false
		}
		if err := s.checkRecordSize(offset+int64(n)-block.end, size); err != nil {
			block.err = &sdk.InputError{Record: int64(len(c.Rows)) + 1, RecordLine: int64(block.lines) + 1, Err: err}
			return block, true
		}
	}
}

// RecordLimit returns the length in bytes past which a record is refused.
func (s *Spec) RecordLimit() int64 {
	const most = math.MaxUint32 / 4 // a Span must reach the record, its slack and its unescaped copy
	if s.MaxRecord <= 0 {
		return most
	}
	return min(s.MaxRecord, most)
}

// checkRecordSize says whether a record may be read on, having filled a buffer.
func (s *side) checkRecordSize(size, buffer int64) error {
	if limit := s.in.RecordLimit(); size > limit {
		return fmt.Errorf("%w: the record is longer than the limit of %d MiB (is a quote left open?)", sdk.ErrRefused, limit>>20)
	}
	if s.in.Reserve != nil {
		return s.in.Reserve(4 * buffer) // twice the bytes, and an unescaped copy
	}
	return nil
}
