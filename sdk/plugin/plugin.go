// Package plugin runs formats, stores and sinks in a process of their own.
//
// A plugin is an executable named tieout-plugin-NAME whose main function calls Serve. A host
// calls Start. On both sides the logger travels in the context: see hclog.FromContext.
package plugin

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/internal/wire"
)

// Serve offers the extension's formats, stores and sinks to the host that started this process, and
// never returns. Nothing may be written to standard output before it. Several sources and deliveries
// may be in progress at once.
//
// When the host ends, however it ends, their contexts are cancelled and they have a second to
// clean up. A record of more than 256 MiB is refused.
func Serve(ext sdk.Extension) { wire.Serve(ext) }

// A Config says how to start a plugin.
type Config struct {
	Path string
	Args []string
	// Env adds K=V entries to the host's environment.
	Env []string
	// SHA256, if set, is the digest that the executable must have to be run at all.
	SHA256 []byte
	// Timeout is how long the plugin may take to start; 0 means ten seconds.
	Timeout time.Duration
	_       struct{}
}

// A Process is a running plugin. It is safe for concurrent use.
type Process struct {
	ext  sdk.Extension
	stop func() error
}

// Start runs a plugin until Close, or until this process ends. The context bounds only the start,
// and its logger receives the plugin's logs.
func Start(ctx context.Context, config *Config) (*Process, error) {
	name := "plugin " + config.Path
	// An absolute path is never looked up, so the file that is checked is the file that is run.
	path, err := filepath.Abs(config.Path)
	if err == nil && len(config.SHA256) > 0 {
		err = verify(path, config.SHA256)
	}
	if err != nil {
		return nil, fmt.Errorf("%s was not started: %w", name, err)
	}
	ext, stop, err := wire.Start(ctx, wire.Command{
		Name: name, Path: path, Args: config.Args, Env: config.Env, Timeout: cmp.Or(config.Timeout, 10*time.Second),
	})
	if err != nil {
		return nil, err
	}
	return &Process{ext, sync.OnceValue(stop)}, nil
}

// Extension returns the plugin's formats, stores and sinks, which work until Close. Each Reader has
// every optional interface, and answers nil or "" where the plugin's own lacks one. A plugin that
// breaks gives an error that names it.
func (p *Process) Extension() sdk.Extension { return p.ext }

// Close stops the plugin and waits for it to end.
func (p *Process) Close() error { return p.stop() }

func verify(path string, pinned []byte) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	if digest := hash.Sum(nil); !bytes.Equal(digest, pinned) {
		return fmt.Errorf("its SHA-256 is %x, not the pinned %x", digest, pinned)
	}
	return nil
}
