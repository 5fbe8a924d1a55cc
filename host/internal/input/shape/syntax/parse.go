package syntax

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tieout/tieout/sdk"
)

// Parse reads one expression. Its errors are of the type *Error.
func Parse(source string) (*Node, error) {
	p := newParser(source)
	return p.finish(p.or())
}

// ParseAssignment reads NAME = EXPRESSION, and returns the name as a Column.
func ParseAssignment(source string) (name, value *Node, err error) {
	p := newParser(source)
	t := p.next()
	if t.kind != word && t.kind != quotedName && t.kind != numeral || strings.TrimSpace(t.text) == "" || !p.accept("=") {
		p.fail(t, `expected NAME = EXPRESSION, with "double quotes" around a name of several words`)
	}
	name = &Node{Kind: Column, Text: t.text, Source: source, From: t.from, To: t.to}
	value, err = p.finish(p.or())
	return name, value, err
}

// A parser descends by precedence. After its first error it sees only the end.
type parser struct {
	source string
	tokens []token // those that remain
	last   token   // the latest taken
	depth  int
	err    error
}

func newParser(source string) *parser {
	p := &parser{source: source}
	if len(source) > MaxBytes {
		p.err = &Error{source, 0, fmt.Errorf("%w: an expression may be %d KiB long", sdk.ErrRefused, MaxBytes>>10)}
	} else {
		p.tokens, p.err = tokenize(source)
	}
	return p
}

func (p *parser) finish(n *Node) (*Node, error) {
	if t := p.peek(); t.kind == word && p.last.kind == word {
		p.fail(t, `expected an operator; a name of several words needs "double quotes"`)
	} else if t.kind != end {
		p.expected("an operator or the end")
	}
	if p.err != nil {
		return nil, p.err
	}
	return n, nil
}

func (p *parser) peek() token {
	if p.err != nil {
		return token{}
	}
	return p.tokens[0]
}

func (p *parser) next() token {
	if p.last = p.peek(); p.last.kind != end {
		p.tokens = p.tokens[1:]
	}
	return p.last
}

// accept takes the next token if it is one of some keywords or symbols.
func (p *parser) accept(texts ...string) bool {
	found := slices.ContainsFunc(texts, p.peek().is)
	if found {
		p.next()
	}
	return found
}

func (p *parser) require(text string) {
	if !p.accept(text) {
		p.expected(strings.ToUpper(text))
	}
}

func (p *parser) expected(what string) {
	if t := p.peek(); t.kind == end {
		p.fail(t, "expected %s, but the expression ends", what)
	} else {
		p.fail(t, "expected %s, not %.30q", what, p.source[t.from:t.to])
	}
}

func (p *parser) fail(at token, format string, args ...any) {
	if p.err == nil {
		p.err = &Error{p.source, at.from, fmt.Errorf(format, args...)}
	}
}

// node makes one that reaches from an offset to the latest token.
func (p *parser) node(kind Kind, text string, from int, args ...*Node) *Node {
	return &Node{Kind: kind, Text: text, Args: args, Source: p.source, From: from, To: p.last.to}
}

// nested parses one level further in.
func (p *parser) nested(parse func() *Node) *Node {
	if p.depth++; p.depth > MaxDepth {
		p.fail(p.last, "%w: an expression may be %d levels deep", sdk.ErrRefused, MaxDepth)
	}
	defer func() { p.depth-- }()
	return parse()
}

// list parses operands with one associative operator between them.
func (p *parser) list(operator string, operand func() *Node) *Node {
	from, args := p.peek().from, []*Node{operand()}
	for p.accept(operator) {
		args = append(args, operand())
	}
	if len(args) == 1 {
		return args[0]
	}
	return p.node(Operator, operator, from, args...)
}

// chain parses operands from left to right.
func (p *parser) chain(operand func() *Node, operators ...string) *Node {
	from, left := p.peek().from, operand()
	for p.accept(operators...) {
		operator := p.last.text
		left = p.node(Operator, operator, from, left, operand())
	}
	return left
}

