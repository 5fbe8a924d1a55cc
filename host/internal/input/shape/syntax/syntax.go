// Package syntax parses SQL's scalar expressions into trees.
package syntax

import (
	"fmt"
	"iter"
	"strings"
	"unicode"
)

// The limits of one expression. Parentheses, calls, CASE, NOT and signs each open a level.
const (
	MaxBytes = 64 << 10
	MaxDepth = 100
)

// A Kind says what a Node is.
type Kind uint8

// The kinds of Node. A literal's Text is its value, and any other's is its name.
const (
	Column Kind = iota
	String
	Number
	Date
	Timestamp
	// A Call's name is in lower case.
	Call
	// An Operator is one of + - * / || = <> < <= > >=, or and, or, not, in, between, like, ilike,
	// "is null", null, true, false, case or "case of". The Args of a case are its conditions and
	// results in turn, then what it is otherwise. Those of a "case of" start with its operand.
	Operator
)

// A Node is an expression, or a part of one.
type Node struct {
	Kind Kind
	Text string
	Args []*Node
	// Source is the whole text that was parsed, of which the node is the bytes From up to To.
	Source   string
	From, To int
}

// String returns the node as it was written.
func (n *Node) String() string { return n.Source[n.From:n.To] }

// All yields the node and those below it, in the order in which they start.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	more := yield(n)
	for i := 0; more && i < len(n.Args); i++ {
		more = n.Args[i].walk(yield)
	}
	return more
}

// Errorf returns an Error at the node.
func (n *Node) Errorf(format string, args ...any) error {
	return &Error{n.Source, n.From, fmt.Errorf(format, args...)}
}

// Quote returns a text as a literal.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// An Error is a mistake at one byte of an expression.
type Error struct {
	Source string
	At     int
	Err    error
}

func (e *Error) Unwrap() error { return e.Err }

// Error shows the mistake's surroundings, with a caret under it.
func (e *Error) Error() string {
	const shown = 60 // characters on each side
	before, after := []rune(e.Source[:e.At]), []rune(e.Source[e.At:])
	position := len(before) + 1
	if len(before) > shown {
		before = append([]rune("..."), before[len(before)-shown:]...)
	}
	if len(after) > shown {
		after = append(after[:shown], []rune("...")...)
	}
	line := strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, string(before)+string(after))
	return fmt.Sprintf("character %d: %v\n  %s\n  %s^", position, e.Err, line, strings.Repeat(" ", len(before)))
}
