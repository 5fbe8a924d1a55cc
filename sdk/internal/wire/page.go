package wire

import (
	"cmp"

	"google.golang.org/grpc/mem"

	"github.com/tieout/tieout/sdk"
)

// A layout is how the host wants a source's batches.
type layout struct {
	drop           projection // that of a reader with no Project
	nulls, vectors bool
}

// A page is a batch ready to send, and the error that follows it. Vectors need no packing.
type page struct {
	batch    sdk.Batch
	packer   packer
	payloads []mem.Buffer
	err      error
}

func (p *page) fill(read func(*sdk.Batch) error, l layout) {
	b := &p.batch
	b.Reset()
	readErr := read(b)
	var err error
	switch {
	case l.vectors && len(b.Rows) > 0, !l.vectors && len(b.Vectors) > 0:
		err = malformed("it is not in the form, text or vectors, that was asked for")
		b.Reset()
	case unlessEOF(readErr) == nil && int(firstCell(b, len(b.Rows))) < len(b.Cells):
		readErr = malformed("cells were left outside any row")
	}
	l.drop.apply(b)
	p.packer.markNulls = l.nulls
	payloads, packErr := p.packer.pack(b)
	p.payloads, p.err = payloads, cmp.Or(err, packErr, readErr)
}
