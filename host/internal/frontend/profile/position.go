package profile

import (
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// A node is where a TOML value stands, which go-toml's decoder does not keep.
type node struct {
	kind   unstable.Kind  // Table for a header or a dotted key, and Array for [[headers]] too
	source unstable.Range // of a scalar or an inline table
	offset int            // of its key
	name   string         // its key; empty for the root and in an array
	index  int            // its place in an array, from 1
	parent *node
	items  []*node // an array's values or a table's, in order
	byName map[string]*node
}

// positions finds every value of a valid TOML document.
func positions(text []byte) *node {
	root := &node{kind: unstable.Table, offset: -1}
	current := root
	var parser unstable.Parser
	for parser.Reset(text); parser.NextExpression(); {
		switch expression := parser.Expression(); expression.Kind {
		case unstable.KeyValue:
			current.assign(expression)
		case unstable.Table:
			current = root.descend(expression.Key())
		case unstable.ArrayTable:
			array := root.descend(expression.Key())
			array.kind = unstable.Array
			current = array.add("", int(expression.Child().Raw.Offset))
		}
	}
	return root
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

func (n *node) assign(pair *unstable.Node) {
	child := n.descend(pair.Key())
	child.fill(pair.Value())
	// The parser gives an inline table only its opening brace.
	child.source.Length = pair.Raw.Offset + pair.Raw.Length - child.source.Offset
}

func (n *node) fill(value *unstable.Node) {
	n.kind, n.source = value.Kind, value.Raw
	for children := value.Children(); children.Next(); {
		if child := children.Node(); n.kind == unstable.Array {
			n.add("", max(n.offset, int(child.Raw.Offset))).fill(child)
		} else {
			n.assign(child)
		}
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

func (n *node) isTable() bool { return n.kind == unstable.Table || n.kind == unstable.InlineTable }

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

// find returns the value that starts at an offset, or nil.
func (n *node) find(offset int) *node {
	for _, item := range n.items {
		if found := item.find(offset); found != nil {
			return found
		}
	}
	if n.source.Length > 0 && int(n.source.Offset) == offset {
		return n
	}
	return nil
}

// list returns a list's values. A single value may stand for a list of one.
func (n *node) list() []*node {
	if n.kind == unstable.Array {
		return n.items
	}
	return []*node{n}
}

// item returns where to report a mistake about a list's value.
func (n *node) item(i int) *node { return n.list()[i] }

// key writes the path to the node, as in check[2].max.
func (n *node) key() string {
	switch {
	case n == nil || n.parent == nil && n.name == "":
		return ""
	case n.index > 0:
		return fmt.Sprintf("%s[%d]", n.parent.key(), n.index)
	}
	return strings.TrimPrefix(n.parent.key()+"."+Key(n.name), ".")
}
