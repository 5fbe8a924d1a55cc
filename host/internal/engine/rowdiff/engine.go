// Package rowdiff matches the rows of two sources by key, in bounded memory.
//
// Rows are sorted by the hash of their key, resolved on their real bytes, and the findings sorted
// back into input order. Most rows of most jobs are equal, so on one machine
// an index of 16 bytes a row first settles those and couples most changed ones, and only the rest
// are fetched and sorted.
package rowdiff

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/storage/spill"
)

// partitionBits splits sorted rows into enough partitions to keep every worker busy.
const partitionBits = 6

// An Engine runs one row diff. Call Bind, then Carry for any further columns, then Subscribe;
// scan the inputs; then call Finish and Report.
type Engine struct {
	spec   *job.Rows
	space  *spill.Space
	rules  ruleSet
	inputs [2]*table.Input
	plan
	observer Observer

	seed     uint64        // of the hash that brings equal keys together
	hashMask uint64        // tests narrow it to make keys collide
	index    *index        // nil on a cluster, where every row is sorted
	rows     *spill.Sorter // by key hash, side and row
	sample   *sampler      // nil in a full run

	judges     []*judge             // by worker
	findings   [kinds]*spill.Sorter // by row
	lookalikes *spill.Sorter        // one-sided keys, by the hash of their loose form
	tally      tally
}

// New checks a diff's settings and returns its engine.
func New(spec *job.Rows, space *spill.Space) (*Engine, error) {
	rules, err := compileRules(spec)
	if err != nil {
		return nil, err
	}
	e := &Engine{spec: spec, space: space, rules: rules, seed: rand.Uint64(), hashMask: ^uint64(0)}
	e.judges = make([]*judge, space.Workers())
	e.rows = space.NewSorter(partitionBits, 2)
	e.lookalikes = space.NewSorter(partitionBits, 8)
	for kind := range e.findings {
		e.findings[kind] = space.NewSorter(0, 8)
	}
	if spec.SampleSize > 0 && !spec.MatchOnly {
		if len(spec.Key) == 0 {
			return nil, errors.New("a sample is drawn from keys, so --sample-size needs --key")
		}
		e.sample = newSampler(e)
	}
	return e, nil
}

// Bind pairs the columns of the two inputs.
func (e *Engine) Bind(inputs [2]*table.Input) (err error) {
	e.inputs = inputs
	e.plan, err = newPlan(e.spec, e.rules, inputs)
	e.tally = newTally(e.shown)
	return err
}

// Observe has every row or pair that is not identical passed to the observer.
func (e *Engine) Observe(observer Observer) { e.observer = observer }

// Subscribe asks the inputs, which must be able to reread, for what the engine needs.
func (e *Engine) Subscribe() {
	if e.sample != nil && !e.sample.Drawn {
		e.sample.subscribe()
	}
	e.index = newIndex(e)
}

// results are the sorters that resolving fills.
func (e *Engine) results() []*spill.Sorter { return append(e.findings[:], e.lookalikes) }

// Finish matches the rows once both inputs have been scanned.
func (e *Engine) Finish(ctx context.Context) error {
	for _, stage := range []struct {
		name string
		run  func(context.Context) error
	}{{"sample", e.drawSample}, {"settle", e.settle}, {"resolve", e.resolve}, {"diagnose keys", e.diagnoseKeys}} {
		started := time.Now()
		err := stage.run(ctx)
		for _, in := range e.inputs {
			if changed := in.Unchanged(); changed != nil {
				return changed
			}
		}
		if err != nil {
			return err
		}
		hclog.FromContext(ctx).Debug("diff stage done", "stage", stage.name, "elapsed", time.Since(started))
	}
	return nil
}
