package scan

import (
	"errors"

	"github.com/tieout/tieout/sdk"
)

// padding is the spare capacity that a Decoder may read past its data.
const padding = 64

// A Decoder fills the empty Cells and Rows of b with the records of b.Data that start before
// stop. The data begins at a record boundary, and runs to the end of the source if final is set.
// Cells that differ from their spelling are appended to it.
//
// starts has the position of each row and then of the first byte not consumed, and is valid until
// the next call. Lines and records are counted from the start of the data.
type Decoder = func(b *sdk.Batch, stop int, final bool) (starts []uint32, lines int, err error)

// A Projection selects all columns, or those at the given ascending positions.
type Projection struct {
	All     bool
	Columns []int
}

// ErrCutShort says that a record goes on past the bytes at hand.
var ErrCutShort = errors.New("the record is cut short")

// A decoder is one goroutine's state for reading a Dialect.
type decoder struct {
	Dialect
	Projection
	stops [256]bool // bytes that may end an unquoted field

	batch  *sdk.Batch
	data   []byte // batch.Data as it was given
	final  bool
	at     int // start of the next record
	lines  int // line endings before at
	starts []uint32
}

func newDecoder(dialect *Dialect, projection Projection) *decoder {
	d := &decoder{Dialect: *dialect, Projection: projection}
	stops := d.Separator[:1] + d.Escape
	switch d.Syntax {
	case Blanks:
		stops = " \t"
	case Strict:
		stops += "\r\n" + d.Quote
	case Lenient:
		stops += "\r\n"
	}
	for _, c := range append([]byte(stops), d.Ending) {
		d.stops[c] = true
	}
	return d
}

// Decoder returns a Decoder for one goroutine.
func (d *Dialect) Decoder(projection Projection) Decoder { return newDecoder(d, projection).decode }

func (d *decoder) decode(b *sdk.Batch, stop int, final bool) (starts []uint32, lines int, err error) {
	d.begin(b, final)
	stop = min(stop, len(d.data))
	for d.at < stop && err == nil {
		err = d.record()
	}
	if errors.Is(err, ErrCutShort) {
		err = nil
	}
	d.starts = append(d.starts, uint32(d.at))
	return d.starts, d.lines, err
}

func (d *decoder) begin(b *sdk.Batch, final bool) {
	d.batch, d.data, d.final = b, b.Data, final
	d.at, d.lines, d.starts = 0, 0, d.starts[:0]
}
