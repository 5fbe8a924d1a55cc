package profile

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/value/decimal"
)

// The values of a profile. Each expands variables, and keeps a number's digits as they were typed.
type (
	text   string
	toggle bool
	whole  int64
	number string    // a decimal, with or without quotes
	scalar string    // text that may be written as a bare number or boolean
	field  job.Field // a column's name or its position
	top    int       // a number of contributions, or "all"
)

// A list holds texts.
type list []text

// strings returns nil for a list that was not given.
func (l list) strings() []string {
	if l == nil {
		return nil
	}
	plain := make([]string, len(l))
	for i, t := range l {
		plain[i] = string(t)
	}
	return plain
}

func (l list) setIfGiven(names *[]string) {
	if l != nil {
		*names = l.strings()
	}
}

// A mapping gives a text for each of some names.
type mapping map[string]text

func (m mapping) strings() (plain map[string]string) {
	for name, t := range m {
		if plain == nil {
			plain = map[string]string{}
		}
		plain[name] = string(t)
	}
	return plain
}

func (t *text) UnmarshalTOML(source []byte) error {
	l, err := readLiteral[string](source, "text in quotes")
	*t = text(l.text)
	return err
}

func (t *toggle) UnmarshalTOML(source []byte) error {
	const want = "true or false, without quotes"
	l, err := readLiteral[bool](source, want)
	if *t = l.text == "true"; err == nil && !*t && l.text != "false" {
		return l.mistyped(want)
	}
	return err
}

func (w *whole) UnmarshalTOML(source []byte) error {
	const want = "a whole number, without quotes"
	l, err := readLiteral[int64](source, want)
	if err != nil {
		return err
	}
	if *(*int64)(w), err = strconv.ParseInt(l.text, 10, 64); err != nil {
		return l.mistyped(want)
	}
	return nil
}

func (n *number) UnmarshalTOML(source []byte) error {
	const want = "a number in plain digits, such as 0.01"
	l, err := readLiteral[any](source, want)
	if err != nil {
		return err
	}
	*n = number(l.text)
	if _, err = decimal.Parse([]byte(l.text)); errors.Is(err, decimal.ErrLimit) {
		return unstable.NewParserError(source, "%v", err)
	} else if err != nil {
		return l.mistyped(want)
	}
	return nil
}

func (s *scalar) UnmarshalTOML(source []byte) error {
	l, err := readLiteral[any](source, "text, a number, true or false")
	*s = scalar(l.text)
	return err
}

func (f *field) UnmarshalTOML(source []byte) error {
	if (*whole)(&f.Position).UnmarshalTOML(source) != nil || source[0] == '"' || source[0] == '\'' {
		*f = field{}
		return (*text)(&f.Name).UnmarshalTOML(source)
	}
	if f.Position < 1 {
		return unstable.NewParserError(source, "positions count from 1")
	}
	return nil
}

func (t *top) UnmarshalTOML(source []byte) error {
	l, err := readLiteral[any](source, `a whole number or "all"`)
	if err != nil {
		return err
	}
	if *(*int)(t), err = job.ParseTop(l.text); err != nil {
		return unstable.NewParserError(source, "it %v", err)
	}
	return nil
}

// setIfGiven replaces a value, unless the toggle was not given.
func (t *toggle) setIfGiven(value *bool) {
	if t != nil {
		*value = bool(*t)
	}
}

// A literal is one value as go-toml reads it, and as text.
type literal struct {
	source []byte
	value  any
	text   string
}

// readLiteral takes a value of type T, or text with a variable, which may stand for any scalar.
func readLiteral[T any](source []byte, want string) (l literal, err error) {
	var pair struct{ Value any }
	_ = toml.Unmarshal(append([]byte("value = "), source...), &pair) // what is no value is mistyped below
	l = literal{source: source, value: pair.Value, text: string(source)}
	switch value := l.value.(type) {
	case nil, []any, map[string]any:
		return l, l.mistyped(want)
	case string:
		if l.text, err = expand(value, os.LookupEnv); err != nil {
			return l, unstable.NewParserError(source, "%v", err)
		}
		if l.text != value {
			return l, nil
		}
	case int64:
		l.text = strconv.FormatInt(value, 10)
	case float64:
		l.text = strings.TrimPrefix(strings.ReplaceAll(l.text, "_", ""), "+")
	}
	if _, ok := l.value.(T); !ok {
		return l, l.mistyped(want)
	}
	return l, nil
}

// mistyped does not repeat text, which may be a secret.
func (l literal) mistyped(want string) error {
	found := "a date or time"
	switch l.value.(type) {
	case string:
		found = "text"
	case bool:
		found = l.text
	case int64, float64:
		found = fmt.Sprintf("the number %s", l.source)
	case nil, []any, map[string]any:
		found = "a list or a table"
	}
	return unstable.NewParserError(l.source, "found %s; expected %s", found, want)
}
