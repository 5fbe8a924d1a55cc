package main

import (
	"fmt"
	"slices"

	"github.com/parquet-go/parquet-go/format"

	"github.com/tieout/tieout/sdk"
)

const maxNestedBytes = 128 << 20

// An assembler puts a nested column's values together from its leaves, as pages of JSON.
type assembler struct {
	root   *node
	leaves []leafReader // in the order of root.leaves
	json   leaf         // of the pages that it makes
	pools  *pools
	left   int64 // rows of the row group
	start  int   // of the current row's text
	text   []byte
	err    error
}

func newAssembler(r *reader, root *node) *assembler {
	a := &assembler{root: root, pools: r.pools}
	a.json = leaf{valueType: valueType{format: formatText, verbatim: true}, levels: levels{maxDefinition: 1}}
	for _, l := range root.leaves {
		a.leaves = append(a.leaves, leafReader{chunk: chunk{reader: r, leaf: l}})
	}
	return a
}

func (a *assembler) startGroup(group *format.RowGroup) {
	for i := range a.leaves {
		l := &a.leaves[i]
		l.startGroup(group)
		l.rows, l.peeked = 0, false
	}
	a.left = group.NumRows
}

// nextPage skips nothing, as a row's place in a leaf is known only by reading up to it.
func (a *assembler) nextPage(skip int64) (*page, int64, error) {
	p := a.pools.page(&a.json)
	var data, present []byte
	for p.offsets = []uint32{0}; a.left > 0 && len(data)+p.entries < batchBytes; a.left-- {
		if p.entries%8 == 0 {
			present = append(present, 0)
		}
		if a.start = len(data); a.isDefined(a.root, a.root.maxDefinition) {
			data = a.appendValue(data, a.root)
			present[p.entries/8] |= 1 << (p.entries % 8)
			p.offsets = append(p.offsets, uint32(len(data)))
		}
		if p.entries++; a.err == nil {
			a.checkRowEnd()
		}
		if a.err != nil {
			return nil, 0, a.err
		}
	}
	p.data = data
	p.definitions = rleDecoder{packed: present, left: p.entries, width: 1}
	return p, skip, nil
}

func (a *assembler) checkRowEnd() {
	for i := range a.leaves {
		if l := &a.leaves[i]; a.peek(l) != (a.left > 1) || l.peeked && l.repetition != 0 {
			a.fail(errLeavesDisagree())
		}
	}
}

func errLeavesDisagree() error { return damaged("the parts of a nested value do not fit together") }

func (a *assembler) fail(err error) {
	if a.err == nil {
		a.err = err
	}
}

func (a *assembler) reader(l *leaf) *leafReader { return &a.leaves[l.index-a.root.leaves[0].index] }

// peek reports whether a leaf has another entry, whose levels it then holds.
func (a *assembler) peek(l *leafReader) bool {
	if !l.peeked && a.err == nil {
		a.err = l.readLevels()
	}
	return l.peeked && a.err == nil
}

// isDefined reports whether a node's next entry reaches a level. If not, it consumes the entry,
// which every leaf below has.
func (a *assembler) isDefined(n *node, level uint32) bool {
	if first := a.reader(n.leaves[0]); a.peek(first) && first.definition >= level {
		return true
	}
	for _, below := range n.leaves {
		l := a.reader(below)
		if !a.peek(l) || l.definition >= level {
			a.fail(errLeavesDisagree())
		}
		l.peeked = false
	}
	return false
}

func (a *assembler) appendNode(dst []byte, n *node) []byte {
	if len(dst)-a.start > maxNestedBytes {
		a.fail(fmt.Errorf("%w: a nested value is longer than the limit of %d MiB", sdk.ErrRefused, maxNestedBytes>>20))
	}
	if !a.isDefined(n, n.maxDefinition) {
		return append(dst, "null"...)
	}
	return a.appendValue(dst, n)
}

// appendValue appends a node that is not null.
func (a *assembler) appendValue(dst []byte, n *node) []byte {
	switch n.shape {
	case listShape:
		return append(a.appendItems(append(dst, '['), n), ']')
	case mapShape:
		return append(a.appendItems(append(dst, '{'), n), '}')
	case structShape:
		dst = append(dst, '{')
		for _, member := range n.children {
			dst = append(a.appendNode(append(appendQuoted(dst, member.name), ':'), member), ',')
		}
		return append(dst[:len(dst)-1], '}')
	}
	var err error
	if a.text, err = a.reader(n.leaves[0]).appendText(a.text[:0]); err != nil {
		a.fail(err)
	}
	if isBare(n.leaves[0].field.Kind, a.text) {
		return append(dst, a.text...)
	}
	return appendQuoted(dst, a.text)
}

func (a *assembler) appendItems(dst []byte, n *node) []byte {
	if !a.isDefined(n, n.maxDefinition+1) {
		return dst
	}
	for first := a.reader(n.leaves[0]); ; dst = append(dst, ',') {
		start := len(dst)
		if dst = a.appendNode(dst, n.children[0]); n.shape == mapShape {
			if dst[start] != '"' {
				dst = appendQuoted(dst[:start], slices.Clone(dst[start:]))
			}
			if dst = append(dst, ':'); len(n.children) == 2 {
				dst = a.appendNode(dst, n.children[1])
			} else {
				dst = append(dst, "null"...)
			}
		}
		if !a.peek(first) || first.repetition <= n.maxRepetition {
			return dst
		}
	}
}

// A leafReader reads a chunk an entry at a time.
type leafReader struct {
	chunk
	cursor
	repetitions rleDecoder
	// peeked says that the levels are those of an entry that has yet to be consumed.
	peeked                 bool
	repetition, definition uint32
}

func (l *leafReader) readLevels() (err error) {
	if l.rows == 0 {
		if l.left <= 0 {
			return nil
		}
		p, _, err := l.nextPage(0)
		if err != nil {
			return err
		}
		l.page.release()
		l.cursor, l.repetitions = newCursor(p), p.repetitions
	}
	if l.repetition, err = l.repetitions.readOne(); err == nil {
		l.definition, err = l.definitions.readOne()
	}
	l.rows, l.peeked = l.rows-1, true
	return err
}

// appendText consumes an entry that has a value.
func (l *leafReader) appendText(dst []byte) ([]byte, error) {
	if l.peeked = false; l.definition != l.leaf.maxDefinition {
		return dst, errLeavesDisagree()
	}
	d := l.page.dictionary
	if l.value++; d == nil {
		return l.leaf.format(dst, l.page.value(l.value-1)), nil
	}
	code, err := l.codes.readOne()
	if err == nil {
		err = d.check([]uint32{code})
	}
	if err != nil {
		return dst, err
	}
	return append(dst, d.text.At(int(code))...), nil
}
