// Package collection compares every table of two databases, workbooks or folders. Each pair of
// tables is a job of its own, and they run side by side within one memory budget.
package collection

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/registry"
	"github.com/tieout/tieout/host/internal/result"
	"github.com/tieout/tieout/host/internal/storage/spill"
	"github.com/tieout/tieout/sdk"
)

// mostAtOnce spares a database, which needs a connection for each open table.
const mostAtOnce = 8

// A Plan is a job's two collections, opened and with their tables paired.
type Plan struct {
	job      *job.Job
	registry *registry.Registry
	space    *spill.Space
	sides    [2]*side
	pairs    []pair
	ignored  []string
	unused   unusedNames
}

// New opens both collections. The space stays the caller's to close, after the plan.
func New(ctx context.Context, j *job.Job, reg *registry.Registry, space *spill.Space) (_ *Plan, err error) {
	if j.Spark != nil {
		return nil, fmt.Errorf("%w: a collection is read in one snapshot, which Spark's tasks cannot share; run it here, or diff one table", sdk.ErrRefused)
	}
	if err := reg.Pin(j.Pins); err != nil {
		return nil, err
	}
	p := &Plan{job: j, registry: reg, space: space}
	p.unused.track(j.Rows)
	defer func() {
		if err != nil {
			err = errors.Join(err, p.Close())
		}
	}()
	for at := range p.sides {
		if p.sides[at], err = p.openSide(ctx, at); err != nil {
			return nil, err
		}
	}
	p.pairs, p.ignored, err = pairTables(j.Tables, [2][]string{p.sides[job.Left].tables, p.sides[job.Right].tables})
	return p, err
}

// Compute compares the tables. One that cannot be read does not stop the others. The watcher may
// be nil.
func (p *Plan) Compute(ctx context.Context, watch func(done, total int)) (*result.Run, error) {
	run := &result.Run{Job: p.job, IgnoredTables: p.ignored, Collection: make([]result.Table, len(p.pairs))}
	atOnce := min(p.space.Workers(), len(p.pairs), mostAtOnce)
	var mu sync.Mutex
	done := 0
	err := spill.Each(ctx, atOnce, len(p.pairs), func(_, i int) error {
		run.Collection[i] = p.compare(ctx, p.pairs[i], p.space.Part(atOnce))
		mu.Lock()
		defer mu.Unlock()
		if done++; watch != nil {
			watch(done, len(p.pairs))
		}
		return ctx.Err()
	})
	if err = cmp.Or(err, p.checkNamesWereUsed(ctx, run.Collection)); err != nil {
		return nil, err
	}
	for at, s := range p.sides {
		if run.Inputs[at], err = s.describe(ctx); err != nil {
			return nil, err
		}
		for _, t := range run.Collection {
			if t.Run != nil {
				run.Inputs[at].Rows += t.Run.Inputs[at].Rows
				run.Inputs[at].LeftOut += t.Run.Inputs[at].LeftOut
			}
		}
	}
	return run, run.Conclude(ctx)
}

// Close releases the collections.
func (p *Plan) Close() (err error) {
	for _, s := range p.sides {
		if s != nil {
			err = errors.Join(err, s.close())
		}
	}
	return err
}
