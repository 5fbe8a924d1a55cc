package profile

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// A node is a TOML value that remembers where it stands and how its numbers were typed, both of
// which go-toml's decoder forgets.
type node struct {
	kind   unstable.Kind // Table for any table, Array for any array
	text   string        // of a scalar
	name   string        // its key; empty for the root and in an array
	index  int           // its place in an array, from 1
	offset int
	parent *node
	items  []*node // an array's values or a table's, in order
	byName map[string]*node
}

func parseTree(file string, text []byte) (*node, error) {
	// The parser alone lets a key be defined twice.
	if err := toml.Unmarshal(text, new(map[string]any)); err != nil {
		return nil, syntaxMistake(file, err)
	}
	root := &node{kind: unstable.Table, offset: -1}
	current := root
	var parser unstable.Parser
	for parser.Reset(text); parser.NextExpression(); {
		switch expression := parser.Expression(); expression.Kind {
		case unstable.KeyValue:
			current.descend(expression.Key()).fill(expression.Value())
		case unstable.Table:
			current = root.descend(expression.Key())
		case unstable.ArrayTable:
			array := root.descend(expression.Key())
			array.kind = unstable.Array
			current = array.add("", int(expression.Child().Raw.Offset))
		}
	}
	return root, parser.Error()
}

func syntaxMistake(file string, err error) error {
	m := &mistake{file: file, text: strings.TrimPrefix(err.Error(), "toml: ")}
	var located *toml.DecodeError
	if errors.As(err, &located) {
		m.line, _ = located.Position()
		m.key = strings.Join(located.Key(), ".")
	}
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
	return m
}

// descend follows a dotted key, making the tables that are missing.
func (n *node) descend(key unstable.Iterator) *node {
	for key.Next() {
		if n.kind == unstable.Array {
			n = n.items[len(n.items)-1]
		}
		part := key.Node()
		child := n.get(string(part.Data))
		if child == nil {
			child = n.add(string(part.Data), int(part.Raw.Offset))
		}
		n = child
	}
	return n
}

func (n *node) fill(value *unstable.Node) {
	children := value.Children()
	switch value.Kind {
	case unstable.InlineTable:
		for children.Next() {
			n.descend(children.Node().Key()).fill(children.Node().Value())
		}
	case unstable.Array:
		n.kind = unstable.Array
		for children.Next() {
			n.add("", max(n.offset, int(children.Node().Raw.Offset))).fill(children.Node())
		}
	default:
		n.kind, n.text = value.Kind, string(value.Data)
	}
}

func (n *node) add(name string, offset int) *node {
	child := &node{kind: unstable.Table, name: name, offset: offset, parent: n}
	n.items = append(n.items, child)
	if n.kind == unstable.Array {
		child.index = len(n.items)
		return child
	}
	if n.byName == nil {
		n.byName = map[string]*node{}
	}
	n.byName[name] = child
	return child
}

// get returns a table's value, or nil. A nil table has none.
func (n *node) get(name string) *node {
	if n == nil {
		return nil
	}
	return n.byName[name]
}

// at returns where to report a mistake about a key: its value, or the place it is missing from.
func (n *node) at(name string) *node {
	if child := n.get(name); child != nil {
		return child
	}
	missing := &node{name: name, parent: n, offset: -1}
	if n != nil {
		missing.offset = n.offset
	}
	return missing
}

// item returns where to report a mistake about a list's value, which may stand without brackets.
func (n *node) item(i int) *node {
	if n.kind == unstable.Array {
		return n.items[i]
	}
	return n
}

// key spells the path to the node, as in check[2].max.
func (n *node) key() string {
	switch {
	case n == nil || n.parent == nil && n.name == "":
		return ""
	case n.index > 0:
		return fmt.Sprintf("%s[%d]", n.parent.key(), n.index)
	}
	return strings.TrimPrefix(n.parent.key()+"."+Key(n.name), ".")
}
