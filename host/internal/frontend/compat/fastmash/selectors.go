package fastmash

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/sdk"
)

const (
	maxNameBytes = 511
	// maxRange is far above any real record's width, and keeps a typing slip from filling memory.
	maxRange = 1 << 20
	blanks   = " \t\n\v\f\r"
	digits   = "0123456789"
)

type tokenKind int

const (
	invalid tokenKind = iota
	mark              // one of - , :
	integer
	fraction
	word
)

type token struct {
	kind   tokenKind
	text   string // of a word, without its escapes
	spaced bool
	rest   string
}

// A script is the unread part of an operation list or a selector list.
type script struct{ rest string }

func (s *script) peek() token {
	text := strings.TrimLeft(s.rest, blanks)
	t := token{spaced: len(text) < len(s.rest)}
	switch {
	case text == "":
	case strings.IndexByte("-,:", text[0]) >= 0:
		t.kind, t.text, t.rest = mark, text[:1], text[1:]
	case isDigit(text[0]):
		t.kind, t.rest = scanNumber(text)
		t.text = text[:len(text)-len(t.rest)]
	default:
		if t.text, t.rest = scanWord(text); t.text != "" {
			t.kind = word
		}
	}
	return t
}

func scanNumber(text string) (kind tokenKind, rest string) {
	kind, rest = integer, strings.TrimLeft(text, digits)
	if after, found := strings.CutPrefix(rest, "."); found {
		kind, rest = fraction, strings.TrimLeft(after, digits)
		if len(rest) > 1 && rest[0]|0x20 == 'e' {
			power := rest[1:]
			if power[0] == '+' || power[0] == '-' {
				power = power[1:]
			}
			if power != "" && isDigit(power[0]) {
				rest = strings.TrimLeft(power, digits)
			}
		}
	}
	if rest != "" && isLetter(rest[0]) {
		return invalid, rest
	}
	return kind, rest
}

func scanWord(text string) (name, rest string) {
	var bytes []byte
	for text != "" {
		if text[0] == '\\' && len(text) > 1 {
			text = text[1:]
		} else if !isLetter(text[0]) && !isDigit(text[0]) {
			break
		}
		bytes, text = append(bytes, text[0]), text[1:]
	}
	return string(bytes), text
}

func isDigit(b byte) bool  { return '0' <= b && b <= '9' }
func isLetter(b byte) bool { return 'a' <= b|0x20 && b|0x20 <= 'z' || b == '_' }

// IsEscapedName reports whether text is one name, with its escapes.
func IsEscapedName(text string) bool {
	_, rest := scanWord(text)
	return text != "" && rest == "" && !isDigit(text[0])
}

// take reads a token of one of the given kinds; what names it for the error.
func (s *script) take(what string, kinds ...tokenKind) (token, error) {
	t := s.peek()
	if !slices.Contains(kinds, t.kind) {
		return t, s.expected(what)
	}
	if t.kind == word && len(t.text) > maxNameBytes {
		return t, fmt.Errorf("a name is longer than %d bytes", maxNameBytes)
	}
	if t.kind == integer {
		if _, err := strconv.ParseInt(t.text, 10, 64); err != nil {
			return t, fmt.Errorf("the number %s is too large", t.text)
		}
	}
	s.rest = t.rest
	return t, nil
}

const escapeAdvice = `in a column name, put a backslash before each byte that is not an ASCII letter, a digit or _, and before a leading digit, as in 'unit\ price'`

func (s *script) expected(what string) error {
	if strings.Trim(s.rest, blanks) == "" {
		return fmt.Errorf("expected %s at the end", what)
	}
	return fmt.Errorf("expected %s at %q\n%s", what, strings.TrimLeft(s.rest, blanks), escapeAdvice)
}

// skip reads a mark if it comes next.
func (s *script) skip(text string) bool {
	t := s.peek()
	if t.kind != mark || t.text != text {
		return false
	}
	s.rest = t.rest
	return true
}

func (s *script) field() (job.Field, error) {
	t, err := s.take("a field's number or name", integer, word)
	if err != nil || t.kind == word {
		return job.Field{Name: t.text}, err
	}
	position, err := strconv.ParseInt(t.text, 10, 64)
	if position == 0 {
		err = errors.New("fields count from 1")
	}
	return job.Field{Position: position}, err
}

// selectors reads a list, in which a pair is one item and a range is many. A range must rise by
// at least rise.
func (s *script) selectors(rise int64) (list [][]job.Field, err error) {
	for list == nil || s.skip(",") {
		first, err := s.field()
		if err != nil {
			return nil, err
		}
		items := [][]job.Field{{first}}
		if s.skip(":") {
			var second job.Field
			second, err = s.field()
			items[0] = append(items[0], second)
		} else if s.skip("-") {
			items, err = s.rangeFrom(first, rise)
		}
		if err != nil {
			return nil, err
		}
		list = append(list, items...)
	}
	return list, nil
}

func (s *script) rangeFrom(first job.Field, rise int64) (items [][]job.Field, err error) {
	last, err := s.field()
	switch {
	case err != nil:
		return nil, err
	case first.Name != "" || last.Name != "":
		return nil, errors.New("a range takes field numbers\n" + escapeAdvice)
	case last.Position-first.Position < rise:
		return nil, fmt.Errorf("the range %d-%d does not rise", first.Position, last.Position)
	case last.Position-first.Position >= maxRange:
		return nil, fmt.Errorf("%w: the range %d-%d has more than %d fields", sdk.ErrRefused, first.Position, last.Position, maxRange)
	}
	for step := range last.Position - first.Position + 1 {
		items = append(items, []job.Field{{Position: first.Position + step}})
	}
	return items, nil
}

// ParseKey reads a list of key fields, such as region,2-4.
func ParseKey(text string) ([]job.Field, error) {
	s := &script{text}
	list, err := s.selectors(0)
	if err == nil && s.rest != "" {
		err = s.expected("a comma")
	}
	if err != nil {
		return nil, err
	}
	fields := slices.Concat(list...)
	if len(fields) > len(list) {
		return nil, errors.New("a key cannot be a pair")
	}
	return fields, nil
}
