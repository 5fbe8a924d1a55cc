package table

import (
	"io"
	"slices"
)

// Records can be read again by their offsets if the Spec has a Keep.

// Bytes returns the source as chunks' offsets count it.
func (in *Input) Bytes() io.ReaderAt {
	if in.Spools() {
		return in.spool
	}
	return in.bytes
}

// Length returns how many of those Bytes the scan went through.
func (in *Input) Length() int64 { return in.end.Offset }

// Spelling is equal and not empty for two inputs that read equal text as equal fields. Inputs that
// spool must also have the same columns subscribed.
func (in *Input) Dialect() string {
	switch {
	case in.Spools():
		return "spooled"
	case in.splitter == nil:
		return ""
	}
	return in.splitter.Dialect()
}

// NewRereader returns a function, for one goroutine, that decodes whole records taken from Bytes
// into a chunk of the given ascending columns. The chunk is valid until the next call.
func (in *Input) NewRereader(columns []int) func(records []byte) (*Chunk, error) {
	var decode Decoder
	if in.Spools() {
		decode = in.newUnspooler(columns)
	} else {
		decode = in.splitter.NewDecoder(columns)
	}
	c := &Chunk{Stride: len(columns)}
	return func(records []byte) (_ *Chunk, err error) {
		c.Reset()
		c.Data = slices.Grow(records, Padding)
		_, _, err = decode(&c.Batch, len(records), true)
		c.square()
		return c, err
	}
}
