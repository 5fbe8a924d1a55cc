// Package exec is the engine behind every command: it opens a job's sources, reads each of them
// once for all of the job's parts, and delivers the result.
package exec

import (
	"context"
	"errors"
	"io"
	"runtime"
	"strings"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/tieout/tieout/host/internal/exec/spark"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/output"
	"github.com/tieout/tieout/host/internal/registry"
	"github.com/tieout/tieout/host/internal/storage/memory"
	"github.com/tieout/tieout/host/internal/storage/spill"
	"github.com/tieout/tieout/sdk"
)

// Env is what a run needs from the process around it.
type Env struct {
	Registry *registry.Registry
	Stdout   io.Writer
	// Watch, if set, is called as inputs start to be read, and its result when they are done.
	Watch func(inputs ...*table.Input) (stop func())
}

// A Result is what remains of a run once its outputs are written.
type Result struct {
	// Untied reports a failed check, or a difference where the job asks for an exit code.
	Untied   bool
	Failed   []string // the names of the checks
	Warnings []string
}

// A part is one of the things that a job computes. Its errors name the side where there is one.
type part interface {
	// bind resolves the part's columns in one side's header and subscribes to them.
	// The left side is bound first.
	bind(side int, in *table.Input) error
	// complete is called once a side has been read, the left side first.
	complete(ctx context.Context, side int) error
	// report adds the part's results, which stay readable until the run ends.
	report(ctx context.Context, out *sdk.Output) error

	// On a cluster, sender takes the place of bind in the split stage, and reducer in the reduce
	// stage. What either of them keeps comes to gather, which takes the place of complete.
	sender(inputs [2]*table.Input, side int, shuffle, keep spark.Receiver) (finish func(context.Context) error, err error)
	reducer(inputs [2]*table.Input, keep spark.Receiver) (reducer, error)
	gather(channel int, r spill.Record) error
}

type run struct {
	Env
	job     *job.Job
	workers int
	space   *spill.Space
	guard   *memory.Guard // nil unless the job has summaries
	rows    *rowsPart     // nil unless the job matches rows
	parts   []part
	inputs  [2]*table.Input
	sources [2]table.Spec
	release context.CancelFunc // of the context that the right side was opened in
}

// Execute runs a job and writes its outputs. Loggers travel in the context.
func Execute(ctx context.Context, j *job.Job, env Env) (result Result, err error) {
	started := time.Now()
	r := newRun(j, env)
	defer func() { err = errors.Join(err, r.close()) }()
	if err := r.plan(ctx); err != nil {
		return result, err
	}
	destinations, err := output.Prepare(ctx, j, env.Registry, env.Stdout)
	if err != nil {
		return result, err
	}
	if err := r.read(ctx); err != nil {
		return result, err
	}
	hclog.FromContext(ctx).Debug("inputs read", "elapsed", time.Since(started))
	out, err := r.report(ctx)
	if err != nil {
		return result, err
	}
	out.Elapsed = time.Since(started)
	for _, check := range out.Checks {
		if !check.Passed {
			result.Failed = append(result.Failed, check.Name)
		}
	}
	if result.Untied = result.Failed != nil; !result.Untied && j.ExitCode {
		if result.Untied, err = differs(out); err != nil {
			return result, err
		}
	}
	result.Warnings = out.Warnings
	return result, destinations.Deliver(ctx, out)
}

func newRun(j *job.Job, env Env) *run {
	r := &run{Env: env, job: j, workers: j.Resources.Workers}
	if r.workers <= 0 {
		r.workers = runtime.GOMAXPROCS(0)
	}
	r.space = spill.NewSpace(j.Resources.Memory, r.workers, j.Resources.TempDir, j.Resources.KeepTemp)
	return r
}

// plan resolves what the job names, without reading any data.
func (r *run) plan(ctx context.Context) error {
	if err := r.Registry.Pin(r.job.Pins); err != nil {
		return err
	}
	if err := r.planSummaries(); err != nil {
		return err
	}
	if err := r.planRows(); err != nil {
		return err
	}
	return r.planSources(ctx)
}

func (r *run) report(ctx context.Context) (*sdk.Output, error) {
	out := &sdk.Output{Command: r.job.Command, Title: r.job.Title, Settings: r.job.Settings}
	for side, in := range r.inputs {
		out.Inputs[side] = sdk.Input{Side: in.Side, Location: in.Shown, Format: in.Format.Name, Bytes: in.Size(), Rows: in.Rows()}
		if in.Copied {
			out.Inputs[side].Bytes = 0
		}
		for _, warning := range in.Warnings() {
			out.Warnings = append(out.Warnings, r.Registry.Redact(warning))
		}
	}
	for _, p := range r.parts {
		if err := p.report(ctx, out); err != nil {
			return nil, err
		}
	}
	return out, r.reportChecks(ctx, out)
}

// differs reports whether any row differs, or contributes to a bridge.
func differs(out *sdk.Output) (bool, error) {
	if out.Bridges != nil {
		for b, err := range out.Bridges {
			if err != nil || strings.ContainsAny(b.Increases+b.Decreases, "123456789") {
				return true, err
			}
		}
	}
	return out.Rows != nil && out.Rows.Differs, nil
}

func (r *run) close() (err error) {
	for _, in := range r.inputs {
		if in != nil {
			err = errors.Join(err, in.Close())
		}
	}
	if r.release != nil {
		r.release()
	}
	return errors.Join(err, r.space.Close())
}
