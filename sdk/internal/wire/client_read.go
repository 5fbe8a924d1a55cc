package wire

import (
	"context"
	"io"

	"google.golang.org/grpc/mem"

	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/internal/wire/pb"
)

const inputBytes = 256 << 10

// A remoteReader reads a source through a plugin. It touches the source's input only during its
// own calls, as a built-in would.
type remoteReader struct {
	*client
	stream stream
	ctx    context.Context // the stream's
	cancel context.CancelFunc

	input    io.Reader
	inputErr error // what input last returned
	sentErr  error // inputErr, once the plugin has been told of it

	columns    []string
	projection projection
	started    bool
	rows       int64
	warnings   []string
	err        error // what NextPage returns from now on
}

func (c *client) open(ctx context.Context, format string, src *sdk.Source) (_ sdk.Reader, err error) {
	r := &remoteReader{client: c, input: src.Input}
	r.ctx, r.cancel = context.WithCancel(ctx)
	defer func() {
		if err != nil {
			r.cancel()
		}
	}()
	if r.stream, err = c.rpc.Read(r.ctx); err != nil {
		return nil, c.lost(ctx, err)
	}
	tell(r.stream, &pb.Frame{Kind: &pb.Frame_Open{Open: &pb.Open{
		Format: format, Location: []byte(src.Location), Header: src.Header,
		Expect: each(src.Expect, encodeText), Options: encodeSettings(src.Options),
	}}})
	f, err := r.next()
	switch {
	case err != nil:
		return nil, err
	case f.GetEnd().GetError() != nil:
		return nil, outcome(f.GetEnd(), r.sentErr)
	case f.GetOpened() == nil:
		return nil, c.blame("sent a frame out of turn")
	case f.GetOpened().Named:
		r.columns = append([]string{}, each(f.GetOpened().Columns, decodeText)...)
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
		if f.GetDemand() == nil || r.input == nil {
			return f, nil
		}
		r.supply()
	}
}

func (r *remoteReader) supply() {
	buffer, n := buffers.Get(inputBytes), 0
	for n == 0 && r.inputErr == nil {
		n, r.inputErr = r.input.Read(*buffer)
	}
	if n == 0 {
		r.sentErr = unlessEOF(r.inputErr)
		tell(r.stream, endFrame(&pb.End{Error: encodeError(r.sentErr)}))
		return
	}
	*buffer = (*buffer)[:n]
	tell(r.stream, mem.NewBuffer(buffer, buffers))
}

func (r *remoteReader) Columns() []string  { return r.columns }
func (r *remoteReader) Warnings() []string { return r.warnings }

func (r *remoteReader) Project(columns []int) error {
	r.projection = append(projection{}, columns...)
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
	if r.err != nil {
		return nil, r.err
	}
	defer context.AfterFunc(ctx, r.cancel)()
	if !r.started {
		r.started = true
		tell(r.stream, &pb.Frame{Kind: &pb.Frame_Start{Start: encodeProjection(r.projection)}})
	}
	f, err := r.next()
	if err == nil && f.payload == nil {
		err = r.finish(f.GetEnd())
	}
	if r.err = err; err != nil {
		return nil, err
	}
	r.rows += rowsIn(f.payload)
	return func(b *sdk.Batch) error {
		if err := unpack(b, f.payload, r.projection); err != nil {
			return r.blame("sent a %v", err)
		}
		return nil
	}, nil
}

// finish returns io.EOF only for a source that arrived whole.
func (r *remoteReader) finish(end *pb.End) error {
	if end == nil {
		return r.blame("sent a frame out of turn")
	}
	r.warnings = each(end.Warnings, decodeText)
	if err := outcome(end, r.sentErr); err != nil {
		return err
	}
	if end.Rows != r.rows {
		return r.blame("sent %d rows but counted %d", r.rows, end.Rows)
	}
	return io.EOF
}

func (r *remoteReader) Close() error {
	r.cancel()
	return nil
}
