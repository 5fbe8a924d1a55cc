// Package scan splits separated text into records, and holds what every reader of such text
// shares: the look at the start of a source and the sequential Reader.
//
// One scalar machine (record.go) defines how a Dialect reads. Runs of regular rows bypass it
// through vector kernels (window.go), which hand back any record that they are unsure of.
package scan

import (
	"bytes"
	"fmt"

	"github.com/tieout/tieout/sdk"
)

// MaxFields is the limit on a record's fields, for formats that have one.
const MaxFields = 100_000

// TooManyFields returns the refusal of a record past MaxFields.
func TooManyFields() error {
	return fmt.Errorf("%w: there are more fields than the limit of %d", sdk.ErrRefused, MaxFields)
}

// Syntax says how fields and records end.
type Syntax int

const (
	// Plain splits at the separator and the ending; every other byte is data.
	Plain Syntax = iota
	// Blanks is Plain, but splits at runs of spaces and tabs.
	Blanks
	// Strict is CSV in which a misplaced quote or a bare CR is an error.
	Strict
	// Lenient is CSV in which a misplaced quote is text and a bare CR ends a line. Records are
	// limited to MaxFields.
	Lenient
)

// Skip says which records are not rows.
type Skip int

const (
	// Nothing keeps every record.
	Nothing Skip = iota
	// Comments have # or ; as their first byte after any blanks.
	Comments
	// EmptyLines have no bytes at all.
	EmptyLines
	// BlankRows have nothing but blanks in any field.
	BlankRows
)

// A Dialect describes one kind of separated text.
type Dialect struct {
	Syntax    Syntax
	Skip      Skip
	Separator string // one byte unless Lenient
	Ending    byte   // LF, unless Plain or Blanks; CR if that is what lines of a Lenient source end in
	// Quote and Escape are one byte, or empty for none.
	Quote, Escape string
	// Up to Spare fields past the first Named are not counted if they are all blank.
	Named, Spare int
	// Habits reads what some writers do: spaces before a quoted field, an end-of-file byte, and ""
	// as the empty cell of a single column.
	Habits bool
	// Wrapped takes a record that is one quoted cell as the record within it.
	Wrapped bool
	// KeepsNull leaves an escaped N alone in a field as it is, since that is how dumps write a null.
	KeepsNull bool
}

func (d *Dialect) isCSV() bool { return d.Syntax == Strict || d.Syntax == Lenient }

// Dialect is equal for two dialects that read equal records, less their CR and LF, alike.
func (d *Dialect) Dialect() string {
	if !d.isCSV() || d.Escape != "" {
		return "" // a final CR may be data
	}
	return fmt.Sprintf("csv %q %q %t %t", d.Separator, d.Quote, d.Habits, d.Wrapped)
}

// GuessRecord returns the position just past what looks like the first record ending, or -1.
func (d *Dialect) GuessRecord(data []byte) int {
	quoted := d.Quote != "" && d.startsQuoted(data)
	for at := 0; ; {
		length := bytes.IndexByte(data[at:], d.Ending)
		if length < 0 {
			return -1
		}
		if d.Quote != "" {
			quoted = d.endsQuoted(data, at, at+length, quoted)
		}
		at += length + 1
		if quoted {
			continue
		}
		if d.Ending == '\r' && at < len(data) && data[at] == '\n' {
			at++
		}
		return at
	}
}

// startsQuoted judges by the first quote that can only open a field, or only close one.
func (d *Dialect) startsQuoted(data []byte) bool {
	const lookahead = 8 << 10
	data = data[:min(len(data), lookahead)]
	flipped := false
	for at := 0; ; {
		from, to := d.oddQuotes(data, at, len(data))
		if to == len(data) {
			return false
		}
		opens, closes := from == 0 || d.isBoundary(data[from-1]), d.isBoundary(data[to])
		switch {
		case opens && closes || from == 0:
			flipped = !flipped
		case opens:
			return flipped
		case closes:
			return !flipped
		}
		at = to
	}
}

// endsQuoted follows the quotes from one position to another.
func (d *Dialect) endsQuoted(data []byte, at, end int, quoted bool) bool {
	for {
		from, to := d.oddQuotes(data, at, end)
		if from == end {
			return quoted
		}
		quoted = !quoted && (from == 0 || d.isBoundary(data[from-1]))
		at = to
	}
}

// oddQuotes finds the next run of an odd number of quotes, or returns end twice.
func (d *Dialect) oddQuotes(data []byte, at, end int) (from, to int) {
	for {
		gap := bytes.IndexByte(data[at:end], d.Quote[0])
		if gap < 0 {
			return end, end
		}
		from = at + gap
		for at = from; at < end && data[at] == d.Quote[0]; {
			at++
		}
		if (at-from)%2 == 1 {
			return from, at
		}
	}
}

func (d *Dialect) isBoundary(c byte) bool {
	return c == '\n' || c == '\r' || c == d.Separator[0] || c == d.Separator[len(d.Separator)-1]
}
