package table

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/tieout/tieout/sdk"
)

// maxFooterBytes bounds the rows that are held back because they may be the last.
const maxFooterBytes = 16 << 20

// WithoutFooter returns a Reader of all but the last n rows of r that are not blank, and of no
// blank row among or after those. It has a method LeftOut() int64, which counts the rows dropped.
func WithoutFooter(r sdk.Reader, n int) sdk.Reader { return &bufferedReader{Reader: r, footer: n} }

// A bufferedReader reads ahead of its caller, in all columns, since any may make a row not blank.
type bufferedReader struct {
	sdk.Reader
	footer int

	held    []heldBatch
	filled  int // rows that are not blank in the held batches
	bytes   int
	ended   error // what the Reader ended with
	spare   sdk.Batch
	leftOut atomic.Int64
}

type heldBatch struct {
	sdk.Batch
	filled, bytes int
}

// LeftOut counts the footer's rows once the end has been read.
func (r *bufferedReader) LeftOut() int64 { return r.leftOut.Load() }

// peek returns the rows of the first batch. It fails only if there are none because of an error.
func (r *bufferedReader) peek(ctx context.Context) ([]sdk.Row, error) {
	if r.readAhead(ctx); len(r.held) > 0 {
		return r.held[0].Rows, nil
	}
	if errors.Is(r.ended, io.EOF) {
		return nil, nil
	}
	return nil, r.ended
}

// Read gives up the first batch held, in exchange for the memory of b.
func (r *bufferedReader) Read(ctx context.Context, b *sdk.Batch) error {
	if r.readAhead(ctx); len(r.held) == 0 {
		return r.ended
	}
	r.spare, *b = *b, r.held[0].Batch
	r.filled, r.bytes = r.filled-r.held[0].filled, r.bytes-r.held[0].bytes
	r.held[0], r.held = heldBatch{}, r.held[1:]
	return nil
}

// readAhead reads until the first batch held is known to be clear of the footer.
func (r *bufferedReader) readAhead(ctx context.Context) {
	for r.ended == nil && (len(r.held) == 0 || r.filled-r.held[0].filled < r.footer) {
		next := heldBatch{Batch: r.spare}
		next.Reset()
		if r.spare, r.ended = (sdk.Batch{}), ctx.Err(); r.ended == nil {
			r.ended = r.Reader.Read(ctx, &next.Batch)
		}
		for row := 0; row < len(next.Rows) && next.filled < r.footer; row++ {
			if !isBlank(next.Record(row)) {
				next.filled++ // it need not count past the footer's length
			}
		}
		if len(next.Rows) > 0 || len(next.Cells) > 0 {
			next.bytes = min(len(next.Data)+8*len(next.Cells), maxFooterBytes/4) // one long record is no long footer
			r.held, r.filled, r.bytes = append(r.held, next), r.filled+next.filled, r.bytes+next.bytes
		}
		if r.bytes > maxFooterBytes {
			r.held, r.ended = nil, fmt.Errorf("%w: a footer may take %d MiB; drop these rows with a filter", sdk.ErrRefused, maxFooterBytes>>20)
		}
		if r.ended != nil {
			r.dropFooter()
		}
	}
}

// dropFooter also runs after an error, so that a footer before it cannot raise an error of its own.
func (r *bufferedReader) dropFooter() {
	for wanted := r.footer; wanted > 0 && len(r.held) > 0; {
		last := &r.held[len(r.held)-1]
		rows := len(last.Rows)
		for ; rows > 0 && wanted > 0; rows-- {
			if r.leftOut.Add(1); !isBlank(last.Record(rows - 1)) {
				wanted--
			}
		}
		if rows == 0 {
			r.held = r.held[:len(r.held)-1]
		} else {
			last.Rows, last.Cells = last.Rows[:rows], last.Cells[:last.Rows[rows-1].End]
		}
	}
}

func isBlank(r sdk.Record) bool {
	for i := range r.Len() {
		if len(bytes.TrimSpace(r.Field(i))) > 0 {
			return false
		}
	}
	return true
}
