package wire

import (
	"context"
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/hashicorp/go-hclog"
	goplugin "github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/internal/wire/pb"
)

// Serve runs this process as a plugin, and exits when the host lets go of it.
func Serve(ext sdk.Extension) {
	logger := hclog.New(&hclog.LoggerOptions{Level: hclog.LevelFromString(os.Getenv(logLevelEnv)), Output: os.Stderr, JSONFormat: true})
	hclog.SetDefault(logger)
	serve(&server{ext: ext, logger: logger, shared: inheritedMemory()}, logger)
}

func serve(service pb.PluginServer, logger hclog.Logger) {
	lifeline, stderr := os.Stdin, os.Stderr
	if nothing, err := os.Open(os.DevNull); err == nil {
		os.Stdin = nothing
	}
	// go-plugin diverts os.Stderr into a stream that loses a dying plugin's last lines.
	restoreStderr := sync.OnceFunc(func() { os.Stderr = stderr })
	onDescribe := grpc.UnaryInterceptor(func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
		restoreStderr()
		return handle(ctx, request)
	})
	goplugin.Serve(&goplugin.ServeConfig{
		HandshakeConfig: handshake(), VersionedPlugins: versions(service), Logger: logger,
		GRPCServer: func(options []grpc.ServerOption) *grpc.Server {
			rpc := grpc.NewServer(append(append(options, onDescribe), serverOptions()...)...)
			go stopWithHost(rpc, lifeline)
			return rpc
		},
	})
	exit()
}

// stopWithHost waits for the lifeline to close, as it does however the host ends.
func stopWithHost(rpc *grpc.Server, lifeline io.Reader) {
	// A log line to a dead host must not cut the cleanup short.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	gone := make(chan os.Signal, 1)
	signal.Notify(gone, syscall.SIGTERM)
	go func() {
		_, _ = io.Copy(io.Discard, lifeline)
		gone <- syscall.SIGTERM
	}()
	<-gone
	time.AfterFunc(graceTime, exit)
	rpc.Stop()
}

func exit() {
	// A killed host cannot remove the socket's folder, which is empty by now.
	_ = os.Remove(os.Getenv(goplugin.EnvUnixSocketDir))
	os.Exit(0)
}
