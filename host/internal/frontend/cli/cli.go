// Package cli turns a command line into a job, and a job's outcome into messages and an exit
// status. No other package prints or picks the status.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/hashicorp/go-hclog"

	"github.com/tieout/tieout/host/internal/exec"
	"github.com/tieout/tieout/host/internal/frontend/advice"
	"github.com/tieout/tieout/host/internal/hint"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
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
	// watch, if a command sets it, becomes exec.Env.Watch.
	watch func(inputs ...*table.Input) (stop func())
}

// Main runs the command in args, which lack the program's name, and returns its exit status.
func Main(args []string, builtins ...sdk.Extension) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// The first signal asks for a clean stop; a second one is not caught.
	context.AfterFunc(ctx, stop)
	// Once SIGPIPE is caught, a closed stdout is a write error like any other. Unlike an ignored
	// signal, a caught one is not inherited by plugins.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	a := &app{args: args, registry: registry.New(builtins...), stdout: os.Stdout, stderr: os.Stderr}
	if len(args) == 0 {
		a.print(a.overview())
		return statusError
	}
	line, err := parse(args)
	if err == nil {
		err = a.obey(ctx, line)
	}
	if closeErr := errors.Join(a.registry.Close(), a.stdout.Close()); closeErr != nil && (err == nil || errors.Is(err, errUntied)) {
		err = closeErr
	}
	if err != nil && ctx.Err() != nil {
		err = errors.New("interrupted")
	}
	return a.conclude(line, err)
}

func (a *app) obey(ctx context.Context, line *commandLine) (err error) {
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
	a.say("", hint.Describe(err).In(hint.Flags))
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

// execute runs a job and prints its warnings.
func (a *app) execute(ctx context.Context, j *job.Job) error {
	j.CommandLine = a.commandLine(j)
	result, err := exec.Execute(ctx, j, exec.Env{Registry: a.registry, Stdout: a.stdout, AdviseCompare: advice.ForCompare, Watch: a.watch})
	for _, warning := range append(a.registry.Warnings(), result.Warnings...) {
		a.warn(warning)
	}
	switch {
	case err != nil || !result.Untied:
		return err
	case len(result.Failed) == 0:
		return fmt.Errorf("%w: the sides differ", errUntied)
	case len(result.Failed) == 1:
		return fmt.Errorf("%w: check %q failed", errUntied, result.Failed[0])
	}
	return fmt.Errorf("%w: check %q and %d more failed", errUntied, result.Failed[0], len(result.Failed)-1)
}

// commandLine returns the words of the command for a report's evidence. Spark's settings lose
// their values, since nothing declares which are secret; the registry redacts the rest.
func (a *app) commandLine(j *job.Job) []string {
	words := append([]string{"tieout"}, a.args...)
	for i := 0; j.Spark != nil && i < len(words); i++ {
		for _, setting := range j.Spark.Conf {
			if name, _, _ := strings.Cut(setting, "="); strings.TrimPrefix(words[i], "--spark-conf=") == setting {
				words[i] = strings.TrimSuffix(words[i], setting) + name + "=***"
			}
		}
	}
	return words
}
