package wire

import (
	"context"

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
}

func (s *server) Describe(context.Context, *pb.DescribeRequest) (*pb.Extension, error) {
	return &pb.Extension{
		Name: s.ext.Name, Version: s.ext.Version,
		Formats: each(s.ext.Formats, encodeFormat), Sinks: each(s.ext.Sinks, encodeSink),
	}, nil
}

func (s *server) Read(call pb.Plugin_ReadServer) error {
	first, err := call.Recv()
	if err != nil {
		return err
	}
	for _, format := range s.ext.Formats {
		if open := first.GetOpen(); open != nil && open.Format == format.Name {
			return serveSource(hclog.WithContext(call.Context(), s.logger), call, format, open)
		}
	}
	return status.Error(codes.NotFound, "no such format")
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
