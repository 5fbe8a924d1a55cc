//go:build unix

package plugin_test

import (
	"context"
	"encoding/binary"

	goplugin "github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"github.com/tieout/tieout/sdk/internal/wire/pb"
)

// A foreign plugin is written from the .proto file alone. Its name says what it gets wrong.
type foreign struct {
	goplugin.NetRPCUnsupportedPlugin
	pb.UnimplementedPluginServer
	name string
}

func serveForeign(name string) {
	version := 1
	if name == "future" {
		version = 2
	}
	goplugin.Serve(&goplugin.ServeConfig{
		HandshakeConfig:  goplugin.HandshakeConfig{MagicCookieKey: "TIEOUT_PLUGIN", MagicCookieValue: "formats-and-sinks"},
		VersionedPlugins: map[int]goplugin.PluginSet{version: {"tieout": &foreign{name: name}}},
		GRPCServer:       goplugin.DefaultGRPCServer,
	})
}

func (f *foreign) GRPCServer(_ *goplugin.GRPCBroker, rpc *grpc.Server) error {
	pb.RegisterPluginServer(rpc, f)
	return nil
}

func (*foreign) GRPCClient(context.Context, *goplugin.GRPCBroker, *grpc.ClientConn) (any, error) {
	return nil, nil
}

func (f *foreign) Describe(context.Context, *pb.DescribeRequest) (*pb.Extension, error) {
	return &pb.Extension{Formats: []*pb.Format{{Name: f.name, Access: pb.Format_LOCATOR}}, Sinks: []*pb.Sink{{Name: f.name}}}, nil
}

func (*foreign) Deliver(pb.Plugin_DeliverServer) error { return nil }

func (f *foreign) Read(call pb.Plugin_ReadServer) error {
	opened := &pb.Frame{Kind: &pb.Frame_Opened{Opened: &pb.Opened{Named: true, Columns: [][]byte{[]byte("k"), []byte("v")}}}}
	batch := make([]byte, 8) // no line
	for _, word := range []uint32{1, 1, 2 /* the run: */, 1, 2, 2, 0} {
		batch = binary.LittleEndian.AppendUint32(batch, word)
	}
	batch = append(batch, 1, 2, 'a', '4', '2')
	end := &pb.End{Rows: 1}
	frames := []*pb.Frame{opened, {Kind: &pb.Frame_Payload{Payload: batch}}, {Kind: &pb.Frame_End{End: end}}}
	switch f.name {
	case "malformed":
		batch[len(batch)-4] = 100
	case "early":
		frames = frames[:2]
	case "short":
		end.Rows = 2
	case "confused":
		frames[2] = opened
	}
	for _, frame := range frames {
		if err := call.Send(frame); err != nil {
			return err
		}
	}
	return nil
}
