package profile

import (
	"errors"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/host/internal/value/rule"
)

// A place, embedded in a struct, receives the table that the struct was read from.
type place struct{ *node }

// A number is a decimal as typed, with or without quotes.
type number string

// A scalar is text that may be written as a bare number or boolean.
type scalar string

// A selfDecoder is a value that may take more than one shape.
type selfDecoder interface {
	decode(*decoder, *node)
}

// A ruleTaker is a struct that embeds ruled.
type ruleTaker interface {
	decodeRule(*decoder, *node, rule.Setting)
}

// A decoder fills structs from a tree. Unlike go-toml's, it tells letter cases apart, goes on
// after a mistake, and words each one for the profile's author.
type decoder struct {
	*proofreader
	lookup func(string) (string, bool)
}

func (d *decoder) decode(n *node, target reflect.Value) {
	if self, ok := target.Addr().Interface().(selfDecoder); ok {
		self.decode(d, n)
		return
	}
	switch target.Kind() {
	case reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		d.decode(n, target.Elem())
	case reflect.Struct:
		d.decodeStruct(n, target)
	case reflect.Map:
		d.decodeMap(n, target)
	case reflect.Slice:
		d.decodeList(n, target)
	default:
		d.decodeScalar(n, target)
	}
}

// keysOf returns the keys of a struct and their fields, those of embedded structs included.
func keysOf(t reflect.Type) (names []string, fields []reflect.StructField) {
	for _, field := range reflect.VisibleFields(t) {
		if name := field.Tag.Get("toml"); name != "" {
			names, fields = append(names, name), append(fields, field)
		}
	}
	return names, fields
}

func (d *decoder) decodeStruct(n *node, target reflect.Value) {
	if n.kind != unstable.Table {
		d.mistyped(n, "a table, written ["+n.key()+"] above its keys or { key = value }")
		return
	}
	target.Addr().Interface().(interface{ settle(*node) }).settle(n)
	names, fields := keysOf(target.Type())
	var settings []rule.Setting
	table, takesRules := target.Addr().Interface().(ruleTaker)
	if takesRules {
		settings = rule.Settings()
	}
	for _, setting := range settings {
		names = append(names, setting.Name)
	}
	for _, child := range n.items {
		switch at := slices.Index(names, child.name); {
		case at < 0:
			d.fault(child, "unknown key; %s", adviceOnKey(child.name, names))
		case at < len(fields):
			d.decode(child, target.FieldByIndex(fields[at].Index))
		default:
			table.decodeRule(d, child, settings[at-len(fields)])
		}
	}
}

func (p *place) settle(n *node) { p.node = n }

func (d *decoder) decodeMap(n *node, target reflect.Value) {
	if n.kind != unstable.Table {
		d.mistyped(n, `a table, such as { name = "value" }`)
		return
	}
	target.Set(reflect.MakeMap(target.Type()))
	for _, child := range n.items {
		value := reflect.New(target.Type().Elem()).Elem()
		d.decode(child, value)
		target.SetMapIndex(reflect.ValueOf(child.name), value)
	}
}

// decodeList lets a single value stand for a list of one.
func (d *decoder) decodeList(n *node, target reflect.Value) {
	items := n.items
	if n.kind != unstable.Array {
		items = []*node{n}
	}
	target.Set(reflect.MakeSlice(target.Type(), len(items), len(items)))
	for i, item := range items {
		d.decode(item, target.Index(i))
	}
}

func (d *decoder) decodeScalar(n *node, target reflect.Value) {
	text, ok := d.textOf(n)
	if !ok {
		return
	}
	// Only text can hold a variable, so text that does may stand for any scalar.
	variable := n.kind == unstable.String && text != n.text
	switch target.Interface().(type) {
	case bool:
		if n.kind != unstable.Bool && !variable || text != "true" && text != "false" {
			d.mistyped(n, "true or false, without quotes")
		}
		target.SetBool(text == "true")
	case int64:
		whole, err := strconv.ParseInt(text, 10, 64)
		if n.kind != unstable.Integer && !variable || err != nil {
			d.mistyped(n, "a whole number, without quotes")
		}
		target.SetInt(whole)
	case number:
		if _, err := decimal.Parse([]byte(text)); errors.Is(err, decimal.ErrLimit) {
			d.accept(n, err)
		} else if err != nil {
			d.mistyped(n, "a number in plain digits, such as 0.01")
		}
		target.SetString(text)
	case scalar:
		if n.kind == unstable.Table || n.kind == unstable.Array {
			d.mistyped(n, "text, a number, true or false")
		}
		target.SetString(text)
	default:
		if n.kind != unstable.String {
			d.mistyped(n, "text in quotes")
		}
		target.SetString(text)
	}
}

// textOf returns text with its variables expanded, and a number in plain decimal digits.
func (d *decoder) textOf(n *node) (string, bool) {
	switch n.kind {
	case unstable.String:
		text, err := expand(n.text, d.lookup)
		return text, d.accept(n, err)
	case unstable.Integer:
		whole, _ := new(big.Int).SetString(n.text, 0) // TOML's spellings are among Go's
		return whole.String(), true
	case unstable.Float:
		return strings.TrimPrefix(strings.ReplaceAll(n.text, "_", ""), "+"), true
	}
	return n.text, true
}

// mistyped does not repeat text, which may be a secret.
func (d *decoder) mistyped(n *node, want string) {
	found := "a date or time"
	switch n.kind {
	case unstable.String:
		found = "text"
	case unstable.Bool:
		found = n.text
	case unstable.Integer, unstable.Float:
		found = "the number " + n.text
	case unstable.Array:
		found = "a list"
	case unstable.Table:
		found = "a table"
	}
	d.fault(n, "found %s; expected %s", found, want)
}
