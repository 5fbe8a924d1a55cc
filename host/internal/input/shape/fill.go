package shape

import (
	"slices"

	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/value/text"
	"github.com/tieout/tieout/sdk"
)

// A filler gives each blank cell of some columns the last value above it, through one scan.
type filler struct {
	slots     []int
	nullTexts []string
	inOrder   table.Sequencer
	last      [][]byte // of each slot, in the chunks so far
}

// newFiller returns nil if none of the columns that are read is filled.
func newFiller(s *steps, reads []int) *filler {
	f := &filler{nullTexts: s.nullTexts}
	for slot, column := range reads {
		if slices.Contains(s.filled, column) {
			f.slots, f.last = append(f.slots, slot), append(f.last, nil)
		}
	}
	if f.slots == nil {
		return nil
	}
	return f
}

// fill waits its turn only for the blanks with which a chunk begins.
func (f *filler) fill(c *table.Chunk) error {
	leading := make([]int, len(f.slots))
	for i, slot := range f.slots {
		leading[i] = f.fillWithin(c, slot)
	}
	if err := f.inOrder.Enter(c); err != nil {
		return err
	}
	defer f.inOrder.Leave(c)
	for i, slot := range f.slots {
		if leading[i] > 0 && f.last[i] != nil {
			above := sdk.Span{Off: uint32(len(c.Data)), Len: uint32(len(f.last[i]))}
			c.Data = append(append(c.Data, f.last[i]...), '\n')
			for row := range leading[i] {
				c.Cells[row*c.Stride+slot] = above
			}
		}
		if leading[i] < len(c.Rows) {
			f.last[i] = append(f.last[i][:0], c.Cell(len(c.Rows)-1, slot)...)
		}
	}
	return nil
}

// fillWithin returns how many blanks have no value above them in the chunk.
func (f *filler) fillWithin(c *table.Chunk, slot int) (leading int) {
	for row := range c.Rows {
		cell := c.Cell(row, slot)
		switch {
		case len(text.Trim(cell)) > 0 && !slices.Contains(f.nullTexts, string(cell)):
		case row == leading:
			leading++
		default:
			c.Cells[row*c.Stride+slot] = c.Cells[(row-1)*c.Stride+slot]
		}
	}
	return leading
}
