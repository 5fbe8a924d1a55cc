package main

import (
	"cmp"
	"fmt"

	"github.com/parquet-go/parquet-go/format"

	"github.com/tieout/tieout/plugins/internal/canonical"
	"github.com/tieout/tieout/sdk"
)

const maxSchemaDepth = 200

// A leaf is a field that has values, and thus a chunk in each row group.
type leaf struct {
	valueType
	index int // among a row group's chunks
	levels
}

// levels counts the fields on a path from the root that are not required, and those that repeat.
type levels struct{ maxDefinition, maxRepetition uint32 }

type shape int

const (
	valueShape shape = iota
	structShape
	listShape
	mapShape
)

// A node is a field as its values read: the groups that only wrap a list or a map are left out.
type node struct {
	name  string
	shape shape
	// An entry defined below this level is a null, and for a list or a map at this level, empty.
	levels
	children []*node // a struct's members, a list's element, or a map's key and any value
	leaves   []*leaf
	// unreadable is reported only if the column is wanted.
	unreadable error
}

func (n *node) adopt(child *node) *node {
	n.children, n.leaves = append(n.children, child), append(n.leaves, child.leaves...)
	n.unreadable = cmp.Or(n.unreadable, child.unreadable)
	return n
}

// field describes a top-level node.
func (n *node) field() sdk.Field {
	field := sdk.Field{Kind: sdk.KindJSON, Declared: [...]string{structShape: "STRUCT", listShape: "LIST", mapShape: "MAP"}[n.shape]}
	if n.shape == valueShape {
		field = n.leaves[0].field
	}
	field.NotNull = n.maxDefinition == 0
	return field
}

func (n *node) vectorType() sdk.VectorType {
	if n.shape == valueShape {
		return n.leaves[0].vector
	}
	return sdk.VectorType{Kind: sdk.KindText}
}

// An element is one of the schema's own tree.
type element struct {
	*format.SchemaElement
	children []element
}

func (e element) repeats() bool { return e.RepetitionType.V == format.Repeated }

// cutTree takes one element and its descendants off a schema, which lists them depth first.
func cutTree(schema []format.SchemaElement, depth int) (e element, rest []format.SchemaElement, err error) {
	if len(schema) == 0 {
		return e, nil, damaged("the schema is not a tree")
	}
	if depth > maxSchemaDepth {
		return e, nil, fmt.Errorf("%w: the schema is nested deeper than the limit of %d levels", sdk.ErrRefused, maxSchemaDepth)
	}
	e.SchemaElement, rest = &schema[0], schema[1:]
	for (depth == 0 || !e.Type.Valid) && len(e.children) < int(e.NumChildren.V) {
		var child element
		if child, rest, err = cutTree(rest, depth+1); err != nil {
			return e, nil, err
		}
		e.children = append(e.children, child)
	}
	return e, rest, nil
}

func topColumns(footer *format.FileMetaData, style canonical.Style) (columns []*node, err error) {
	root, rest, err := cutTree(footer.Schema, 0)
	if err != nil {
		return nil, err
	}
	if len(rest) > 0 {
		return nil, damaged("the schema is not a tree")
	}
	b := nodeBuilder{style: style}
	for _, e := range root.children {
		columns = append(columns, b.field(e, levels{}))
	}
	for _, group := range footer.RowGroups {
		if len(group.Columns) != b.leaves {
			return nil, damaged("a row group does not have the columns of the schema")
		}
	}
	return columns, nil
}

type nodeBuilder struct {
	style  canonical.Style
	leaves int
}

func (l levels) repeated() levels { return levels{l.maxDefinition + 1, l.maxRepetition + 1} }

// field applies an element's repetition. One that repeats with no annotation is a list.
func (b *nodeBuilder) field(e element, parent levels) *node {
	if e.repeats() {
		return (&node{name: e.Name, shape: listShape, levels: parent}).adopt(b.value(e, parent.repeated()))
	}
	if e.RepetitionType.V == format.Optional {
		parent.maxDefinition++
	}
	return b.value(e, parent)
}

// value applies an element's type.
func (b *nodeBuilder) value(e element, at levels) *node {
	n := &node{name: e.Name, levels: at}
	if e.Type.Valid {
		l := &leaf{index: b.leaves, levels: at}
		l.valueType, n.unreadable = newValueType(e.SchemaElement, b.style)
		n.leaves, b.leaves = []*leaf{l}, b.leaves+1
		return n
	}
	n.shape = structShape
	members, wraps := e.children, len(e.children) == 1 && e.children[0].repeats()
	switch logicalType(e.SchemaElement).(type) {
	case *format.ListType:
		if wraps {
			n.shape = listShape
			return n.adopt(b.listElement(e, at.repeated()))
		}
	case *format.MapType:
		if wraps && (len(members[0].children) == 1 || len(members[0].children) == 2) {
			n.shape, members, at = mapShape, members[0].children, at.repeated()
		}
	case *format.VariantType:
		n.unreadable = errNoText("a VARIANT")
	}
	if len(members) == 0 {
		n.unreadable = errNoText("a struct with no members")
	}
	for _, member := range members {
		n.adopt(b.field(member, at))
	}
	return n
}

// listElement follows the specification's rules for the lists of older writers, in which the
// repeated field is itself the element.
func (b *nodeBuilder) listElement(list element, at levels) *node {
	repeated := list.children[0]
	if len(repeated.children) != 1 || repeated.children[0].repeats() || repeated.Name == "array" || repeated.Name == list.Name+"_tuple" {
		return b.value(repeated, at)
	}
	return b.field(repeated.children[0], at)
}
