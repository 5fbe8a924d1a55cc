// Package cli turns a command line into a job, and a job's outcome into messages and an exit
// status. No other package prints or picks the status.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/hashicorp/go-hclog"

	"github.com/tieout/tieout/host/internal/hint"
	"github.com/tieout/tieout/host/internal/registry"
	"github.com/tieout/tieout/sdk"
)

const (
	statusDone    = 0
	statusError   = 1
	statusUntied  = 3
	statusRefused = 77
)

// errUntied ends a command with status 3.
var errUntied = errors.New("did not tie out")

// A usageError is a malformed command line.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// An app is the process around a command.
type app struct {
	args           []string
	registry       *registry.Registry
	stdout, stderr *os.File
	// wording writes advice as the command was set up: in flags, unless it says otherwise.
	wording hint.Wording
	// progress says that a job may draw bars.
	progress bool
}

// Main runs the command in args, which lack the program's name, and returns its exit status.
func Main(args []string, builtins ...sdk.Extension) int {
	ctx, stop := catchSignals()
	defer stop()
	a := &app{args: args, registry: registry.New(builtins...), stdout: os.Stdout, stderr: os.Stderr, wording: hint.Flags}
	if len(args) == 0 {
		a.print(a.overview())
		return statusError
	}
	line, err := parse(args)
	if err == nil {
		err = a.dispatch(ctx, line)
	}
	if closeErr := errors.Join(a.registry.Close(), a.stdout.Close()); closeErr != nil && (err == nil || errors.Is(err, errUntied)) {
		err = closeErr
	}
	if err != nil && ctx.Err() != nil {
		err = errors.New("interrupted")
	}
	return a.conclude(line, err)
}

// catchSignals returns a context that ends when the process is asked to stop.
func catchSignals() (context.Context, context.CancelFunc) {
	// Once SIGPIPE is caught, a closed stdout is a write error like any other. Unlike an ignored
	// signal, a caught one is not inherited by plugins.
	signals, harmless := []os.Signal{os.Interrupt, syscall.SIGTERM}, []os.Signal{syscall.SIGPIPE}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals, harmless = append(signals, syscall.SIGHUP), append(harmless, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	// The first signal asks for a clean stop, and a second interrupt is not caught. A terminal that
	// closes may send SIGHUP twice, so that stays caught.
	signal.Notify(make(chan os.Signal, 1), harmless...)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

func (a *app) dispatch(ctx context.Context, line *commandLine) (err error) {
	switch {
	case line.Version:
		_, err = fmt.Fprintln(a.stdout, "tieout", version())
	case line.Help && line.command == nil:
		_, err = a.stdout.WriteString(a.overview())
	case line.Help:
		err = a.writeHelp(line)
	default:
		err = line.grammar.run(hclog.WithContext(ctx, a.logger(line.LogLevel)), a)
	}
	return err
}

// conclude reports an error and returns the exit status.
func (a *app) conclude(line *commandLine, err error) int {
	if err == nil {
		return statusDone
	}
	a.say("", hint.Describe(err).In(a.wording))
	if errors.Is(err, errUntied) {
		return statusUntied
	}
	if errors.Is(err, sdk.ErrRefused) {
		return statusRefused
	}
	if errors.As(err, &usageError{}) {
		a.print("\n" + briefHelp(line.command))
	}
	return statusError
}
