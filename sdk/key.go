package sdk

import (
	"bytes"
	"iter"
)

// A Key is a tuple of byte strings, encoded so that equal tuples have equal bytes and
// bytes.Compare gives report order: field by field, unsigned, shorter prefixes first.
// A NUL is written 00 FF, and a field ends with 00 01.
type Key []byte

// Append adds a field to the tuple, reusing k's memory as the built-in append does.
func (k Key) Append(field []byte) Key {
	for {
		nul := bytes.IndexByte(field, 0)
		if nul < 0 {
			return append(append(k, field...), 0, 1)
		}
		k = append(append(k, field[:nul]...), 0, 0xFF)
		field = field[nul+1:]
	}
}

// Fields yields the tuple's fields, which may share k's memory.
func (k Key) Fields() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for rest := []byte(k); len(rest) > 0; {
			var field []byte
			field, rest, _ = bytes.Cut(rest, []byte{0, 1})
			if bytes.IndexByte(field, 0) >= 0 {
				field = bytes.ReplaceAll(field, []byte{0, 0xFF}, []byte{0})
			}
			if !yield(field) {
				return
			}
		}
	}
}
