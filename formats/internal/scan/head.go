package scan

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/tieout/tieout/sdk"
)

const (
	// SampleBytes is the most that a format looks at to judge a source's layout.
	SampleBytes = 8 << 20
	blockBytes  = 64 << 10
	// maxRecordBytes lets a Span reach a record, what was read with it and its unescaped copy.
	maxRecordBytes = math.MaxUint32 / 4
)

// A Head holds the start of a source while a format works out how to read it.
type Head struct {
	Input io.Reader
	Data  []byte
	err   error // what ended the input
}

// Final reports whether Data runs to the end of the source.
func (h *Head) Final() bool { return errors.Is(h.err, io.EOF) }

// Grow reads on, to about double Data. It returns io.EOF or another error if there is no more.
func (h *Head) Grow() error {
	if h.err != nil {
		return h.err
	}
	limit := h.Limit()
	if len(h.Data) > limit {
		return fmt.Errorf("%w: the record, with any lines passed over above it, is longer than the limit of %d MiB (is a quote left open?)",
			sdk.ErrRefused, (limit+1)>>20)
	}
	size := min(len(h.Data)+max(len(h.Data), blockBytes), limit+blockBytes)
	h.Data = slices.Grow(h.Data, size-len(h.Data))
	for len(h.Data) < size && h.err == nil {
		var n int
		n, h.err = h.Input.Read(h.Data[len(h.Data):size])
		h.Data = h.Data[:len(h.Data)+n]
	}
	return nil
}

// Limit is the host's limit on a record, if the input tells it, but leaves room for a sample.
func (h *Head) Limit() int {
	if limited, ok := h.Input.(interface{ MaxRecord() int64 }); ok {
		return int(min(max(limited.MaxRecord(), SampleBytes), maxRecordBytes))
	}
	return maxRecordBytes
}

// A Place is a record boundary.
type Place struct {
	Offset int
	Lines  int // line endings before it
}

// A Prober reads single records of a Head.
type Prober struct {
	head    *Head
	decoder *decoder
	batch   sdk.Batch
}

// Prober returns a Prober for one dialect.
func (h *Head) Prober(dialect *Dialect) *Prober {
	return &Prober{head: h, decoder: newDecoder(dialect, Projection{All: true})}
}

// Peek returns the first row from a place, valid until the next call, with where it starts and
// ends. It returns io.EOF if there is none, and ErrCutShort if the Head is too short to tell.
func (p *Prober) Peek(from Place) (row sdk.Record, start, end Place, err error) {
	d, b := p.decoder, &p.batch
	b.Reset()
	d.begin(b, p.head.Final())
	d.data, d.at, d.lines = p.head.Data, from.Offset, from.Lines
	for len(b.Rows) == 0 && err == nil {
		d.skipEmptyLines(len(d.data))
		start = Place{d.at, d.lines}
		switch {
		case d.at < len(d.data):
			err = p.record()
		case d.final:
			err = io.EOF
		default:
			err = ErrCutShort
		}
	}
	if err != nil {
		return row, start, start, err
	}
	return b.Record(0), start, Place{d.at, d.lines}, nil
}

// record decodes from a copy of a little more than the record, because the machine appends to
// its data and the Head's must stay as it is.
func (p *Prober) record() error {
	d, whole := p.decoder, p.head.Data
	offset := d.at
	for size := 256; ; size *= 4 {
		end := min(offset+size, len(whole))
		p.batch.Data = append(p.batch.Data[:0], whole[offset:end]...)
		d.data, d.at, d.final = p.batch.Data, 0, end == len(whole) && p.head.Final()
		err := d.record()
		if end == len(whole) || !errors.Is(err, ErrCutShort) {
			d.data, d.at, d.final = whole, offset+d.at, p.head.Final()
			return err
		}
	}
}

// Header returns the fields of the first row from a place, reading as far as it takes.
func (h *Head) Header(dialect *Dialect, from Place) (names []string, end Place, err error) {
	prober := h.Prober(dialect)
	for {
		row, start, end, err := prober.Peek(from)
		switch {
		case err == nil:
			names = make([]string, row.Len())
			for i := range names {
				names[i] = string(row.Field(i))
			}
			return names, end, nil
		case errors.Is(err, io.EOF):
			return nil, end, errors.New("the input is empty: its header is missing")
		case !errors.Is(err, ErrCutShort):
			return nil, end, err
		}
		from = start
		if err := h.Grow(); err != nil {
			return nil, end, err
		}
		// A name takes far more memory than its separator.
		const bytesPerName = 8
		if bytes.Count(h.Data[from.Offset:], []byte(dialect.Separator)) > h.Limit()/bytesPerName {
			return nil, end, fmt.Errorf("%w: the header has too many fields for the available memory", sdk.ErrRefused)
		}
	}
}

// Open returns a Reader of a source whose header, if it has one, is its first row.
func Open(src *sdk.Source, dialect *Dialect) (sdk.Reader, error) {
	head := &Head{Input: src.Input}
	if !src.Header {
		return NewReader(head, Place{}, nil, dialect), nil
	}
	names, first, err := head.Header(dialect, Place{})
	if err != nil {
		return nil, err
	}
	return NewReader(head, first, names, dialect), nil
}
