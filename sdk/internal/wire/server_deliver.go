package wire

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"

	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/internal/wire/pb"
)

// A servedDelivery is one Deliver call as the plugin sees it.
type servedDelivery struct {
	call    stream
	pulling sync.Mutex // pairs each pull with its answer
	passes  atomic.Uint64
}

func serveDelivery(ctx context.Context, call stream, sink sdk.Sink, delivery *pb.Delivery) error {
	s := &servedDelivery{call: call}
	tables := each(delivery.Tables, decodeTable)
	for i, table := range tables {
		tables[i].Open = func(context.Context) (sdk.Reader, error) {
			columns := each(table.Columns, func(c sdk.Column) string { return c.Name })
			return &remoteTable{delivery: s, columns: columns, table: uint32(i), pass: s.passes.Add(1)}, nil
		}
	}
	err := sink.Deliver(ctx, &sdk.Delivery{Tables: tables, Options: decodeSettings(delivery.Options)})
	s.pulling.Lock()
	defer s.pulling.Unlock()
	return call.SendMsg(endFrame(&pb.End{Error: encodeError(err)}))
}

// A remoteTable is one pass over a table of the host's.
type remoteTable struct {
	delivery *servedDelivery
	columns  []string
	table    uint32
	pass     uint64
	rows     int64
	open     bool  // on the host
	err      error // what Read returns from now on
}

func (t *remoteTable) pull(closing bool) (f *frame, err error) {
	t.delivery.pulling.Lock()
	defer t.delivery.pulling.Unlock()
	if err = t.delivery.call.SendMsg(&pb.Frame{Kind: &pb.Frame_Pull{Pull: &pb.Pull{Pass: t.pass, Table: t.table, Close: closing}}}); err == nil {
		f, err = receive(t.delivery.call)
	}
	if t.open = err == nil && f.payload != nil; err != nil {
		// Not wrapped: an io.EOF here is not the end of the table.
		return nil, fmt.Errorf("lost the host: %v", err)
	}
	return f, nil
}

func (t *remoteTable) Columns() []string { return t.columns }

func (t *remoteTable) Read(ctx context.Context, b *sdk.Batch) error {
	if t.err == nil {
		t.err = ctx.Err()
	}
	if t.err == nil {
		t.err = t.read(b)
	}
	return t.err
}

func (t *remoteTable) read(b *sdk.Batch) error {
	f, err := t.pull(false)
	switch {
	case err != nil:
		return err
	case f.payload != nil:
		t.rows += rowsIn(f.payload)
		return unpack(b, f.payload, nil)
	case f.GetEnd().GetError() != nil:
		return decodeError(f.GetEnd().Error, nil)
	case f.GetEnd() == nil || f.GetEnd().Rows != t.rows:
		return errors.New("the host ended a table early")
	}
	return io.EOF
}

func (t *remoteTable) Close() error {
	if !t.open {
		return nil
	}
	f, err := t.pull(true)
	if err != nil {
		return err
	}
	return decodeError(f.GetEnd().GetError(), nil)
}
