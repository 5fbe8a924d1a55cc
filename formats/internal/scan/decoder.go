package scan

import (
	"errors"

	"github.com/tieout/tieout/sdk"
)

const (
	// padding is the spare capacity that a Decoder may read past its data.
	padding = 64
	// longestPause is the most records that the scalar machine reads before a window is tried again.
	longestPause = 32
)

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

	kernels  kernels // none if every record goes to the scalar machine
	window   *window
	cutter   *cutter
	escapeAt int // the next escape character, unless that is before at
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
func (d *Dialect) Decoder(projection Projection) Decoder {
	return d.decoderWith(supportedKernels()[0], projection)
}

func (d *Dialect) decoderWith(k kernels, projection Projection) Decoder {
	decoder := newDecoder(d, projection)
	if d.fitsWindows() {
		decoder.kernels = k
	}
	return decoder.decode
}

func (d *decoder) decode(b *sdk.Batch, stop int, final bool) (starts []uint32, lines int, err error) {
	d.begin(b, final)
	stop = min(stop, len(d.data))
	// Windows that come to nothing are tried less and less often.
	for pause := 1; d.at < stop && err == nil; {
		if d.skipEmptyLines(stop) {
			continue // a window would take them one by one
		}
		if d.kernels.index != nil {
			var advanced bool
			if advanced, err = d.readWindow(stop); advanced {
				pause = 1
				continue
			}
		}
		for i := 0; i < pause && d.at < stop && err == nil; i++ {
			err = d.record()
		}
		pause = min(2*pause, longestPause)
	}
	if errors.Is(err, ErrCutShort) {
		err = nil
	}
	d.starts = append(d.starts, uint32(d.at))
	return d.starts, d.lines, err
}

func (d *decoder) begin(b *sdk.Batch, final bool) {
	d.batch, d.data, d.final = b, b.Data, final
	d.at, d.lines, d.starts, d.escapeAt = 0, 0, d.starts[:0], -1
}
