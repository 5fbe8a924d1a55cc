// Package exec is the core behind every command. It plans a job, computes it here or on a cluster,
// and delivers the result.
package exec

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/tieout/tieout/host/internal/exec/collection"
	"github.com/tieout/tieout/host/internal/exec/local"
	"github.com/tieout/tieout/host/internal/exec/plan"
	"github.com/tieout/tieout/host/internal/exec/spark"
	"github.com/tieout/tieout/host/internal/hint"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/output"
	"github.com/tieout/tieout/host/internal/registry"
	"github.com/tieout/tieout/host/internal/result"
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
	// AdviseCompare, if set, explains an input that compare could not read.
	AdviseCompare func(*table.Input, error) string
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
func Execute(ctx context.Context, j *job.Job, env Env) (Result, error) {
	words := output.Words{Wording: env.Wording, Redact: env.Registry.Redact}
	if words.Wording == nil {
		words.Wording = hint.Flags
	}
	out, outcome, err := execute(ctx, j, env, words)
	if err != nil {
		output.ReportFailure(context.WithoutCancel(ctx), j, env.Registry, words.Say(hint.Describe(err)))
		return outcome, err
	}
	return outcome, unreadableTables(out.Collection)
}

func execute(ctx context.Context, j *job.Job, env Env, words output.Words) (_ *sdk.Output, outcome Result, err error) {
	now := time.Now()
	started, err := startTime(j, now)
	if err != nil {
		return nil, outcome, err
	}
	space := plan.NewSpace(j.Resources)
	defer func() { err = errors.Join(err, space.Close()) }()
	planned, err := planJob(ctx, j, env, space)
	if err != nil {
		return nil, outcome, err
	}
	defer func() { err = errors.Join(err, planned.close()) }()
	j.Protected = append(j.Protected, planned.files...)
	if err := holdToBudget(j, space); err != nil {
		return nil, outcome, err
	}
	destinations, err := output.Prepare(ctx, j, env.Registry, env.Stdout)
	if err != nil {
		return nil, outcome, err
	}
	run, err := planned.compute(ctx)
	if err != nil {
		return nil, outcome, err
	}
	hclog.FromContext(ctx).Debug("computed", "elapsed", time.Since(now))
	out := output.Present(run, words)
	out.Evidence, out.Elapsed = evidence(j, env, started), time.Since(now)
	outcome = Result{Untied: run.Untied, Warnings: out.Warnings, Suspicions: out.Suspicions}
	for _, check := range run.Checks {
		if !check.Passed {
			outcome.Failed = append(outcome.Failed, check.Name)
		}
	}
	return out, outcome, destinations.Deliver(ctx, out)
}

// A plannedJob is ready to be computed, once.
type plannedJob struct {
	files   []string // that the sources consist of
	compute func(context.Context) (*result.Run, error)
	close   func() error
}

func planJob(ctx context.Context, j *job.Job, env Env, space *spill.Space) (plannedJob, error) {
	if j.Tables != nil {
		tables, err := collection.New(ctx, j, env.Registry, space)
		if err != nil {
			return plannedJob{}, err
		}
		return plannedJob{files: tables.Files(ctx), close: tables.Close, compute: func(ctx context.Context) (*result.Run, error) {
			return tables.Compute(ctx, env.WatchTables)
		}}, nil
	}
	p, err := env.plan(ctx, j, space)
	if err != nil {
		return plannedJob{}, err
	}
	return plannedJob{files: p.Files(), close: p.Close, compute: func(ctx context.Context) (_ *result.Run, err error) {
		if j.Spark != nil {
			err = spark.Compute(ctx, p)
		} else {
			err = local.Compute(ctx, p, env.Watch)
		}
		if err != nil {
			return nil, err
		}
		return p.Result(ctx)
	}}, nil
}

func (env Env) plan(ctx context.Context, j *job.Job, space *spill.Space) (*plan.Plan, error) {
	p, err := plan.New(ctx, j, env.Registry, space)
	if err == nil && j.Command == job.Compare {
		p.Sources[job.Left].Advise, p.Sources[job.Right].Advise = env.AdviseCompare, env.AdviseCompare
	}
	return p, err
}

// unreadableTables is the error of a run whose report is complete although some tables failed.
func unreadableTables(c *sdk.Collection) (err error) {
	for i := 0; c != nil && i < len(c.Tables); i++ {
		if t := c.Tables[i]; t.Error != "" {
			err = errors.Join(err, fmt.Errorf("table %q: %s", t.Name, t.Error))
		}
	}
	return err
}

// holdToBudget keeps the heap within its share of the memory budget.
func holdToBudget(j *job.Job, space *spill.Space) (err error) {
	if j.Command == job.Compare {
		return nil
	}
	// The limit keeps the heap in bounds, so a small one need not be collected so often.
	debug.SetMemoryLimit(space.HeapMemory())
	debug.SetGCPercent(400)
	if j.Resources.TempDir != "" {
		_, err = space.Dir() // a folder that cannot be used should not come to light an hour in
	}
	return err
}

// Stage runs one task of a job on a cluster.
func Stage(ctx context.Context, name string, index int, input io.Reader, env Env) error {
	return spark.RunStage(ctx, name, index, input, env.Stdout, env.plan)
}

// FormatOf returns the format in which a run would read a source.
func FormatOf(ctx context.Context, reg *registry.Registry, src job.Source) (sdk.Format, error) {
	return plan.FormatOf(ctx, reg, src)
}
