package wire

import (
	"bytes"
	"context"
	"io"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"time"
)

// A child is a plugin's process, as a go-plugin runner. go-plugin's own runner would give it the
// host's standard input; this one gives it a lifeline, a pipe that closes when the host ends.
type child struct {
	cmd            *exec.Cmd
	kill           context.CancelFunc
	lifeline       io.Closer
	stdout, stderr *io.PipeReader
	socketDir      string
	stderrTail     stderrTail
	// exited closes with the process, and drained once its output has been read too.
	exited, drained chan struct{}
}

func newChild(path string, args []string) *child {
	ctx, kill := context.WithCancel(context.Background())
	cmd := exec.CommandContext(ctx, path, args...)
	// A grandchild may hold the output pipes open.
	cmd.WaitDelay = graceTime / 4
	confine(cmd)
	return &child{cmd: cmd, kill: kill, exited: make(chan struct{}), drained: make(chan struct{})}
}

func (c *child) Start(context.Context) (err error) {
	var stdout, stderr *io.PipeWriter
	c.stdout, stdout = io.Pipe()
	c.stderr, stderr = io.Pipe()
	c.cmd.Stdout, c.cmd.Stderr = stdout, stderr
	if c.lifeline, err = c.cmd.StdinPipe(); err != nil {
		return err
	}
	started := make(chan error)
	go func() {
		// Linux sends the parent-death signal when the starting thread ends.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := c.cmd.Start()
		started <- err
		if err == nil {
			_ = c.cmd.Wait() // ProcessState has the outcome
			_, _ = stdout.Close(), stderr.Close()
			close(c.exited)
		}
	}()
	return <-started
}

// Wait is called by go-plugin when it has read both pipes to their end.
func (c *child) Wait(context.Context) error {
	<-c.exited
	close(c.drained)
	return nil
}

func (c *child) Kill(context.Context) error {
	c.kill()
	return nil
}

func (c *child) ID() string {
	if c.cmd.Process == nil {
		return ""
	}
	return strconv.Itoa(c.cmd.Process.Pid)
}

func (c *child) Name() string                  { return c.cmd.Path }
func (c *child) Stdout() io.ReadCloser         { return c.stdout }
func (c *child) Stderr() io.ReadCloser         { return c.stderr }
func (*child) Diagnose(context.Context) string { return "" }

func (*child) PluginToHost(network, address string) (string, string, error) {
	return network, address, nil
}

func (*child) HostToPlugin(network, address string) (string, string, error) {
	return network, address, nil
}

// release closes the lifeline and waits for the process, killing it if it lingers.
func (c *child) release() {
	defer c.kill()
	if c.cmd.Process == nil {
		return
	}
	_ = c.lifeline.Close() // already closed if the process has ended
	defer time.AfterFunc(2*graceTime, func() {
		c.kill()
		// go-plugin stops reading at an overlong line, which would hold up Wait.
		_ = c.stdout.Close()
	}).Stop()
	<-c.exited
}

// ending says how the process ended, or "" if it is still running after a short wait.
func (c *child) ending() string {
	select {
	case <-c.drained:
		return c.cmd.ProcessState.String() + c.stderrTail.String()
	case <-time.After(2 * graceTime):
		return ""
	}
}

// stderrTail keeps the end of a plugin's standard error, or the start of its panic, without its
// log entries. It keeps lines whole or not at all, so that a secret in one can be recognised.
type stderrTail struct {
	mu       sync.Mutex
	partial  []byte
	lines    []string
	panicked bool
}

const (
	lastLines     = 8
	lastLineBytes = 2 << 10
)

func (w *stderrTail) Write(text []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for piece := range bytes.Lines(text) {
		if len(w.partial) <= lastLineBytes {
			w.partial = append(w.partial, piece...)
		}
		if piece[len(piece)-1] == '\n' {
			w.keep(strings.TrimSpace(string(w.partial)))
			w.partial = w.partial[:0]
		}
	}
	return len(text), nil
}

func (w *stderrTail) keep(line string) {
	if line == "" || len(w.partial) > lastLineBytes || strings.HasPrefix(line, `{"@`) {
		return
	}
	if !w.panicked && (strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ")) {
		w.lines, w.panicked = nil, true
	}
	if len(w.lines) < lastLines {
		w.lines = append(w.lines, line)
	} else if !w.panicked {
		w.lines = append(w.lines[1:], line)
	}
}

// String returns the lines, indented, to follow a message.
func (w *stderrTail) String() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return strings.Join(append([]string{""}, w.lines...), "\n  ")
}
