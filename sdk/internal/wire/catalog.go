package wire

import (
	"context"
	"io/fs"
	"sync"

	"github.com/hashicorp/go-hclog"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/internal/wire/pb"
)

// A remoteCatalog is the host's end of a Browse call.
type remoteCatalog struct {
	*client
	call   pb.Plugin_BrowseClient
	ctx    context.Context // the call's
	cancel context.CancelFunc
	format string
	handle uint64
	tables []string
}

func (c *client) browse(ctx context.Context, format string, src *sdk.Source) (_ sdk.Catalog, err error) {
	catalog := &remoteCatalog{client: c, format: format}
	catalog.ctx, catalog.cancel = context.WithCancel(ctx)
	defer func() {
		if err != nil {
			catalog.cancel()
		}
	}()
	open := encodeSource(format, src)
	if err := c.supplyContent(catalog.ctx, open, src.Content); err != nil {
		return nil, err
	}
	if catalog.call, err = c.rpc.Browse(catalog.ctx); err != nil {
		return nil, c.lost(ctx, err)
	}
	tell(catalog.call, &pb.Frame{Kind: &pb.Frame_Open{Open: open}})
	handle, err := c.awaitHandle(ctx, catalog.call)
	if err != nil {
		return nil, err
	}
	catalog.handle, catalog.tables = handle.Id, each(handle.Tables, decodeText)
	return catalog, nil
}

func (c *client) awaitHandle(ctx context.Context, call stream) (*pb.Handle, error) {
	f, err := receive(call)
	switch {
	case err != nil:
		return nil, c.lost(ctx, err)
	case f.GetEnd().GetError() != nil:
		return nil, outcome(f.GetEnd(), nil)
	case f.GetHandle().GetId() == 0:
		return nil, c.outOfTurn()
	}
	return f.GetHandle(), nil
}

func (c *remoteCatalog) Tables() []string { return c.tables }

func (c *remoteCatalog) Open(ctx context.Context, table string, src *sdk.Source) (sdk.Reader, error) {
	src = &sdk.Source{Header: src.Header, Expect: src.Expect}
	open := encodeSource(c.format, src)
	open.Catalog, open.Table = c.handle, []byte(table)
	return c.open(ctx, open, src)
}

func (c *remoteCatalog) Close() error {
	defer c.cancel()
	_ = c.call.CloseSend() // it cannot fail
	f, err := receive(c.call)
	switch {
	case c.ctx.Err() != nil:
		return nil // the plugin closes the catalog unasked
	case err != nil:
		return c.lost(c.ctx, err)
	case f.GetEnd() == nil:
		return c.outOfTurn()
	}
	return outcome(f.GetEnd(), nil)
}

// A servedCatalog is the plugin's end of a Browse call.
type servedCatalog struct {
	catalog sdk.Catalog // nil once closed
	// inUse is held for reading by each open table, since the host does not wait for one to close.
	inUse sync.RWMutex
}

func (s *server) Browse(call pb.Plugin_BrowseServer) error {
	open, format, err := s.awaitOpen(call)
	if err != nil {
		return err
	}
	if format.OpenCatalog == nil {
		return status.Error(codes.NotFound, "the format has no catalog")
	}
	err = s.serveCatalog(hclog.WithContext(call.Context(), s.logger), call, format, open)
	return call.SendMsg(endFrame(&pb.End{Error: encodeError(err)}))
}

func (s *server) serveCatalog(ctx context.Context, call stream, format sdk.Format, open *pb.Open) error {
	src, err := s.source(open)
	if err != nil {
		return err
	}
	catalog, err := format.OpenCatalog(ctx, src)
	if err != nil {
		return err
	}
	served := &servedCatalog{catalog: catalog}
	id := s.catalogs.add(served)
	tell(call, &pb.Frame{Kind: &pb.Frame_Handle{Handle: &pb.Handle{Id: id, Tables: each(catalog.Tables(), encodeText)}}})
	_, _ = receive(call) // the host sends nothing but its end
	s.catalogs.remove(id)
	served.inUse.Lock()
	defer served.inUse.Unlock()
	served.catalog = nil
	return catalog.Close()
}

// opener needs inUse to be held.
func (c *servedCatalog) opener(table string) func(context.Context, *sdk.Source) (sdk.Reader, error) {
	return func(ctx context.Context, src *sdk.Source) (sdk.Reader, error) {
		if c.catalog == nil {
			return nil, fs.ErrClosed
		}
		return c.catalog.Open(ctx, table, src)
	}
}
