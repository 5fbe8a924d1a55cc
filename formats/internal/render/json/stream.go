package json

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"strings"
	"unicode/utf8"
)

// An object is a JSON object written in parts, so that it can hold lists larger than memory.
// A part is a member, or a struct that gives several.
type object []any

type member struct {
	name  string
	value any
}

// A list is a JSON array written an element at a time.
type list iter.Seq2[any, error]

func listOf[T, E any](items iter.Seq2[T, error], element func(T) E) list {
	return func(yield func(any, error) bool) {
		for item, err := range items {
			if err != nil {
				yield(nil, err)
				return
			}
			if !yield(element(item), nil) {
				return
			}
		}
	}
}

func each[T any](items []T) iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) {
		for i := 0; i < len(items) && yield(&items[i], nil); i++ {
		}
	}
}

// A stream joins what encoding/json writes into one document. A write error stays in out until
// it is flushed.
type stream struct {
	out     *bufio.Writer
	encoder *json.Encoder
	encoded bytes.Buffer
	indenter
}

func newStream(out *bufio.Writer) *stream {
	s := &stream{out: out}
	s.encoder = json.NewEncoder(&s.encoded)
	s.encoder.SetEscapeHTML(false)
	return s
}

// put writes the next piece of the compact document.
func (s *stream) put(compact ...byte) { _, _ = s.out.Write(s.indent(s.out.AvailableBuffer(), compact)) }

// encode writes v, less so many bytes at each end.
func (s *stream) encode(v any, trimmed int) error {
	s.encoded.Reset()
	if err := s.encoder.Encode(v); err != nil {
		return err
	}
	s.put(s.encoded.Bytes()[trimmed : s.encoded.Len()-len("\n")-trimmed]...)
	return nil
}

func (s *stream) value(ctx context.Context, v any) error {
	switch v := v.(type) {
	case object:
		return s.object(ctx, v)
	case list:
		return s.list(ctx, v)
	}
	return s.encode(v, 0)
}

func (s *stream) object(ctx context.Context, parts object) error {
	s.put('{')
	for i, part := range parts {
		if i > 0 {
			s.put(',')
		}
		if err := s.members(ctx, part); err != nil {
			return err
		}
	}
	s.put('}')
	return nil
}

func (s *stream) members(ctx context.Context, part any) error {
	m, single := part.(member)
	if !single {
		return s.encode(part, len("{"))
	}
	if err := s.encode(m.name, 0); err != nil {
		return err
	}
	s.put(':')
	return s.value(ctx, m.value)
}

func (s *stream) list(ctx context.Context, elements list) error {
	s.put('[')
	started := false
	for element, err := range elements {
		if err = cmp.Or(err, context.Cause(ctx)); err != nil {
			return err
		}
		if started {
			s.put(',')
		}
		if err := s.value(ctx, element); err != nil {
			return err
		}
		started = true
	}
	s.put(']')
	return nil
}

// text is a user's string. JSON cannot hold a byte that is not UTF-8, so one is written as \xff
// where encoding/json would lose it.
func text(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	var valid strings.Builder
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		if r == utf8.RuneError && size == 1 {
			fmt.Fprintf(&valid, `\x%02x`, s[0])
		} else {
			valid.WriteRune(r)
		}
		s = s[size:]
	}
	return valid.String()
}

func texts(all []string) []string { return converted(all, text) }

// converted never returns nil, which would be written as null.
func converted[T, E any](items []T, element func(T) E) []E {
	elements := make([]E, len(items))
	for i, item := range items {
		elements[i] = element(item)
	}
	return elements
}

// orNull writes a zero value as null.
func orNull[T comparable](v T) *T {
	if v == *new(T) {
		return nil
	}
	return &v
}
