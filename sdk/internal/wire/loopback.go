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
	return connect(ctx, "plugin "+ext.Name, &server{ext: ext, logger: hclog.FromContext(ctx)})
}

func connect(ctx context.Context, name string, service pb.PluginServer) (_ sdk.Extension, stop func() error, err error) {
	listener := bufconn.Listen(socketBytes)
	conn, err := grpc.NewClient("passthrough:loopback", append(dialOptions(),
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return listener.DialContext(ctx) }),
	)...)
	if err != nil {
		return sdk.Extension{}, nil, err
	}
	rpc := grpc.NewServer(serverOptions()...)
	pb.RegisterPluginServer(rpc, service)
	go func() { _ = rpc.Serve(listener) }() // fails only once stopped
	stop = func() error {
		defer rpc.Stop()
		return conn.Close()
	}
	c := &client{rpc: pb.NewPluginClient(conn), name: name, ending: func() string { return "" }}
	ext, err := c.extension(ctx)
	if err != nil {
		return ext, nil, errors.Join(err, stop())
	}
	return ext, stop, nil
}
