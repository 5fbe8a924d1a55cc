// Package jsonl reads JSON Lines: one object to a line, whose fields are columns.
package jsonl

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tieout/tieout/formats/internal/option"
	"github.com/tieout/tieout/formats/internal/scan"
	"github.com/tieout/tieout/sdk"
)

// sampleBytes is how much of a source names its columns.
const sampleBytes = 4 << 20

// Format returns the jsonl format.
func Format() sdk.Format {
	return sdk.Format{
		Name:       "jsonl",
		Help:       "JSON objects, a line each or in an array; fields match by name, and numbers stay as written",
		Extensions: []string{".jsonl", ".ndjson", ".json"},
		Text:       true,
		Options: []sdk.Option{
			{Name: "fields", Help: "read these fields and ignore all others, as A,B"},
			{Name: "late-fields", Help: "fields that may first appear after the first 4 MiB, as A,B"},
		},
		Open: open,
	}
}

func open(_ context.Context, src *sdk.Source) (sdk.Reader, error) {
	options := option.Parser{Values: src.Options}
	only, late := options.List("fields"), options.List("late-fields")
	if options.Err != nil {
		return nil, options.Err
	}
	head := &scan.Head{Input: src.Input}
	if err := head.Grow(); err != nil {
		return nil, err
	}
	document := isDocument(head.Data)
	if document {
		head = &scan.Head{Input: newDocumentLines(head)}
	}
	g := &grammar{columns: map[string]int{}, strangers: admit}
	if len(only) > 0 {
		g.strangers = ignore
	}
	g.add(only...)
	if err := g.study(head); err != nil && document {
		return nil, withoutLines(err)
	} else if err != nil {
		return nil, err
	}
	if g.add(late...); len(g.names) == 0 {
		return nil, errors.New("the input is empty, or its first objects are; name its columns with the option fields")
	}
	if g.strangers == admit {
		g.strangers = reject
	}
	lines := scan.NewReader(head, scan.Place{}, g.names, g)
	if document {
		return documentReader{lines}, nil
	}
	return lines, nil
}

// A policy says what becomes of a field that is not one of the columns.
type policy int

const (
	admit policy = iota
	ignore
	reject
)

// A grammar reads objects as rows of known columns.
type grammar struct {
	names     []string
	columns   map[string]int // by name
	strangers policy
	spaced    bool // its writer puts a space after a colon
}

func (g *grammar) add(names ...string) {
	for _, name := range names {
		if _, known := g.columns[name]; !known {
			g.columns[name], g.names = len(g.names), append(g.names, name)
		}
	}
}

// study reads the records that start in the sample, for their names.
func (g *grammar) study(head *scan.Head) error {
	for {
		if err := head.Grow(); err != nil && !head.Final() {
			return err
		}
		if len(head.Data) <= sampleBytes && !head.Final() {
			continue
		}
		if err := head.CheckIsText(); err != nil {
			return err
		}
		b := sdk.Batch{Data: slices.Clip(head.Data)}
		starts, _, err := g.Decoder(scan.Projection{})(&b, sampleBytes, head.Final())
		if err != nil || head.Final() || starts[len(b.Rows)] >= sampleBytes {
			first, _, _ := bytes.Cut(head.Data, []byte("\n"))
			g.spaced = bytes.Contains(first, []byte(`": `))
			return err
		}
	}
}

// GuessRecord is never wrong, since JSON has no line feed inside a string.
func (g *grammar) GuessRecord(data []byte) int {
	if at := bytes.IndexByte(data, '\n'); at >= 0 {
		return at + 1
	}
	return -1
}

// Dialect also tells writers apart by their spacing, since equal rows of theirs would never be
// equal text.
func (g *grammar) Dialect() string { return fmt.Sprintf("jsonl %q %v", g.names, g.spaced) }
