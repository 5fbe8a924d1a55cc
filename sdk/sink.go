package sdk

import "context"

// A Sink stores a run's result tables.
type Sink struct {
	Name, Help string
	Options    []Option
	// Deliver stores all the tables or none: nil means committed.
	Deliver func(context.Context, *Delivery) error
	_       struct{}
}

// A Delivery is what a Sink receives.
type Delivery struct {
	Tables []Table
	// Options holds the declared options that were given or have a default.
	Options map[string]string
	_       struct{}
}

// A Table is one named result.
type Table struct {
	Name    string
	Columns []Column
	Keys    int // how many leading columns are the key
	Rows    int64
	// Open starts a pass over the rows, each with one cell per column. It may be called any
	// number of times; the caller closes each Reader.
	Open func(context.Context) (Reader, error)
	_    struct{}
}

// A Column describes one column of a Table. Names need not be unique.
type Column struct {
	Name string
	Type Type
	_    struct{}
}

// Type says how to read a column's text. In all but Text columns, an empty cell is null.
type Type int

const (
	// Text is any bytes.
	Text Type = iota
	// Integer fits in an int64.
	Integer
	// Decimal is exact and of any length: an optional minus, digits and an optional fraction.
	Decimal
	// Float is a binary80 value in digits that read back to it, or inf, -inf, nan or -nan.
	Float
)
