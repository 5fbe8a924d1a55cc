package wire

import (
	"context"
	"errors"
	"net"

	"github.com/hashicorp/go-hclog"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/test/bufconn"

	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/internal/wire/pb"
)

// Loopback returns ext as a host would see it across the wire, but within this process.
// Its stop function waits for the calls still running.
func Loopback(ctx context.Context, ext sdk.Extension) (_ sdk.Extension, stop func() error, err error) {
	// There are slots for one source, so that a second one at once goes over gRPC.
	shared := newSharedMemory(make([]byte, sourceSlots*slotBytes))
	listener := bufconn.Listen(socketBytes)
	conn, err := grpc.NewClient("passthrough:loopback", append(dialOptions(),
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return listener.DialContext(ctx) }),
	)...)
	if err != nil {
		return sdk.Extension{}, nil, err
	}
	rpc := grpc.NewServer(serverOptions()...)
	pb.RegisterPluginServer(rpc, &server{ext: ext, logger: hclog.FromContext(ctx), shared: shared.data})
	go func() { _ = rpc.Serve(listener) }() // fails only once stopped
	stop = func() error {
		defer rpc.Stop()
		return conn.Close()
	}
	c := &client{rpc: pb.NewPluginClient(conn), name: "plugin " + ext.Name, ending: func() string { return "" }, shared: shared}
	ext, err = c.extension(ctx)
	if err != nil {
		return ext, nil, errors.Join(err, stop())
	}
	return ext, stop, nil
}
