package streamdiff

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/tieout/tieout/sdk"
)

// These bound a config once its aliases are written out.
const (
	maxExpandedBytes = 16 << 20
	maxValues        = 200_000
	maxDepth         = 64
)

type kind int

const (
	null kind = iota
	// A bare scalar had no quotes, so it may be a number or a boolean.
	bare
	quoted
	list
	mapping
)

// A value is a YAML node without aliases or merge keys. Scalars keep their text, so that a column
// named 2024 or no stays a name and a tolerance never becomes a float.
type value struct {
	kind  kind
	text  string
	line  int // 0 if it is not from the user's file
	items []*value
	// keys has a mapping's keys in their order.
	keys    []string
	members map[string]*value
}

func newMapping() *value { return &value{kind: mapping, members: map[string]*value{}} }

func (v *value) isScalar() bool { return v.kind == bare || v.kind == quoted }

func (v *value) set(key string, member *value) {
	if v.members[key] == nil {
		v.keys = append(v.keys, key)
	}
	v.members[key] = member
}

// at follows a dotted path. What is absent reads as null.
func (v *value) at(path string) *value {
	for key := range strings.SplitSeq(path, ".") {
		if v = v.members[key]; v == nil {
			return &value{}
		}
	}
	return v
}

// overlay merges over into v. An empty section leaves v's as it is.
func (v *value) overlay(over *value) {
	for _, key := range over.keys {
		under, member := v.members[key], over.members[key]
		if under != nil && under.kind == mapping && (member.kind == mapping || member.kind == null) {
			under.overlay(member)
		} else {
			v.set(key, member)
		}
	}
}

// An expander turns YAML nodes into values, within the limits.
type expander struct {
	values, bytes int
	warnings      []string
}

func (e *expander) parse(text []byte) (*value, error) {
	var document, next yaml.Node
	documents := yaml.NewDecoder(bytes.NewReader(text))
	if err := documents.Decode(&document); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	// A second document has never stopped a stored config from running.
	if err := documents.Decode(&next); err == nil && next.Content[0].ShortTag() != "!!null" || err != nil && !errors.Is(err, io.EOF) {
		e.warnings = append(e.warnings, "only the first document is run; give each comparison a file of its own")
	}
	if len(document.Content) == 0 {
		return newMapping(), nil
	}
	root, err := e.expand(document.Content[0], 0)
	if err == nil && root.kind != mapping {
		err = errors.New("a config is a mapping of sections, such as files, keys and compare")
	}
	return root, err
}

func (e *expander) expand(n *yaml.Node, depth int) (*value, error) {
	e.values, e.bytes = e.values+1, e.bytes+len(n.Value)
	if e.values > maxValues || e.bytes > maxExpandedBytes || depth > maxDepth {
		return nil, fmt.Errorf("%w: line %d: with its aliases written out, a config may have %d values, %d MB and %d levels",
			sdk.ErrRefused, n.Line, maxValues, maxExpandedBytes>>20, maxDepth)
	}
	v := &value{kind: quoted, text: n.Value, line: n.Line}
	switch {
	case n.Kind == yaml.AliasNode:
		return e.expand(n.Alias, depth+1)
	case n.Kind == yaml.ScalarNode && n.ShortTag() == "!!null":
		v.kind = null
	case n.Kind == yaml.ScalarNode && n.Style == 0:
		v.kind = bare
	}
	for _, child := range n.Content {
		item, err := e.expand(child, depth+1)
		if err != nil {
			return nil, err
		}
		v.items = append(v.items, item)
	}
	switch n.Kind {
	case yaml.SequenceNode:
		v.kind = list
	case yaml.MappingNode:
		return e.mapping(v)
	}
	return v, nil
}

// mapping pairs up the keys and members that alternate in v.
func (e *expander) mapping(v *value) (*value, error) {
	m := newMapping()
	m.line = v.line
	var merged []*value
	for pair := range slices.Chunk(v.items, 2) {
		switch key, member := pair[0], pair[1]; {
		case key.kind == list || key.kind == mapping:
			return nil, fmt.Errorf("line %d: a key must be plain text", key.line)
		case key.kind == bare && key.text == "<<" && member.kind == list:
			merged = append(merged, member.items...)
		case key.kind == bare && key.text == "<<":
			merged = append(merged, member)
		default:
			if m.members[key.text] != nil {
				e.warnings = append(e.warnings, fmt.Sprintf("line %d: %q is given twice, and the later one counts", key.line, key.text))
			}
			m.set(key.text, member)
		}
	}
	for _, from := range merged {
		if from.kind != mapping {
			return nil, fmt.Errorf("line %d: << takes a mapping or a list of them", from.line)
		}
		for _, key := range from.keys {
			if m.members[key] == nil {
				m.set(key, from.members[key])
			}
		}
	}
	return m, nil
}

// parseBool reads YAML 1.1's booleans, as PyYAML does.
func parseBool(text string) (truth, ok bool) {
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		return true, true
	case "false", "no", "off":
		return false, true
	}
	return false, false
}

func (v *value) appendJSON(dst []byte) []byte {
	switch v.kind {
	case null:
		return append(dst, "null"...)
	case list:
		dst = append(dst, '[')
		for i, item := range v.items {
			dst = item.appendJSON(append(dst, ","[:min(i, 1)]...))
		}
		return append(dst, ']')
	case mapping:
		dst = append(dst, '{')
		for i, key := range v.keys {
			dst = appendJSONString(append(dst, ","[:min(i, 1)]...), key)
			dst = v.members[key].appendJSON(append(dst, ':'))
		}
		return append(dst, '}')
	case bare:
		if truth, ok := parseBool(v.text); ok {
			return strconv.AppendBool(dst, truth)
		}
		if json.Valid([]byte(v.text)) {
			return append(dst, v.text...)
		}
	}
	return appendJSONString(dst, v.text)
}

func appendJSONString(dst []byte, text string) []byte {
	out := bytes.NewBuffer(dst)
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}
