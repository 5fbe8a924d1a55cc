package report

import (
	"context"
	"errors"
	"io"

	"github.com/tieout/tieout/formats/internal/render/figure"
	"github.com/tieout/tieout/formats/internal/render/phrase"
	"github.com/tieout/tieout/sdk"
)

// Limits bound a report. Every quantity that an input controls is under one of them.
type Limits struct {
	Cell, Message int // characters
	Names         int // in a sentence
	Columns       int // of an input, across a grid
	Examples      int // rows of the inputs, of each kind
	Searched      int // bytes of further rows of each kind, for a filter
	Lines         int // groups, keys of a summary, columns with mismatches
	Listed        int // checks, tests and the contributions that the user asked for
	Parts         int // summaries and bridged columns
	Groups        int // groups of one bridge whose rows are shown
	Charts        int // groups of one bridge with a chart of their own
	Tables        int // lines for the tables of a collection
	Details       int // tables of a collection that are shown in detail
	// Width is the characters in which a changed row may stand on one line, left beside right.
	// A row that needs more gets a line for each changed cell.
	Width int

	// EveryKey streams summaries whole.
	EveryKey bool
	// Standalone adds what a command otherwise says on stderr, and what its author knows already.
	Standalone bool
}

func (l Limits) halved() Limits {
	for _, limit := range []*int{&l.Names, &l.Columns, &l.Examples, &l.Lines, &l.Listed, &l.Parts, &l.Groups, &l.Charts, &l.Tables, &l.Details} {
		*limit -= *limit / 2
	}
	l.Cell, l.Message, l.Searched = max(l.Cell*3/4, 16), max(l.Message*3/4, 40), l.Searched/4
	return l
}

// WriteWithin tightens the limits until the document fits in maxBytes, which at their tightest
// it does by a wide margin.
func WriteWithin(ctx context.Context, to io.Writer, out *sdk.Output, l Limits, maxBytes int, layOut func(io.Writer, *Report) error) error {
	for ; ; l = l.halved() {
		r, err := New(ctx, out, l)
		if err != nil {
			return err
		}
		document := cappedBuffer{maxBytes: maxBytes}
		if err = layOut(&document, r); err == nil {
			_, err = to.Write(document.bytes)
		}
		if !errors.Is(err, errTooLarge) || l == l.halved() {
			return err
		}
	}
}

var errTooLarge = errors.New("the report does not fit its format")

// A cappedBuffer stops a layout as soon as it is too large.
type cappedBuffer struct {
	bytes    []byte
	maxBytes int
}

func (b *cappedBuffer) Write(p []byte) (int, error) {
	if len(b.bytes)+len(p) > b.maxBytes {
		return 0, errTooLarge
	}
	b.bytes = append(b.bytes, p...)
	return len(p), nil
}

func (l Limits) value(cell string) phrase.Phrase   { return phrase.Cell(cell, l.Cell) }
func (l Limits) message(text string) phrase.Phrase { return phrase.Message(text, l.Message) }

// optional shows a cell in a column where many are blank.
func (l Limits) optional(cell string) phrase.Phrase {
	if cell == "" {
		return nil
	}
	return l.value(cell)
}

func (l Limits) values(cells []string) (shown []phrase.Phrase) {
	for _, cell := range cells {
		shown = append(shown, l.value(cell))
	}
	return shown
}

// list shows the first few of some cells or names, and fullList as many as a paragraph can hold.
func (l Limits) list(cells []string) phrase.Phrase {
	return phrase.List(l.values(first(cells, l.Names)), len(cells))
}

func (l Limits) fullList(cells []string) phrase.Phrase {
	return phrase.List(l.values(first(cells, max(l.Names, l.Listed/5))), len(cells))
}

// key shows a cell by which a reader may look for its line.
func (l Limits) key(cell string) Cell {
	c := Cell{Text: l.value(cell)}
	if l.Searched > 0 && c.Text.String() != cell {
		c.Typed = phrase.Typed(cell[:min(len(cell), 4*l.Message)])
	}
	return c
}

// amount shows an exact decimal, and change shows one with its sign.
func (l Limits) amount(decimal string) phrase.Phrase {
	if len(decimal) > l.Message {
		return phrase.Of(figure.Scientific(decimal))
	}
	return phrase.Of(figure.Grouped(decimal))
}

func (l Limits) change(decimal string) phrase.Phrase {
	return phrase.Of(figure.Plus(decimal) + l.amount(decimal).String())
}

func first[T any](items []T, n int) []T { return items[:min(n, len(items))] }
