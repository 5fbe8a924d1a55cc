package wire

import (
	"context"
	"time"

	goplugin "github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"github.com/tieout/tieout/sdk/internal/wire/pb"
)

const (
	protocolVersion = 1
	serviceName     = "tieout"
	logLevelEnv     = "TIEOUT_PLUGIN_LOG_LEVEL"
	// graceTime is how long a plugin has to roll back and clean up once its host lets go.
	graceTime = time.Second
)

func handshake() goplugin.HandshakeConfig {
	return goplugin.HandshakeConfig{MagicCookieKey: "TIEOUT_PLUGIN", MagicCookieValue: "formats-and-sinks"}
}

// versions offers the protocol to go-plugin. The host has no service.
func versions(service pb.PluginServer) map[int]goplugin.PluginSet {
	return map[int]goplugin.PluginSet{protocolVersion: {serviceName: &binding{service: service}}}
}

type binding struct {
	goplugin.NetRPCUnsupportedPlugin
	service pb.PluginServer
}

func (b *binding) GRPCServer(_ *goplugin.GRPCBroker, rpc *grpc.Server) error {
	pb.RegisterPluginServer(rpc, b.service)
	return nil
}

func (*binding) GRPCClient(_ context.Context, _ *goplugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return pb.NewPluginClient(conn), nil
}
