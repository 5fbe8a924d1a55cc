package json

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/tieout/tieout/formats/internal/render/phrase"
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

const indent = "  "

// A stream joins what encoding/json writes into one document. A write error stays in out until
// it is flushed.
type stream struct {
	out     *bufio.Writer
	encoder *json.Encoder
	encoded bytes.Buffer
}

func newStream(out *bufio.Writer) *stream {
	s := &stream{out: out}
	s.encoder = json.NewEncoder(&s.encoded)
	s.encoder.SetEscapeHTML(false)
	return s
}

func (s *stream) put(texts ...string) {
	for _, text := range texts {
		_, _ = s.out.WriteString(text)
	}
}

// value writes v, whose lines after the first start with margin.
func (s *stream) value(ctx context.Context, v any, margin string) error {
	switch v := v.(type) {
	case object:
		return s.object(ctx, v, margin)
	case list:
		return s.list(ctx, v, margin)
	}
	encoded, err := s.encode(v, margin)
	s.putEncoded(encoded)
	return err
}

func (s *stream) encode(v any, margin string) ([]byte, error) {
	s.encoded.Reset()
	s.encoder.SetIndent(margin, indent)
	err := s.encoder.Encode(v)
	return bytes.TrimSpace(s.encoded.Bytes()), err
}

// putEncoded also escapes the characters that encoding/json leaves, but a terminal would obey.
func (s *stream) putEncoded(encoded []byte) {
	for i := 0; i < len(encoded); i++ {
		if encoded[i] <= '~' {
			continue
		}
		if r, size := utf8.DecodeRune(encoded[i:]); phrase.IsControl(r) {
			_, _ = fmt.Fprintf(s.out, `%s\u%04x`, encoded[:i], r)
			encoded, i = encoded[i+size:], -1
		}
	}
	_, _ = s.out.Write(encoded)
}

func (s *stream) object(ctx context.Context, parts object, margin string) error {
	if len(parts) == 0 {
		s.put("{}")
		return nil
	}
	separator, inner := "{\n", margin+indent
	for _, part := range parts {
		s.put(separator, inner)
		if m, ok := part.(member); ok {
			name, _ := s.encode(m.name, "") // a string cannot fail
			s.putEncoded(name)
			s.put(": ")
			if err := s.value(ctx, m.value, inner); err != nil {
				return err
			}
		} else {
			encoded, err := s.encode(part, margin)
			if err != nil {
				return err
			}
			s.putEncoded(bytes.TrimSpace(encoded[1 : len(encoded)-1]))
		}
		separator = ",\n"
	}
	s.put("\n", margin, "}")
	return nil
}

func (s *stream) list(ctx context.Context, elements list, margin string) error {
	s.put("[")
	separator, inner := "\n", margin+indent
	for element, err := range elements {
		if err == nil {
			s.put(separator, inner)
			err = s.value(ctx, element, inner)
		}
		if err != nil {
			return err
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		separator = ",\n"
	}
	if separator != "\n" {
		s.put("\n", margin)
	}
	s.put("]")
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
