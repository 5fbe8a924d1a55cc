package table

import (
	"encoding/binary"
	"slices"

	"github.com/tieout/tieout/host/internal/storage/pack"
	"github.com/tieout/tieout/sdk"
)

// A source that is not read as text is made fit to reread by spooling its subscribed cells. A
// spooled row ends in rowEnd, so that a CR or LF in its last cell is not taken for a line ending.
const rowEnd = 0

// Spools reports that rows are reread from the spool, which has only the subscribed columns.
func (in *Input) Spools() bool { return in.spool != nil }

// A spooler packs chunks for one worker.
type spooler struct {
	slots  []int
	packed []byte
	starts []uint32
}

func (sp *spooler) spool(c *Chunk) error {
	sp.pack(c)
	s := c.side
	if err := s.spooling.Enter(c); err != nil {
		return err
	}
	c.Offset, s.offset = s.offset, s.offset+int64(len(c.Written))
	_, err := s.in.spool.Write(c.Written)
	if err == nil {
		s.spooling.Leave(c)
	}
	return err
}

func (sp *spooler) pack(c *Chunk) {
	sp.slots = sp.slots[:0]
	for slot := range c.Stride {
		sp.slots = append(sp.slots, slot)
	}
	room := len(c.Rows) + binary.MaxVarintLen32*len(c.Cells) + Padding
	for _, cell := range c.Cells {
		room += int(cell.Len)
	}
	sp.packed, sp.starts = slices.Grow(sp.packed[:0], room)[:room], append(sp.starts[:0], 0)
	at, data := 0, c.Data[:cap(c.Data)]
	for row := range c.Rows {
		at = pack.Put(sp.packed, at, data, c.Cells[row*c.Stride:], sp.slots)
		sp.packed[at] = rowEnd
		at++
		sp.starts = append(sp.starts, uint32(at))
	}
	c.Written, c.Starts = sp.packed[:at], sp.starts
}

// newUnspooler returns a Decoder of whole spooled rows.
func (in *Input) newUnspooler(columns []int) Decoder {
	wanted := make([]bool, len(in.needed))
	for _, column := range columns {
		wanted[in.Slot(column)] = true
	}
	return func(b *sdk.Batch, _ int, _ bool) ([]uint32, int, error) {
		for rest := b.Data; len(rest) > 0; rest = rest[1:] {
			for _, keep := range wanted {
				var n int
				if n, rest = pack.CutNumber(rest); keep {
					b.Cells = append(b.Cells, sdk.Span{Off: uint32(len(b.Data) - len(rest)), Len: uint32(n)})
				}
				rest = rest[n:]
			}
			b.Rows = append(b.Rows, sdk.Row{End: uint32(len(b.Cells))})
		}
		return nil, 0, nil
	}
}
