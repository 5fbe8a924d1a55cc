package scan

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/tieout/tieout/sdk"
)

// A Grammar is a way of writing records that can be read from any record boundary.
type Grammar interface {
	// Decoder returns a Decoder for one goroutine.
	Decoder(Projection) Decoder
	// GuessRecord returns the position just past what looks like the first record ending, or -1.
	GuessRecord(data []byte) int
	// Dialect is equal for two grammars that read equal records, less any trailing CR and LF,
	// as equal fields. It is empty if there is no such promise.
	Dialect() string
}

// A Reader reads a Grammar in order, or tells the host how to read it on all its workers.
type Reader struct {
	Grammar
	names []string
	first Place

	rest           *Head // Data is what has been read but not decoded
	projection     Projection
	decode         Decoder
	records, lines int64
}

// NewReader returns a Reader of the rows from first on. It takes over the Head.
func NewReader(head *Head, first Place, names []string, grammar Grammar) *Reader {
	head.Data = head.Data[first.Offset:]
	r := &Reader{Grammar: grammar, names: names, first: first, rest: head, lines: int64(first.Lines)}
	r.projection.All = true
	return r
}

// Columns returns the header's names, or nil.
func (r *Reader) Columns() []string { return r.names }

func (r *Reader) headerRecords() int64 {
	if r.names != nil && r.first.Offset > 0 {
		return 1
	}
	return 0
}

// Project limits the rows that Read returns to the given columns.
func (r *Reader) Project(columns []int) error {
	r.projection = Projection{Columns: slices.Clone(columns)}
	return nil
}

// FirstRecord returns where the data begins and how many lines stand before it.
func (r *Reader) FirstRecord() (offset, lines int64) {
	return int64(r.first.Offset), int64(r.first.Lines)
}

// NewDecoder returns a Decoder of the given columns for one goroutine.
func (r *Reader) NewDecoder(columns []int) Decoder { return r.Decoder(Projection{Columns: columns}) }

// Read decodes the next block of the source.
func (r *Reader) Read(ctx context.Context, b *sdk.Batch) error {
	if r.decode == nil {
		r.decode = r.Decoder(r.projection)
	}
	for size := blockBytes; ; {
		if err := ctx.Err(); err != nil {
			return err
		}
		held := len(r.rest.Data)
		consumed, err := r.decodeHeld(b, min(size, held))
		switch {
		case err != nil || len(b.Rows) > 0:
			return err
		case consumed > 0:
		case size < held:
			size *= 2
		case r.rest.Final():
			b.Reset()
			return io.EOF
		default:
			if err := r.rest.Grow(); err != nil {
				b.Reset()
				return err
			}
		}
	}
}

func (r *Reader) decodeHeld(b *sdk.Batch, size int) (consumed int, err error) {
	b.Reset()
	b.Data = append(slices.Grow(b.Data, size+padding), r.rest.Data[:size]...)
	starts, lines, err := r.decode(b, blockBytes, size == len(r.rest.Data) && r.rest.Final())
	if located := (*sdk.InputError)(nil); errors.As(err, &located) {
		located.Record += r.headerRecords() + r.records
		located.RecordLine += r.lines
		if located.Line > 0 {
			located.Line += r.lines
		}
	}
	consumed = int(starts[len(b.Rows)])
	b.Line = r.lines + 1
	r.rest.Data = r.rest.Data[consumed:]
	r.records, r.lines = r.records+int64(len(b.Rows)), r.lines+int64(lines)
	return consumed, err
}

// Close does nothing, since the caller owns the input.
func (r *Reader) Close() error { return nil }
