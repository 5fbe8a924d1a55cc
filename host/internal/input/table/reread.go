package table

import (
	"cmp"
	"io"
	"slices"
)

// Records can be read again by their offsets, once WillReread has been called.

// Bytes returns the source as chunks' offsets count it.
func (in *Input) Bytes() io.ReaderAt {
	if in.Spools() {
		return in.spool
	}
	return in.bytes
}

// Length returns how many of those Bytes the scan went through.
func (in *Input) Length() int64 {
	if in.Spools() {
		return in.spooled
	}
	return in.end.Offset
}

// Dialect is equal and not empty for two inputs that read equal text as equal fields. Inputs that
// spool must also have the same columns subscribed.
func (in *Input) Dialect() string {
	switch {
	case in.Spools():
		return "spooled"
	case in.splitter == nil || in.ordered() || len(in.schema.Derived) > 0:
		return ""
	}
	return in.splitter.Dialect()
}

// NewRereader returns a function, for one goroutine, that decodes whole records taken from Bytes
// into a chunk of the given ascending columns. Records from Refetch must have just those columns.
// The chunk is valid until the next call.
func (in *Input) NewRereader(columns []int) func(records []byte) (*Chunk, error) {
	s := &side{in: &Input{Columns: in.Columns, schema: in.schema}, Projection: Projection{Reads: columns}, projected: true}
	var decode Decoder
	var transform func(*Chunk) error
	switch {
	case in.Spools():
		decode = newUnspooler(in.needed, columns)
	case in.splitter == nil:
		decode = newUnspooler(columns, columns)
	default:
		s.Projection = in.project(columns, false)
		decode, transform = in.splitter.NewDecoder(s.Reads), s.NewTransform()
	}
	c := &Chunk{side: s}
	return func(records []byte) (_ *Chunk, err error) {
		c.Reset()
		c.Data, c.Stride, c.Numbers = slices.Grow(records, Padding), len(s.Reads), nil
		_, _, err = decode(&c.Batch, len(records), true)
		return c, cmp.Or(err, s.arrange(c, transform))
	}
}
