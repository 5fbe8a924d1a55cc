package expr

import (
	"fmt"

	"github.com/tieout/tieout/host/internal/input/shape/syntax"
	"github.com/tieout/tieout/host/internal/value/decimal"
	"github.com/tieout/tieout/host/internal/value/text"
	"github.com/tieout/tieout/sdk"
)

// A Lookup asks for two columns of a source. With no names, they are its first two.
type Lookup struct {
	Location   string
	Named      bool
	Key, Value string
	// Numeric matches keys as numbers.
	Numeric bool
}

// LocationOf returns the literal that names a lookup's source, or nil if n is no lookup.
func LocationOf(n *syntax.Node) *syntax.Node {
	if n.Kind == syntax.Call && (n.Text == "lookup" || n.Text == "xlookup") && len(n.Args) > 1 && n.Args[1].Kind == syntax.String {
		return n.Args[1]
	}
	return nil
}

// A Mapping holds the answers to a Lookup.
type Mapping struct {
	// Name is the source's, for messages, and Field the type of the values.
	Name  string
	Field sdk.Field

	numeric bool
	values  map[string]string
	others  map[string]string // a second value, for the keys that have one
}

// NewMapping returns an empty Mapping.
func NewMapping(l Lookup) *Mapping {
	return &Mapping{numeric: l.Numeric, values: map[string]string{}, others: map[string]string{}}
}

// Add takes one row, and returns about how many bytes of memory that cost.
func (m *Mapping) Add(key, value []byte) (bytes int) {
	const entryBytes = 80
	key, into := m.keyOf(key), m.values
	if had, repeated := m.values[string(key)]; repeated {
		if _, has := m.others[string(key)]; has || had == string(value) {
			return 0
		}
		into = m.others
	}
	into[string(key)] = string(value)
	return entryBytes + len(key) + len(value)
}

func (m *Mapping) keyOf(cell []byte) []byte {
	bare := text.Trim(cell)
	if len(bare) == 0 {
		return nil
	}
	if m.numeric {
		if value, err := decimal.Parse(bare); err == nil {
			return value.Trim().AppendString(nil)
		}
	}
	return cell
}

func (c *compiler) lookup(at *syntax.Node, args []term) term {
	x, rest := args[0].shared(), args[2:]
	l := Lookup{Location: c.quoted(args[1], "the source"), Named: at.Text == "xlookup", Numeric: x.kind == numberKind}
	if l.Named {
		l.Key, l.Value, rest = c.quoted(args[2], "a column's name"), c.quoted(args[3], "a column's name"), args[4:]
	}
	if c.err != nil {
		return term{}
	}
	m, err := c.Lookup(l)
	if !c.check(args[1].at, err) {
		return term{}
	}
	keys := x.asText()
	found := term{kind: cellKind, text: apply(keys, m.valueOf(at, x.column)), at: at, reader: c.Reader("", m.Field), column: -1}
	if len(rest) == 0 {
		return found
	}
	has := apply(keys, func(b *Batch, _ int32, key sdk.Span) truth {
		_, has := m.values[string(m.keyOf(b.bytes(key)))]
		return some(has)
	})
	chosen := c.choose([]node[truth]{has}, []term{found, rest[0]})
	chosen.reader, chosen.column = found.reader, -1
	return chosen
}

func (m *Mapping) valueOf(at *syntax.Node, column int) func(*Batch, int32, sdk.Span) sdk.Span {
	return func(b *Batch, row int32, cell sdk.Span) sdk.Span {
		key := m.keyOf(b.bytes(cell))
		value, found := m.values[string(key)]
		other, ambiguous := m.others[string(key)]
		switch {
		case !b.first(row):
		case !found:
			b.failAt(row, cell, column, fmt.Errorf("%s has no row for %s; add one, or give %s a default", m.Name, text.Quote(key), at.Text))
		case ambiguous:
			b.failAt(row, cell, column, fmt.Errorf("%s has rows for %s with both %.60q and %.60q", m.Name, text.Quote(key), value, other))
		case value != "" && b.reserve(row, len(value), at):
			return b.add(value)
		}
		return sdk.Span{}
	}
}
