// Package expr gives types to SQL's scalar expressions, and evaluates them a column at a time in
// exact decimals.
package expr

import (
	"maps"
	"slices"

	"github.com/tieout/tieout/host/internal/input/shape/syntax"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/value/rule"
	"github.com/tieout/tieout/sdk"
)

// Settings say how a Scope reads cells.
type Settings struct {
	// Reader returns the reader of a column. For a text that is no column's, the name is empty.
	Reader func(name string, field sdk.Field) *rule.Reader
	// Plain reads literals, to which no notation or layout applies.
	Plain *rule.Reader
	// NullTexts are blank.
	NullTexts []string
	// Lookup loads a mapping.
	Lookup func(Lookup) (*Mapping, error)
}

// A Scope is the columns that expressions may name: an input's, and those derived so far.
type Scope struct {
	Settings
	in      *table.Input
	binder  *table.Binder
	derived map[int]*Expr
}

// NewScope returns the scope of an input's columns.
func NewScope(in *table.Input, settings Settings) *Scope {
	return &Scope{Settings: settings, in: in, binder: table.NewBinder(in.Columns), derived: map[int]*Expr{}}
}

// An Expr is a compiled expression. Once its scope is complete, goroutines may share it.
type Expr struct {
	term
	// Reads has the input's columns that it depends on.
	Reads map[int]bool
}

// Condition compiles an expression for Filter.
func (s *Scope) Condition(tree *syntax.Node) (*Expr, error) {
	c := &compiler{Scope: s, reads: map[int]bool{}}
	return &Expr{c.as(truthKind, c.compile(tree)), c.reads}, c.err
}

// Derive compiles an expression for Write, and adds it as a column or in place of the one of that
// name. It returns the column's position.
func (s *Scope) Derive(name, tree *syntax.Node) (int, *Expr, error) {
	c := &compiler{Scope: s, reads: map[int]bool{}}
	e := &Expr{c.compile(tree), c.reads}
	found := s.binder.Matches(name.Text)
	switch {
	case len(found) > 1:
		c.check(name, s.binder.Ambiguous(name.Text, found))
	case len(found) == 0:
		found = []int{len(s.binder.Names())}
		s.binder.Add(name.Text)
	}
	s.derived[found[0]] = e
	return found[0], e, c.err
}

// column compiles a name.
func (c *compiler) column(n *syntax.Node) term {
	position, err := c.binder.Find(n.Text)
	if !c.check(n, err) {
		return term{}
	}
	if e := c.derived[position]; e != nil {
		maps.Copy(c.reads, e.Reads)
		e.term = e.shared()
		return e.term
	}
	c.reads[position] = true
	field := c.in.Field(position)
	t := term{kind: cellKind, text: c.cells(position), at: n, reader: c.Reader(c.in.Columns[position], field), column: position, cheap: true}
	if c.in.Derived(position) { // by the steps that made this input
		kinds := map[sdk.Kind]kind{sdk.KindUnknown: cellKind, sdk.KindDecimal: numberKind, sdk.KindDate: dateKind, sdk.KindTimestamp: timestampKind}
		return c.as(kinds[field.Kind], t)
	}
	return t
}

func (s *Scope) cells(column int) node[sdk.Span] {
	cells := func(b *Batch, rows []int32) []sdk.Span {
		slot, _ := slices.BinarySearch(b.columns, column)
		out, cells, stride := borrow[sdk.Span](b), b.cells, len(b.columns)
		for _, row := range rows {
			out[row] = cells[int(row)*stride+slot]
		}
		return out
	}
	if len(s.NullTexts) == 0 {
		return cells
	}
	return apply(cells, func(b *Batch, _ int32, cell sdk.Span) sdk.Span {
		if slices.Contains(s.NullTexts, string(b.bytes(cell))) {
			return sdk.Span{}
		}
		return cell
	})
}

// Field returns the type of a number, a date or a timestamp, and is zero for anything else.
func (e *Expr) Field() sdk.Field {
	return sdk.Field{Kind: map[kind]sdk.Kind{numberKind: sdk.KindDecimal, dateKind: sdk.KindDate, timestampKind: sdk.KindTimestamp}[e.kind]}
}

// Filter appends to kept, which may be rows[:0], the rows for which a condition is true.
func (e *Expr) Filter(b *Batch, kept, rows []int32) []int32 {
	truths := e.truth(b, rows)
	kept = slices.Grow(kept, len(rows))
	n, kept := len(kept), kept[:cap(kept)]
	for _, row := range rows {
		step := 0 // so that the compiler needs no branch
		if truths[row].value {
			step = 1
		}
		kept[n], n = row, n+step
	}
	release(b, truths)
	return kept[:n]
}

// Write computes some rows as text, and stores the nth of them at cells[n*stride]. With nulls, a
// blank that is no text is stored as a null.
func (e *Expr) Write(b *Batch, rows []int32, cells []sdk.Span, stride int, nulls bool) {
	texts, blank := e.asText()(b, rows), sdk.Span{}
	if nulls && e.kind != textKind {
		blank.Off = table.NullOffset
	}
	for i, row := range rows {
		if cells[i*stride] = texts[row]; texts[row].Len == 0 && e.kind != cellKind {
			cells[i*stride] = blank
		}
	}
	release(b, texts)
}
