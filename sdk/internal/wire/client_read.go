package wire

import (
	"context"
	"fmt"
	"io"
	"slices"

	"google.golang.org/grpc/mem"

	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/internal/wire/pb"
)

// A remoteReader reads a source through a plugin. It touches the source's Input only during its
// own calls, as a built-in would.
type remoteReader struct {
	*client
	stream stream
	ctx    context.Context // the stream's
	cancel context.CancelFunc
	input  inputSupplier
	slots  *slotReceiver

	description
	projection projection
	start      *pb.Start // nil once it is sent
	vectors    *vectorDecoder

	pending []mem.BufferSlice // payloads that have yet to be claimed
	rows    int64
	end     *pb.End
	err     error // what NextPage returns from now on
}

func (c *client) open(ctx context.Context, open *pb.Open, src *sdk.Source) (_ sdk.Reader, err error) {
	r := &remoteReader{client: c, input: inputSupplier{input: src.Input}, start: &pb.Start{Nulls: true}}
	r.ctx, r.cancel = context.WithCancel(ctx)
	defer func() {
		if err != nil {
			r.cancel()
		}
	}()
	if err := c.supplyContent(r.ctx, open, src.Content); err != nil {
		return nil, err
	}
	call, err := c.rpc.Read(r.ctx)
	if err != nil {
		return nil, c.lost(ctx, err)
	}
	r.stream = &lockedStream{stream: call}
	tell(r.stream, &pb.Frame{Kind: &pb.Frame_Open{Open: open}})
	f, err := r.next()
	switch {
	case err != nil:
		return nil, err
	case f.GetEnd().GetError() != nil:
		return nil, outcome(f.GetEnd(), r.input.sentErr)
	case f.GetOpened() == nil:
		return nil, c.outOfTurn()
	}
	if r.description, err = decodeDescription(f.GetOpened()); err != nil {
		return nil, c.violation("described a source wrongly: %v", err)
	}
	return r, nil
}

// next returns the next frame that is not a demand for input.
func (r *remoteReader) next() (*frame, error) {
	for {
		f, err := receive(r.stream)
		if err != nil {
			return nil, r.lost(r.ctx, err)
		}
		if f.GetDemand() == nil || r.input.input == nil {
			return f, nil
		}
		tell(r.stream, r.input.answer())
	}
}

func (r *remoteReader) Warnings() []string { return each(r.end.GetWarnings(), decodeText) }

func (r *remoteReader) Suspicions() []sdk.Suspicion {
	return each(r.end.GetSuspicions(), decodeSuspicion)
}

func (r *remoteReader) Project(columns []int) error {
	r.projection = append(projection{}, columns...)
	return nil
}

func (r *remoteReader) Vectorize() {
	if types := keep(r.projection, slices.Clone(r.types)); len(types) > 0 {
		r.vectors = newVectorDecoder(types)
	}
}

func (r *remoteReader) Select(rows []int64) error {
	if r.version == "" {
		return r.violation("cannot select the rows of this source")
	}
	r.start.Selected, r.start.RowSteps = true, encodeRowNumbers(rows)
	return nil
}

func (r *remoteReader) Read(ctx context.Context, b *sdk.Batch) error {
	fill, err := r.NextPage(ctx)
	if err != nil {
		return err
	}
	return fill(b)
}

// NextPage only receives a batch, leaving the copying and checking to whoever fills.
func (r *remoteReader) NextPage(ctx context.Context) (func(*sdk.Batch) error, error) {
	if r.err == nil {
		r.err = ctx.Err()
	}
	var payload mem.BufferSlice
	if r.err == nil {
		payload, r.err = r.nextBatch(ctx)
	}
	if r.err != nil {
		return nil, r.err
	}
	first, vectors := r.rows, r.vectors
	r.rows += rowsIn(payload)
	return func(b *sdk.Batch) (err error) {
		if vectors != nil {
			err = vectors.unpack(b, payload)
		} else {
			err = unpack(b, payload, r.projection)
		}
		if err != nil {
			return r.violation("sent a %v", err)
		}
		return r.checkWidths(b, first)
	}, nil
}

// nextBatch returns the next payload that is not a dictionary.
func (r *remoteReader) nextBatch(ctx context.Context) (_ mem.BufferSlice, err error) {
	for {
		for len(r.pending) == 0 {
			if r.pending, err = r.receivePayloads(ctx); err != nil {
				return nil, err
			}
		}
		payload := r.pending[0]
		if r.pending = r.pending[1:]; r.vectors == nil || rowsWord(payload) != dictionaryFlag {
			return payload, nil
		}
		if r.vectors, err = r.vectors.withDictionary(payload); err != nil {
			return nil, r.violation("sent a %v", err)
		}
	}
}

func (r *remoteReader) receivePayloads(ctx context.Context) ([]mem.BufferSlice, error) {
	defer context.AfterFunc(ctx, r.cancel)()
	if start := r.start; start != nil {
		r.start, r.slots = nil, r.shared.lend(r.stream)
		start.Projected, start.Columns = r.projection != nil, each(r.projection, encodePosition)
		start.Vectors, start.Slots = r.vectors != nil, r.slots.lent
		tell(r.stream, &pb.Frame{Kind: &pb.Frame_Start{Start: start}})
	}
	f, err := r.next()
	switch {
	case err != nil:
		return nil, err
	case f.payload != nil:
		return []mem.BufferSlice{f.payload}, nil
	case f.GetFilled() != nil:
		payloads, err := r.slots.receive(f.GetFilled())
		if err != nil {
			return nil, r.violation("sent a %v", err)
		}
		return payloads, nil
	}
	return nil, r.finish(f.GetEnd())
}

// checkWidths ends a batch before any row that is wider than the header.
func (r *remoteReader) checkWidths(b *sdk.Batch, first int64) error {
	row := slices.IndexFunc(b.Rows, func(row sdk.Row) bool { return int(row.Width) > len(r.columns) })
	if r.columns == nil || row < 0 {
		return nil
	}
	err := &sdk.InputError{
		Record: first + int64(row) + 2, Field: len(r.columns) + 1,
		Err: fmt.Errorf("the row has %d fields but the header has %d, as read by %s", b.Rows[row].Width, len(r.columns), r.name),
	}
	if b.Line != 0 {
		err.RecordLine = b.Line + int64(b.Rows[row].Line)
	}
	b.Cells, b.Rows = b.Cells[:firstCell(b, row)], b.Rows[:row]
	return err
}

// finish returns io.EOF only for a source that arrived whole.
func (r *remoteReader) finish(end *pb.End) error {
	if r.end = end; end == nil {
		return r.outOfTurn()
	}
	if err := outcome(end, r.input.sentErr); err != nil {
		return err
	}
	if end.Rows != r.rows {
		return r.violation("sent %d rows but counted %d", r.rows, end.Rows)
	}
	return io.EOF
}

func (r *remoteReader) Close() error {
	r.cancel()
	// A plugin that has not ended may still write to its slots, so they are never lent again.
	if r.end != nil {
		r.slots.reclaim()
	}
	return nil
}
