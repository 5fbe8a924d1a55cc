package wire

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/go-hclog"
	goplugin "github.com/hashicorp/go-plugin"
	"github.com/hashicorp/go-plugin/runner"

	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/internal/wire/pb"
)

// A Command says how to run a plugin.
type Command struct {
	Name      string // as messages give it
	Path      string
	Args, Env []string
	Timeout   time.Duration // for starting
}

// Start runs a plugin until stop is called. The context bounds only the start.
func Start(ctx context.Context, command Command) (_ sdk.Extension, stop func() error, err error) {
	logger := hclog.FromContext(ctx)
	child := newChild(command.Path, command.Args)
	shared, file := createSharedMemory()
	if file != nil {
		defer func() { _ = file.Close() }() // the mapping outlives it
		child.cmd.ExtraFiles = []*os.File{file}
		command.Env = append(slices.Clip(command.Env), sharedMemoryEnv+"=3")
	}
	launcher := goplugin.NewClient(&goplugin.ClientConfig{
		HandshakeConfig: handshake(), VersionedPlugins: versions(nil),
		AllowedProtocols: []goplugin.Protocol{goplugin.ProtocolGRPC}, GRPCDialOptions: dialOptions(),
		StartTimeout: command.Timeout, Logger: logger, Stderr: &child.stderrTail,
		// On Windows the connection is a TCP port, which any local user could reach.
		AutoMTLS:         runtime.GOOS == "windows",
		UnixSocketConfig: &goplugin.UnixSocketConfig{TempDir: socketRoot()},
		SkipHostEnv:      true,
		RunnerFunc: func(_ hclog.Logger, template *exec.Cmd, socketDir string) (runner.Runner, error) {
			child.socketDir = socketDir
			child.cmd.Env = append(append(os.Environ(), command.Env...), logLevelEnv+"="+logger.GetLevel().String())
			child.cmd.Env = append(child.cmd.Env, template.Env...)
			return child, nil
		},
	})
	stop = func() error {
		child.release()
		launcher.Kill()
		return os.RemoveAll(child.socketDir)
	}
	defer context.AfterFunc(ctx, child.kill)()
	rpc, err := dispense(launcher)
	if err != nil {
		child.kill()
		stopErr := stop()
		if ctx.Err() != nil {
			return sdk.Extension{}, nil, ctx.Err()
		}
		return sdk.Extension{}, nil, errors.Join(fmt.Errorf("%s did not start: %s", command.Name, child.whyNotStarted(err)), stopErr)
	}
	describing, cancel := context.WithTimeoutCause(ctx, command.Timeout, fmt.Errorf("%s did not start: it does not answer", command.Name))
	defer cancel()
	ext, err := (&client{rpc: rpc, name: command.Name, ending: child.ending, shared: shared}).extension(describing)
	if err != nil {
		return ext, nil, errors.Join(err, stop())
	}
	return ext, stop, nil
}

func dispense(launcher *goplugin.Client) (pb.PluginClient, error) {
	connection, err := launcher.Client()
	if err != nil {
		return nil, err
	}
	rpc, err := connection.Dispense(serviceName)
	if err != nil {
		return nil, err
	}
	return rpc.(pb.PluginClient), nil
}

// whyNotStarted words go-plugin's error for users, once the child has ended.
func (c *child) whyNotStarted(err error) string {
	reason, _, _ := strings.Cut(err.Error(), "\n")
	printed, unrecognised := strings.CutPrefix(reason, "Unrecognized remote plugin message: ")
	switch {
	case strings.HasPrefix(reason, "incompatible"):
		reason = "it speaks another protocol version (" + reason + ")"
	case unrecognised && printed != "":
		reason = "it printed this in place of a handshake: " + printed
	case unrecognised || strings.HasPrefix(reason, "plugin exited"):
		return c.ending()
	}
	return reason + c.stderrTail.String()
}

// socketRoot returns a folder short enough for a socket's path, which has about 100 bytes.
func socketRoot() string {
	if dir := os.TempDir(); len(dir) <= 60 || runtime.GOOS == "windows" {
		return dir
	}
	return "/tmp"
}
