package profile

import (
	"bytes"
	"cmp"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// A place, embedded in a struct, receives the table that the struct was decoded from.
type place struct{ *node }

func (p *place) setNode(n *node) { p.node = n }

// decode fills in the document.
func (b *builder) decode() {
	singles := b.checkKeys(b.root, reflect.TypeFor[document]())
	if b.mistakes != nil {
		return
	}
	text := bracketed(b.text, singles)
	if err := toml.NewDecoder(bytes.NewReader(text)).EnableUnmarshalerInterface().Decode(&b.doc); err != nil {
		m := b.decodingMistake(err)
		// go-toml's own key stops at an inline table, and has no indexes.
		lines := bytes.SplitAfter(text, []byte("\n"))[:max(m.line-1, 0)]
		m.key = cmp.Or(positions(text).find(len(bytes.Join(lines, nil))+m.column-1).key(), m.key)
		b.mistakes = append(b.mistakes, m)
		return
	}
	setPlaces(b.root, reflect.ValueOf(&b.doc))
}

// checkKeys stands in for go-toml's strict mode, which takes keys in any letter case and cannot
// know the rules. It returns the single values that stand for lists.
func (b *builder) checkKeys(n *node, t reflect.Type) (singles []*node) {
	switch {
	case t == reflect.TypeFor[columns]():
		b.checkColumnKeys(n)
	case t.Kind() == reflect.Interface:
	case t.Kind() == reflect.Pointer:
		return b.checkKeys(n, t.Elem())
	case reflect.PointerTo(t).Implements(reflect.TypeFor[unstable.Unmarshaler]()):
		if n.isTable() || n.kind == unstable.Array {
			b.fault(n, "found a list or a table; expected a single value")
		}
	case t.Kind() == reflect.Slice:
		if n.kind != unstable.Array && n.kind != unstable.Table { // go-toml takes a table as a list of one
			singles = append(singles, n)
		}
		for _, item := range n.list() {
			singles = append(singles, b.checkKeys(item, t.Elem())...)
		}
	case !n.isTable():
		b.fault(n, "expected a table, written [%s] above its keys or { key = value }", n.key())
	case t.Kind() == reflect.Map:
		for _, child := range n.items {
			b.checkKeys(child, t.Elem())
		}
	default:
		names, fields := keysOf(t)
		for _, child := range n.items {
			if at := slices.Index(names, child.name); at < 0 {
				b.fault(child, "unknown key; %s", adviceOnKey(child.name, names))
			} else if at < len(fields) {
				singles = append(singles, b.checkKeys(child, fields[at].Type)...)
			}
		}
	}
	return singles
}

// keysOf returns the keys of a struct's fields, embedded ones included, and then those of its rules.
func keysOf(t reflect.Type) (names []string, fields []reflect.StructField) {
	for _, field := range reflect.VisibleFields(t) {
		if name := field.Tag.Get("toml"); name != "" {
			names, fields = append(names, name), append(fields, field)
		}
	}
	for _, setting := range ruleKeysOf(t) {
		names = append(names, setting.Name)
	}
	return names, fields
}

// bracketed makes each of some values a list of one. Every line keeps its number.
func bracketed(text []byte, values []*node) []byte {
	type bracket struct {
		offset uint32
		mark   byte
	}
	var brackets []bracket
	for _, n := range values {
		brackets = append(brackets, bracket{n.source.Offset, '['}, bracket{n.source.Offset + n.source.Length, ']'})
	}
	slices.SortFunc(brackets, func(a, b bracket) int { return cmp.Compare(a.offset, b.offset) })
	var edited []byte
	var done uint32
	for _, b := range brackets {
		edited, done = append(append(edited, text[done:b.offset]...), b.mark), b.offset
	}
	return append(edited, text[done:]...)
}

func setPlaces(n *node, v reflect.Value) {
	switch v = reflect.Indirect(v); v.Kind() {
	case reflect.Slice:
		for i := range v.Len() {
			setPlaces(n.item(i), v.Index(i))
		}
	case reflect.Struct:
		if table, placed := v.Addr().Interface().(interface{ setNode(*node) }); placed {
			table.setNode(n)
		}
		names, fields := keysOf(v.Type())
		for i, field := range fields {
			if child := n.get(names[i]); child != nil {
				setPlaces(child, v.FieldByIndex(field.Index))
			}
		}
	}
}

// decodeAt reads a value that no field of the document holds, since its key or its shape is open.
func decodeAt[T any, P interface {
	*T
	unstable.Unmarshaler
}](b *builder, n *node) (value T) {
	var source []byte
	if !n.isTable() && n.kind != unstable.Array {
		source = b.text[n.source.Offset:][:n.source.Length]
	}
	b.accept(n, P(&value).UnmarshalTOML(source))
	return value
}

func (b *builder) decodingMistake(err error) *mistake {
	m := &mistake{file: b.file, text: strings.TrimPrefix(err.Error(), "toml: ")}
	if located, ok := errors.AsType[*toml.DecodeError](err); ok {
		m.line, m.column = located.Position()
		m.key = strings.Join(located.Key(), ".")
	}
	return m
}

// checkSyntax comes before all else, since only a valid document has positions.
func (b *builder) checkSyntax() {
	err := toml.Unmarshal(b.text, new(map[string]any))
	if err == nil {
		b.root = positions(b.text)
		return
	}
	m := b.decodingMistake(err)
	switch {
	case strings.Contains(m.text, "escape"):
		m.text += `; write a backslash as \\, or put the text in single quotes`
	case strings.Contains(m.text, "columns"):
		m.text += `; to list columns and also give one rules, write columns = ["a", { name = "b", trim = true }]`
	case strings.Contains(m.text, "already"):
		m.text += "; give each key once, and write [[name]] for a table that repeats"
	default:
		m.text += `; a profile is TOML, with lines such as key = "text in quotes"`
	}
	b.mistakes = append(b.mistakes, m)
}
