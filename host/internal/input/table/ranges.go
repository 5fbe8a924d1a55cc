package table

import (
	"errors"
	"io"

	"github.com/tieout/tieout/sdk"
)

// On a cluster, each process reads one range of one input, and only knows of the other input.

// A Position is a record boundary, with the data records and physical lines that stand before it.
type Position struct{ Offset, Records, Lines int64 }

// A Range holds the records that start from a Position up to, but not at, the offset Stop.
type Range struct {
	Position
	Stop int64
}

// Splittable reports whether the input can be read in ranges.
func (in *Input) Splittable() bool {
	_, byFile := in.reader.(restrictable)
	return !in.ordered() && (byFile || in.splitter != nil && in.bytes.Seekable())
}

// A restrictable is a Reader of several Files that can leave out those that start outside a range.
type restrictable interface {
	Restrict(from, stop, rowsBefore int64) (end int64)
}

// End returns where the last Scan stopped.
func (in *Input) End() Position { return in.end }

// GuessBoundary returns where the first record at or after an offset seems to start. Only the End
// of the range before can confirm it.
func (in *Input) GuessBoundary(offset int64) (int64, error) {
	if in.splitter == nil {
		return in.Files.Boundary(offset), nil
	}
	window := make([]byte, blockBytes, blockBytes+Padding)
	n, err := in.bytes.ReadAt(window, offset-1)
	if err != nil && !errors.Is(err, io.EOF) {
		return 0, in.Wrap(err)
	}
	if past := in.splitter.GuessRecord(window[:n]); past >= 0 {
		n = past
	}
	return offset - 1 + int64(n), nil
}

// Restrict narrows the next Scan to one range, if the input is splittable.
func (in *Input) Restrict(r Range) {
	if in.Splittable() {
		in.span = &r
	}
}

// A Description is what can be known of an input without opening it.
type Description struct {
	Columns []string
	Named   bool // tells no names from none at all
	Schema  schema
	Head    []byte
	Start   Position // of the data, if the input is splittable
}

// Description describes the input.
func (in *Input) Description() Description {
	d := Description{Columns: in.Columns, Named: in.Columns != nil, Schema: in.schema, Head: in.Head()}
	if in.splitter != nil {
		d.Start.Offset, d.Start.Lines = in.splitter.FirstRecord()
	}
	return d
}

// Input returns an input that can be bound and named in errors, but not scanned.
func (d Description) Input(spec Spec) *Input {
	in := &Input{Spec: spec, schema: d.Schema, head: d.Head}
	if d.Named {
		in.Columns = append([]string{}, d.Columns...)
	}
	return in
}

// A Reading is what a scan learned about an input.
type Reading struct {
	Rows, LeftOut int64
	Short         ShortRows
	Warnings      []string
	Suspicions    []sdk.Suspicion
}

// Reading returns what the scans so far have learned.
func (in *Input) Reading() Reading {
	return Reading{in.Rows(), in.LeftOut(), in.short, in.readerWarnings(), in.Suspicions()}
}

// Absorb adds what another process learned by scanning a range of the same source. Ranges come in order.
func (in *Input) Absorb(r Reading) {
	in.rows.Add(r.Rows)
	in.filtered.Add(r.LeftOut)
	in.noteShort(r.Short)
	in.suspicions = appendNewKinds(in.suspicions, r.Suspicions)
	if len(r.Warnings) > 0 {
		in.warnings = r.Warnings
	}
}
