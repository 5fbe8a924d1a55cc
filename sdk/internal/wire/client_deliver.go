package wire

import (
	"cmp"
	"context"
	"errors"
	"io"

	"google.golang.org/grpc/mem"

	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/internal/wire/pb"
	"github.com/tieout/tieout/sdk/staging"
)

// A supplier answers a sink's pulls from the host's tables.
type supplier struct {
	tables  []sdk.Table
	passes  map[uint64]*pass
	batch   sdk.Batch
	packer  packer
	sentErr error
}

// A pass is one reading of a table.
type pass struct {
	reader  sdk.Reader
	pending []mem.Buffer
	rows    int64
	err     error // what follows pending
}

func (c *client) deliver(ctx context.Context, sink sdk.Sink, d *sdk.Delivery) (err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	call, err := c.rpc.Deliver(ctx)
	if err != nil {
		return c.lost(ctx, err)
	}
	tell(call, &pb.Frame{Kind: &pb.Frame_Delivery{Delivery: &pb.Delivery{
		Sink: sink.Name, Tables: each(d.Tables, encodeTable), Options: encodeSettings(d.Options),
	}}})
	s := &supplier{tables: d.Tables, passes: map[uint64]*pass{}}
	defer func() {
		for _, p := range s.passes {
			err = errors.Join(err, p.close())
		}
	}()
	for {
		f, err := receive(call)
		switch {
		case err != nil:
			// By the time it is explained, a plugin that crashed has let go of its drafts.
			if err = c.lost(ctx, err); ctx.Err() == nil {
				sweepDrafts(sink, d)
			}
			return err
		case f.GetEnd() != nil:
			return outcome(f.GetEnd(), s.sentErr)
		case f.GetPull() == nil || int(f.GetPull().Table) >= len(d.Tables):
			return c.outOfTurn()
		}
		tell(call, s.answer(ctx, f.GetPull()))
	}
}

// sweepDrafts removes the files that a sink was writing when its process died.
func sweepDrafts(sink sdk.Sink, d *sdk.Delivery) {
	for _, option := range sink.Options {
		if path := d.Options[option.Name]; option.Path && path != "" {
			staging.Sweep(path)
		}
	}
}

func (s *supplier) answer(ctx context.Context, pull *pb.Pull) any {
	p := s.passes[pull.Pass]
	if p == nil {
		p = &pass{}
		if p.reader, p.err = s.tables[pull.Table].Open(ctx); p.err != nil {
			p.reader = nil
		}
		s.passes[pull.Pass] = p
	}
	if pull.Close {
		p.pending, p.err = nil, io.EOF
	}
	for len(p.pending) == 0 && p.err == nil {
		s.batch.Reset()
		readErr := p.reader.Read(ctx, &s.batch)
		payloads, err := s.packer.pack(&s.batch)
		p.pending, p.err = payloads, cmp.Or(err, readErr)
		p.rows += int64(len(s.batch.Rows))
	}
	if len(p.pending) > 0 {
		payload := p.pending[0]
		p.pending = p.pending[1:]
		return payload
	}
	delete(s.passes, pull.Pass)
	err := errors.Join(unlessEOF(p.err), p.close())
	s.sentErr = cmp.Or(s.sentErr, err)
	return endFrame(&pb.End{Rows: p.rows, Error: encodeError(err)})
}

func (p *pass) close() error {
	if p.reader == nil {
		return nil
	}
	return p.reader.Close()
}
