package table

import (
	"encoding/binary"
	"slices"

	"github.com/tieout/tieout/host/internal/storage/pack"
	"github.com/tieout/tieout/sdk"
)

// A source whose rows cannot be decoded one at a time is made fit to reread by spooling its
// subscribed cells. A spooled row ends in rowEnd, so that a CR or LF in its last cell is not taken
// for a line ending.
const rowEnd = 0

// WillReread says, before the scan, that rows will be read again from Bytes. It needs a Keep.
func (in *Input) WillReread() {
	if in.spool == nil && (in.splitter == nil || in.ordered()) {
		in.spool = in.Keep()
	}
}

// Spools reports that rows are reread from the spool, which has only the subscribed columns.
func (in *Input) Spools() bool { return in.spool != nil }

// A spooler packs chunks for one worker.
type spooler struct {
	slots  []int
	packed []byte
	starts []uint32
}

func (sp *spooler) spool(c *Chunk, records int) error {
	if sp.pack(c); c.Numbers != nil {
		sp.addDropped(c, records)
	}
	s := c.side
	if err := s.spooling.Enter(c); err != nil {
		return err
	}
	c.Offset, s.spooled = s.spooled, s.spooled+int64(len(c.Written))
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
	at := 0
	for row := range c.Rows {
		at = pack.PutNulls(sp.packed, at, &c.Batch, row*c.Stride, sp.slots)
		sp.packed[at] = rowEnd
		at++
		sp.starts = append(sp.starts, uint32(at))
	}
	c.Written, c.Starts = sp.packed[:at], sp.starts
}

// addDropped gives each record that a filter dropped a start too, and no length.
func (sp *spooler) addDropped(c *Chunk, records int) {
	row := len(c.Rows)
	sp.starts = slices.Grow(sp.starts, records-row)[:records+1]
	for record := records; record >= 0; record-- {
		if row > 0 && c.Numbers[row-1] == c.First+int64(record) {
			row--
		}
		sp.starts[record] = sp.starts[row]
	}
	c.Starts = sp.starts
}

// newUnspooler returns a Decoder of some of the ascending columns that whole spooled rows hold.
func newUnspooler(stored, columns []int) Decoder {
	wanted := make([]bool, len(stored))
	for slot, column := range stored {
		_, wanted[slot] = slices.BinarySearch(columns, column)
	}
	return func(b *sdk.Batch, _ int, _ bool) ([]uint32, int, error) {
		for rest := b.Data; len(rest) > 0; rest = rest[1:] {
			for _, keep := range wanted {
				null := pack.StartsNull(rest)
				var n int
				if n, rest = pack.CutNumber(rest); keep && null {
					b.AppendNull()
				} else if keep {
					b.Cells = append(b.Cells, sdk.Span{Off: uint32(len(b.Data) - len(rest)), Len: uint32(n)})
				}
				rest = rest[n:]
			}
			b.Rows = append(b.Rows, sdk.Row{End: uint32(len(b.Cells))})
		}
		return nil, 0, nil
	}
}
