package wire

import (
	"context"
	"errors"
	"fmt"
	"io"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/internal/wire/pb"
)

// A client is the host's end of a connection to a plugin.
type client struct {
	rpc  pb.PluginClient
	name string // as messages give it
	// ending says how the plugin died, or "" if it lives.
	ending func() string
	shared *sharedMemory // nil if there is none
}

// extension returns the plugin's formats, stores and sinks, which call it when used.
func (c *client) extension(ctx context.Context) (sdk.Extension, error) {
	described, err := c.rpc.Describe(ctx, &pb.DescribeRequest{})
	if err != nil {
		return sdk.Extension{}, c.lost(ctx, err)
	}
	ext := sdk.Extension{
		Name: described.Name, Version: described.Version,
		Formats: each(described.Formats, decodeFormat), Sinks: each(described.Sinks, decodeSink),
	}
	if !described.SharedMemory {
		c.shared = nil
	}
	ext.Stores = each(described.Stores, c.store)
	for i, format := range described.Formats {
		ext.Formats[i].Open = func(ctx context.Context, src *sdk.Source) (sdk.Reader, error) {
			return c.open(ctx, encodeSource(format.Name, src), src)
		}
		if format.Catalog {
			ext.Formats[i].OpenCatalog = func(ctx context.Context, src *sdk.Source) (sdk.Catalog, error) {
				return c.browse(ctx, format.Name, src)
			}
		}
	}
	for i, sink := range ext.Sinks {
		ext.Sinks[i].Deliver = func(ctx context.Context, d *sdk.Delivery) error { return c.deliver(ctx, sink, d) }
	}
	return ext, nil
}

// violation reports a breach of the protocol.
func (c *client) violation(format string, args ...any) error {
	return fmt.Errorf("%s %s", c.name, fmt.Sprintf(format, args...))
}

func (c *client) outOfTurn() error { return c.violation("sent a frame out of turn") }

// lost explains a call that stopped before its last frame. The result never wraps io.EOF.
func (c *client) lost(ctx context.Context, err error) error {
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, io.EOF):
		return c.violation("ended early")
	case status.Code(err) == codes.Unavailable:
		if ending := c.ending(); ending != "" {
			return c.violation("crashed: %s", ending)
		}
	}
	return c.violation("failed: %s", status.Convert(err).Message())
}

// tell sends a message whose failure, as gRPC has it, the next receive reports.
func tell(s stream, message any) { _ = s.SendMsg(message) }
