// Package exec is the core behind every command. It plans a job, computes it here or on a cluster,
// and delivers the result.
package exec

import (
	"context"
	"errors"
	"io"
	"runtime/debug"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/tieout/tieout/host/internal/exec/local"
	"github.com/tieout/tieout/host/internal/exec/plan"
	"github.com/tieout/tieout/host/internal/exec/spark"
	"github.com/tieout/tieout/host/internal/hint"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/output"
	"github.com/tieout/tieout/host/internal/registry"
	"github.com/tieout/tieout/host/internal/storage/spill"
	"github.com/tieout/tieout/sdk"
)

// Env is what a run needs from the process around it.
type Env struct {
	Registry *registry.Registry
	Stdout   io.Writer
	// Version is the program's, for evidence.
	Version string
	// Wording writes advice in the front end's words. Without one, it names flags.
	Wording hint.Wording
	// Watch, if set, follows the reading of two sides.
	Watch local.Watcher
	// WatchTables, if set, is told of each table of a collection that is finished.
	WatchTables func(done, total int)
}

// A Result is what remains of a run once its outputs are written.
type Result struct {
	// Untied reports a failed check or table, or a difference where the job asks for an exit code.
	Untied     bool
	Failed     []string // the names of the checks
	Warnings   []string
	Suspicions []sdk.Suspicion
}

// Execute runs a job and writes its outputs. Loggers travel in the context.
func Execute(ctx context.Context, j *job.Job, env Env) (_ Result, err error) {
	started := time.Now()
	if env.Wording == nil {
		env.Wording = hint.Flags
	}
	space := plan.NewSpace(j.Resources)
	defer func() { err = errors.Join(err, space.Close()) }()
	p, err := plan.New(ctx, j, env.Registry, space)
	if err != nil {
		return Result{}, err
	}
	defer func() { err = errors.Join(err, p.Close()) }()
	if err := holdToBudget(j, space); err != nil {
		return Result{}, err
	}
	destinations, err := output.Prepare(ctx, j, env.Registry, env.Stdout)
	if err != nil {
		return Result{}, err
	}
	if j.Spark != nil {
		err = spark.Compute(ctx, p)
	} else {
		err = local.Compute(ctx, p, env.Watch)
	}
	if err != nil {
		return Result{}, err
	}
	hclog.FromContext(ctx).Debug("inputs read", "elapsed", time.Since(started))
	run, err := p.Result(ctx)
	if err != nil {
		return Result{}, err
	}
	out := output.Present(j, run, output.Words{Wording: env.Wording, Redact: env.Registry.Redact})
	out.Elapsed = time.Since(started)
	outcome := Result{Untied: run.Untied, Warnings: out.Warnings, Suspicions: out.Suspicions}
	for _, check := range run.Checks {
		if !check.Passed {
			outcome.Failed = append(outcome.Failed, check.Name)
		}
	}
	return outcome, destinations.Deliver(ctx, out)
}

// holdToBudget keeps the heap within its share of the memory budget.
func holdToBudget(j *job.Job, space *spill.Space) (err error) {
	if j.Command == job.Compare {
		return nil
	}
	if len(j.Summaries) == 0 {
		// The limit keeps the heap in bounds, so a small one need not be collected so often.
		debug.SetMemoryLimit(space.HeapMemory())
		debug.SetGCPercent(400)
	}
	if j.Resources.TempDir != "" {
		_, err = space.Dir() // a folder that cannot be used should not come to light an hour in
	}
	return err
}

// Stage runs one task of a job on a cluster.
func Stage(ctx context.Context, name string, index int, input io.Reader, env Env) error {
	return spark.RunStage(ctx, name, index, input, env.Stdout, env.Registry)
}

// FormatOf returns the format in which a run would read a source.
func FormatOf(ctx context.Context, reg *registry.Registry, src job.Source) (sdk.Format, error) {
	return plan.FormatOf(ctx, reg, src)
}
