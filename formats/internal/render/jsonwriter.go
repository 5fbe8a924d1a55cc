package render

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"unicode/utf8"
)

// A jsonWriter streams a document indented by two spaces, in member order, with non-ASCII text
// unescaped. encoding/json can do none of this for a sequence larger than memory.
// A write error stays in the bufio.Writer until it is flushed.
type jsonWriter struct {
	out   *bufio.Writer
	depth int
	// empty says that the open object or array has nothing in it yet, and named that a member's
	// name awaits its value.
	empty, named bool
}

func (w *jsonWriter) put(text string) { _, _ = w.out.WriteString(text) }

func (w *jsonWriter) newLine() {
	w.put("\n")
	for range w.depth {
		w.put("  ")
	}
}

// next writes what comes between the previous value and a new one.
func (w *jsonWriter) next() {
	if !w.named && w.depth > 0 {
		if !w.empty {
			w.put(",")
		}
		w.newLine()
	}
	w.empty, w.named = false, false
}

func (w *jsonWriter) open(bracket string) {
	w.literal(bracket)
	w.depth++
	w.empty = true
}

func (w *jsonWriter) close(bracket string) {
	w.depth--
	if !w.empty {
		w.newLine()
	}
	w.put(bracket)
	w.empty = false
}

func (w *jsonWriter) object(members func()) { w.open("{"); members(); w.close("}") }
func (w *jsonWriter) array(items func())    { w.open("["); items(); w.close("]") }

// member writes a name; the caller then writes its value.
func (w *jsonWriter) member(name string) *jsonWriter {
	w.text(name)
	w.put(": ")
	w.named = true
	return w
}

func (w *jsonWriter) literal(text string) { w.next(); w.put(text) }
func (w *jsonWriter) integer(n int64)     { w.literal(strconv.FormatInt(n, 10)) }
func (w *jsonWriter) boolean(b bool)      { w.literal(strconv.FormatBool(b)) }

// text writes a string. JSON cannot hold a byte that is not UTF-8, so it is spelt out as \xff.
func (w *jsonWriter) text(s string) {
	w.literal(`"`)
	start := 0
	for i := 0; i < len(s); {
		if c := s[i]; c >= ' ' && c <= '~' && c != '"' && c != '\\' {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		if escaped := jsonEscape(r, s[i:i+size]); escaped != "" {
			w.put(s[start:i])
			w.put(escaped)
			start = i + size
		}
		i += size
	}
	w.put(s[start:])
	w.put(`"`)
}

func jsonEscape(r rune, encoded string) string {
	switch {
	case r == utf8.RuneError && len(encoded) == 1:
		return fmt.Sprintf(`\\x%02x`, encoded[0])
	case r == '"' || r == '\\':
		return `\` + encoded
	case r == '\n':
		return `\n`
	case r == '\r':
		return `\r`
	case r == '\t':
		return `\t`
	case isControl(r):
		return fmt.Sprintf(`\u%04x`, r)
	}
	return ""
}

func (w *jsonWriter) textOrNull(s string) {
	if s == "" {
		w.literal("null")
		return
	}
	w.text(s)
}

func (w *jsonWriter) positiveOrNull(n int64) {
	if n <= 0 {
		w.literal("null")
		return
	}
	w.integer(n)
}

func (w *jsonWriter) texts(list []string) {
	w.array(func() {
		for _, s := range list {
			w.text(s)
		}
	})
}

// objects writes an array with an object for each item.
func objects[T any](w *jsonWriter, items []T, members func(T)) {
	w.array(func() {
		for _, item := range items {
			w.object(func() { members(item) })
		}
	})
}

// embed rewrites a JSON value in this writer's layout and spelling.
func (w *jsonWriter) embed(value []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(value))
	decoder.UseNumber()
	return w.copyValue(decoder)
}

func (w *jsonWriter) copyValue(from *json.Decoder) error {
	token, err := from.Token()
	if err != nil {
		return err
	}
	switch token := token.(type) {
	case json.Delim:
		return w.copyContainer(from, token)
	case string:
		w.text(token)
	case nil:
		w.literal("null")
	default:
		w.literal(fmt.Sprint(token))
	}
	return nil
}

func (w *jsonWriter) copyContainer(from *json.Decoder, bracket json.Delim) error {
	w.open(bracket.String())
	for from.More() {
		if bracket == '{' {
			name, err := from.Token()
			if err != nil {
				return err
			}
			w.member(fmt.Sprint(name))
		}
		if err := w.copyValue(from); err != nil {
			return err
		}
	}
	end, err := from.Token()
	w.close(fmt.Sprint(end))
	return err
}
