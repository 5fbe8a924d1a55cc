package table

import (
	"slices"

	"github.com/tieout/tieout/sdk"
)

// NullOffset is the Off of a null, and of no other empty cell, while a chunk's cells are moved
// about. A cell thus takes its nullness with it.
const NullOffset = 1

// markNulls moves the chunk's bitmap of nulls into its cells.
func (c *Chunk) markNulls() {
	for i, cell := range c.Cells {
		if cell.Len == 0 {
			if c.Cells[i].Off = 0; c.IsNull(i) {
				c.Cells[i].Off = NullOffset
			}
		}
	}
}

// collectNulls undoes markNulls.
func (c *Chunk) collectNulls() {
	words := (len(c.Cells) + 63) / 64
	c.Nulls = slices.Grow(c.Nulls[:0], words)[:words]
	clear(c.Nulls)
	used := 0
	for i, cell := range c.Cells {
		if cell == (sdk.Span{Off: NullOffset}) {
			c.Nulls[i>>6] |= 1 << (i & 63)
			c.Cells[i].Off, used = 0, i>>6+1
		}
	}
	c.Nulls = c.Nulls[:used]
}
