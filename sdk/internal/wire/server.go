package wire

import (
	"context"
	"io/fs"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/go-hclog"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/internal/wire/pb"
)

// A server is a plugin's end of the connection.
type server struct {
	pb.UnimplementedPluginServer
	ext    sdk.Extension
	logger hclog.Logger
	shared []byte // nil if there is no shared memory

	catalogs handles[servedCatalog]
	contents handles[remoteContent]
	pages    sync.Pool
}

// handles names what the calls in progress hold, so that other calls can use it.
type handles[T any] struct {
	last  atomic.Uint64
	items sync.Map
}

func (h *handles[T]) add(item *T) uint64 {
	id := h.last.Add(1)
	h.items.Store(id, item)
	return id
}

func (h *handles[T]) remove(id uint64) { h.items.Delete(id) }

func (h *handles[T]) find(id uint64) (*T, error) {
	if item, ok := h.items.Load(id); ok {
		return item.(*T), nil
	}
	return nil, fs.ErrClosed
}

func (s *server) Describe(context.Context, *pb.DescribeRequest) (*pb.Extension, error) {
	return &pb.Extension{
		Name: s.ext.Name, Version: s.ext.Version,
		Formats: each(s.ext.Formats, encodeFormat), Sinks: each(s.ext.Sinks, encodeSink), Stores: each(s.ext.Stores, encodeStore),
		SharedMemory: s.shared != nil,
	}, nil
}

// awaitOpen returns a call's first frame and the format that it names.
func (s *server) awaitOpen(call stream) (*pb.Open, sdk.Format, error) {
	first, err := receive(call)
	if err != nil {
		return nil, sdk.Format{}, err
	}
	for _, format := range s.ext.Formats {
		if open := first.GetOpen(); open != nil && open.Format == format.Name {
			return open, format, nil
		}
	}
	return nil, sdk.Format{}, status.Error(codes.NotFound, "no such format")
}

func (s *server) Deliver(call pb.Plugin_DeliverServer) error {
	first, err := call.Recv()
	if err != nil {
		return err
	}
	for _, sink := range s.ext.Sinks {
		if delivery := first.GetDelivery(); delivery != nil && delivery.Sink == sink.Name {
			return serveDelivery(hclog.WithContext(call.Context(), s.logger), call, sink, delivery)
		}
	}
	return status.Error(codes.NotFound, "no such sink")
}
