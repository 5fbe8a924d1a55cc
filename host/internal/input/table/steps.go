package table

import (
	"context"

	"github.com/tieout/tieout/sdk"
)

// Steps fill, derive and filter the rows of one input.
type Steps interface {
	// Columns returns the names after the steps, and the type of each derived column by its position.
	Columns() (names []string, derived map[int]sdk.Field)
	// Filters reports whether rows may be dropped, and Ordered whether a row depends on earlier ones.
	Filters() bool
	Ordered() bool
	// Project prepares to compute some ascending columns, and with filter to drop rows.
	Project(columns []int, filter bool) Projection
}

// A Projection turns chunks of a source's own columns into chunks of those that were asked for.
type Projection struct {
	// Reads has the source's columns that are needed, in ascending order.
	Reads []int
	// NewTransform returns a function, for one goroutine, that replaces a chunk's Cells and Stride,
	// appends to its Data, and calls Select to drop rows. Before an error, it drops the row at fault
	// and all after it. An empty cell is a null if its Off is NullOffset.
	NewTransform func() func(*Chunk) error
}

func (in *Input) bindSteps(ctx context.Context) (err error) {
	if in.steps, err = in.Shape(ctx, in); err == nil {
		in.Columns, in.schema.Derived = in.steps.Columns()
		in.schema.Filters = in.steps.Filters()
	}
	return err
}

// ordered reports steps that rule out reading a row without those before it.
func (in *Input) ordered() bool { return in.steps != nil && in.steps.Ordered() }

func (in *Input) project(columns []int, filter bool) Projection {
	if in.steps == nil {
		return Projection{Reads: columns, NewTransform: func() func(*Chunk) error { return nil }}
	}
	return in.steps.Project(columns, filter)
}

// Select keeps some of the chunk's Rows, in ascending order. Their Cells are the caller's to move.
func (c *Chunk) Select(rows []int32) {
	if len(rows) == len(c.Rows) {
		return
	}
	if cap(c.numberBuffer) < max(len(rows), 1) {
		c.numberBuffer = make([]int64, 2*len(rows)+1)
	}
	numbers, all := c.numberBuffer[:len(rows)], c.Rows
	for i, row := range rows {
		numbers[i], all[i] = c.First+int64(row), all[row]
	}
	c.Rows, c.Numbers = all[:len(rows)], numbers
}
