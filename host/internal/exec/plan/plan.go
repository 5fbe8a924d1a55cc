// Package plan turns a job into sources and the parts that consume them, without reading any data.
// Packages local and spark carry a plan out.
package plan

import (
	"context"
	"errors"
	"runtime"

	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/registry"
	"github.com/tieout/tieout/host/internal/storage/spill"
)

// A Plan is a job with everything that it names resolved. It is carried out once, and then closed.
type Plan struct {
	Job      *job.Job
	Registry *registry.Registry
	Space    *spill.Space
	// Workers is how many goroutines may scan.
	Workers int
	Sources [2]table.Spec
	// Parts report in this order.
	Parts []Part
	// Inputs are set as the sources are opened.
	Inputs [2]*table.Input

	release context.CancelFunc // of the context that the right side was opened in
}

// NewSpace returns the memory and the temporary folder that some resources allow.
func NewSpace(r job.Resources) *spill.Space {
	return spill.NewSpace(r.Memory, workers(r), r.TempDir, r.KeepTemp)
}

func workers(r job.Resources) int {
	if r.Workers > 0 {
		return r.Workers
	}
	return runtime.GOMAXPROCS(0)
}

// New plans a job in a space, which stays the caller's to close.
func New(ctx context.Context, j *job.Job, reg *registry.Registry, space *spill.Space) (*Plan, error) {
	p := &Plan{Job: j, Registry: reg, Space: space, Workers: space.Workers()}
	if j.Command == job.Compare {
		p.Workers = workers(j.Resources) // its keys stay in memory, so the budget does not bind
	}
	if err := reg.Pin(j.Pins); err != nil {
		return nil, err
	}
	if err := p.AddParts(ctx); err != nil {
		return nil, err
	}
	return p, p.resolveSources(ctx)
}

// OfSources plans only how a job's sources are read. Its parts can follow once their headers are known.
func OfSources(ctx context.Context, j *job.Job, reg *registry.Registry, space *spill.Space) (*Plan, error) {
	p := &Plan{Job: j, Registry: reg, Space: space, Workers: space.Workers()}
	return p, p.resolveSources(ctx)
}

// AddParts adds what the job computes.
func (p *Plan) AddParts(ctx context.Context) error {
	for _, add := range []func(context.Context) error{p.addRows, p.addMatch, p.addSummaries} {
		if err := add(ctx); err != nil {
			return err
		}
	}
	return nil
}

// Bind has every part find its columns in an opened side. The left side is bound first.
func (p *Plan) Bind(side int) error {
	for _, part := range p.Parts {
		if err := part.Bind(side, p.Inputs[side]); err != nil {
			return err
		}
	}
	return nil
}

// Close releases the sources.
func (p *Plan) Close() (err error) {
	for _, in := range p.Inputs {
		if in != nil {
			err = errors.Join(err, in.Close())
		}
	}
	if p.release != nil {
		p.release()
	}
	return err
}