func (p *parser) or() *Node      { return p.list("or", p.and) }
func (p *parser) and() *Node     { return p.list("and", p.not) }
func (p *parser) concat() *Node  { return p.list("||", p.sum) }
func (p *parser) sum() *Node     { return p.chain(p.product, "+", "-") }
func (p *parser) product() *Node { return p.chain(p.signed, "*", "/") }

func (p *parser) not() *Node {
	if from := p.peek().from; p.accept("not") {
		return p.node(Operator, "not", from, p.nested(p.not))
	}
	from, n := p.peek().from, p.comparison()
	if !p.accept("is") {
		return n
	}
	negated := p.accept("not")
	p.require("null")
	return p.negate(negated, p.node(Operator, "is null", from, n))
}

func (p *parser) negate(negated bool, n *Node) *Node {
	if negated {
		return p.node(Operator, "not", n.From, n)
	}
	return n
}

func (p *parser) comparison() *Node {
	from, args := p.peek().from, []*Node{p.concat()}
	negated := p.accept("not")
	operator := strings.Replace(strings.ToLower(p.peek().text), "!=", "<>", 1)
	switch {
	case p.accept("in"):
		p.require("(")
		args = append(args, p.arguments()...)
	case p.accept("between"):
		low := p.concat()
		p.require("and")
		args = append(args, low, p.concat())
	case p.accept("like", "ilike") || !negated && p.accept("=", "<>", "!=", "<", "<=", ">", ">="):
		args = append(args, p.concat())
	case negated:
		p.expected("IN, BETWEEN, LIKE or ILIKE")
	default:
		return args[0]
	}
	return p.negate(negated, p.node(Operator, operator, from, args...))
}

// arguments parses what follows an opening parenthesis.
func (p *parser) arguments() []*Node {
	args := []*Node{p.nested(p.or)}
	for p.accept(",") {
		args = append(args, p.nested(p.or))
	}
	p.require(")")
	return args
}

func (p *parser) signed() *Node {
	if sign := p.peek(); p.accept("-", "+") {
		return p.node(Operator, sign.text, sign.from, p.nested(p.signed))
	}
	return p.primary()
}

func (p *parser) primary() *Node {
	t := p.peek()
	name := strings.ToLower(t.text)
	switch {
	case p.accept("("):
		n := p.nested(p.or)
		p.require(")")
		return n
	case p.accept("case"):
		return p.nested(p.choice)
	case p.accept("null", "true", "false"):
		return p.node(Operator, name, t.from)
	case t.kind == end || t.kind == symbol || slices.ContainsFunc(strings.Fields(keywords), t.is):
		p.expected("a value")
	}
	switch p.next(); {
	case t.kind == quotedText:
		return p.node(String, t.text, t.from)
	case t.kind == numeral:
		return p.node(Number, t.text, t.from)
	case t.kind == word && p.accept("("):
		if p.accept(")") {
			return p.node(Call, name, t.from)
		}
		return p.node(Call, name, t.from, p.arguments()...)
	case t.is("date") && p.peek().kind == quotedText:
		return p.node(Date, p.next().text, t.from)
	case t.is("timestamp") && p.peek().kind == quotedText:
		return p.node(Timestamp, p.next().text, t.from)
	}
	return p.node(Column, t.text, t.from)
}

// keywords name a column only in double quotes.
const keywords = "and or not in between like ilike is when then else end"

// choice parses what follows CASE.
func (p *parser) choice() *Node {
	from, operator := p.last.from, "case"
	var args []*Node
	if !p.peek().is("when") {
		operator, args = "case of", append(args, p.or())
	}
	p.require("when")
	for more := true; more; more = p.accept("when") {
		condition := p.or()
		p.require("then")
		args = append(args, condition, p.or())
	}
	otherwise := p.node(Operator, "null", from)
	if p.accept("else") {
		otherwise = p.or()
	}
	p.require("end")
	return p.node(Operator, operator, from, append(args, otherwise)...)
}
