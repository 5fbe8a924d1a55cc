package table

import (
	"context"
	"errors"
	"math/bits"

	"github.com/tieout/tieout/host/internal/input/location"
	"github.com/tieout/tieout/sdk"
)

// VectorTypes returns how each column is held in vectors, or nil if the input has only text, as one
// that is shaped does.
func (in *Input) VectorTypes() []sdk.VectorType {
	if vectorizer, ok := in.reader.(sdk.Vectorizer); ok && in.steps == nil {
		_, projects := in.reader.(sdk.Projector)
		if types := vectorizer.VectorTypes(); projects && len(types) == len(in.Columns) && len(types) > 0 {
			return types
		}
	}
	return nil
}

// SubscribeTyped is Subscribe for an input with VectorTypes, and at least one column. The consumer
// finds its columns in Chunk.Vectors, by slot, and counts rows with Chunk.Len. Rows and Cells are
// set too, but only if another consumer takes text or the input Spools.
func (in *Input) SubscribeTyped(consumer Consumer, columns ...int) {
	in.vectors = true
	in.subscribe(consumer, columns)
}

// formatVectors adds the text of a chunk's vectors.
func (c *Chunk) formatVectors(width int) {
	vectors := c.Vectors
	c.FormatVectors(width)
	c.Vectors = vectors
}

// Refetches reports whether Refetch can stand in for a spool.
func (in *Input) Refetches() bool {
	selector, ok := in.reader.(sdk.Selector)
	return ok && in.steps == nil && in.Format.Access != sdk.Stream && selector.Version() != ""
}

// Refetch opens the source again and passes some rows to a consumer, as text. Wanted has a bit for
// each row, from the lowest on. The chunks have the given ascending columns, their rows' Numbers,
// and Written and Starts as a spool of those columns would have them, with one start for each row.
func (in *Input) Refetch(ctx context.Context, workers int, wanted []uint64, columns []int, consumer Consumer) (err error) {
	rows := setBits(wanted)
	if len(rows) == 0 {
		return nil
	}
	opened, err := in.reopen(ctx)
	if err != nil {
		return in.Wrap(err)
	}
	defer func() { err = errors.Join(err, in.Wrap(opened.Close())) }()
	selector, ok := opened.Reader.(sdk.Selector)
	if !ok || selector.Version() != in.reader.(sdk.Selector).Version() {
		return in.Wrap(location.ErrChanged)
	}
	again := &Input{Spec: in.Spec, Columns: in.Columns, schema: in.schema, reader: opened.Reader, selected: rows}
	again.Inspect = false
	again.Subscribe(consumer, columns...)
	if err := Scan(ctx, workers, again)[0]; err != nil {
		return err
	}
	if again.Rows() != int64(len(rows)) {
		return in.Wrap(errSelection)
	}
	return in.Unchanged()
}

// reopen gives a format that reads no stream the same source again, which may be a copy.
func (in *Input) reopen(ctx context.Context) (*location.Opened, error) {
	if in.Open != nil {
		return in.Open(ctx, in.Spec)
	}
	reader, err := in.Format.Open(ctx, in.source)
	return &location.Opened{Reader: reader}, err
}

var errSelection = errors.New("the reader did not yield the rows that were selected")

func setBits(words []uint64) []int64 {
	count := 0
	for _, word := range words {
		count += bits.OnesCount64(word)
	}
	positions := make([]int64, 0, count)
	for i, word := range words {
		for ; word != 0; word &= word - 1 {
			positions = append(positions, int64(64*i+bits.TrailingZeros64(word)))
		}
	}
	return positions
}
