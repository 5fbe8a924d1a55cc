// Package rowdiff matches the rows of two sources by key, in bounded memory.
//
// Rows are sorted by the hash of their key, resolved on their real bytes, and the findings sorted
// back into input order. Most rows of most jobs need none of that: on one machine, an index of 16
// bytes a row first shows which are equal, which are on one side only and which have just one
// possible partner, and only the rest are sorted.
package rowdiff

import (
	"cmp"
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
// scan the inputs; then call Finish.
type Engine struct {
	*layout
	shapes   [2]job.Shape
	space    *spill.Space
	rules    ruleSet
	inputs   [2]*table.Input
	pairing  *pairing
	observer Observer
	// groupings lists, for each way in which rows are matched, the columns that extend the key.
	// The first is the one that is counted and reported.
	groupings [][]int

	seed     uint64        // of the hash that brings equal keys together
	hashMask uint64        // tests narrow it to make keys collide
	index    *index        // nil where every row is sorted
	rows     *spill.Sorter // by key hash, side and row
	sample   *sampler      // nil in a full run

	workers  []*comparer          // each made when it is first needed
	findings [kinds]*spill.Sorter // by row
	// looseHashes has the Lo of each side's one-sided findings.
	looseHashes [2]*hashList
	tally       tally
}

// New checks a diff's settings and returns its engine. Of the shapes, it does the summing.
func New(spec *job.Rows, shapes [2]job.Shape, space *spill.Space) (*Engine, error) {
	if err := validate(spec, shapes); err != nil {
		return nil, err
	}
	rules, err := compileRules(spec)
	if err != nil {
		return nil, err
	}
	e := &Engine{
		layout: &layout{spec: spec}, shapes: shapes, space: space, rules: rules, seed: rand.Uint64(), hashMask: ^uint64(0),
		workers: make([]*comparer, space.Workers()), rows: space.NewSorter(partitionBits, 2),
	}
	for kind := range e.findings {
		e.findings[kind] = space.NewSorter(0, 8)
	}
	e.looseHashes = [2]*hashList{newHashList(space), newHashList(space)}
	if !spec.MatchOnly {
		e.groupings = [][]int{nil}
		if spec.SampleSize > 0 {
			e.sample = newSampler(e)
		}
	}
	return e, nil
}

func validate(spec *job.Rows, shapes [2]job.Shape) error {
	sums := false
	for _, shape := range shapes {
		if sums = sums || len(shape.SumDuplicates) > 0; shape.DropZero && len(shape.SumDuplicates) == 0 {
			return errors.New("zero sums can be dropped only on a side whose duplicates are summed")
		}
	}
	switch {
	case len(spec.Key) > 0:
	case spec.SampleSize > 0 && !spec.MatchOnly:
		return needsKey(errors.New("a sample is drawn from keys"))
	case sums:
		return needsKey(errors.New("the rows to sum are those that share a key"))
	case spec.PairDuplicates:
		return needsKey(errors.New("the rows to pair off are those that share a key"))
	}
	return nil
}

// Bind pairs the columns of the two inputs.
func (e *Engine) Bind(inputs [2]*table.Input) (err error) {
	e.inputs = inputs
	if e.pairing, err = newPairing(e.spec, e.rules, inputs); err != nil {
		return err
	}
	if e.layout, err = e.pairing.layout(e.shapes); err != nil {
		return err
	}
	e.tally = newTally(e.layout)
	return nil
}

// Locate finds a column on both sides. With no right name, it follows the job's pairing.
func (e *Engine) Locate(names job.Pair) (Column, error) { return e.pairing.locate(names) }

// Observe has every row or pair that is not identical passed to the observer, and where the engine
// Sums, those that are.
func (e *Engine) Observe(observer Observer) { e.observer = observer }

// Subscribe asks the inputs, which must be able to reread, for what the engine needs.
func (e *Engine) Subscribe() {
	if e.sample != nil {
		e.sample.subscribe()
	}
	// The index cannot add rows up, nor count the pairs of a sample.
	if e.Sums() || e.sample != nil && e.spec.PairDuplicates {
		e.sortEveryRow()
		return
	}
	e.buildIndex()
	e.inspectScan()
}

// Finish matches the rows once both inputs have been scanned.
func (e *Engine) Finish(ctx context.Context) (*Result, error) {
	for _, stage := range []struct {
		name string
		run  func(context.Context) error
	}{
		{"sample", e.drawSample}, {"join", e.joinIndex}, {"resolve", e.resolve},
		{"measure columns", e.measureColumns}, {"diagnose keys", e.diagnoseKeys},
	} {
		started := time.Now()
		if err := stage.run(ctx); err != nil {
			return nil, cmp.Or(e.unchanged(), err) // a change explains whatever else went wrong
		}
		hclog.FromContext(ctx).Debug("diff stage done", "stage", stage.name, "elapsed", time.Since(started))
	}
	if err := e.unchanged(); err != nil {
		return nil, err
	}
	return e.result()
}

func (e *Engine) unchanged() error {
	return cmp.Or(e.inputs[job.Left].Unchanged(), e.inputs[job.Right].Unchanged())
}
