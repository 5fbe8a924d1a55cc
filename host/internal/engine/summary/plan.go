// Package summary summarises each side by key and reports how the summaries changed.
//
// It works in stages that share nothing but a Plan. A Fold takes one side's chunks and completes
// each key's results. Sort puts them in key order, Join aligns the two sides as Groups, and Report
// turns any Groups into a Result. Where the keys need not fit in memory, a Gathering takes the place
// of Sort and Join.
package summary

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/storage/memory"
	"github.com/tieout/tieout/host/internal/value/number"
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/float80"
)

// A Plan is a summary with its operations and formats resolved.
type Plan struct {
	job.Summary
	operations []sdk.Operation // of each result
	params     []float80.Float
	format     *number.Format
	locale     number.Locale
	workers    int
	guard      *memory.Guard
	seed       seed // the same for both sides, so that their keys can be paired
	// Exact also keeps what a verdict needs beyond binary80. Its groups must go through a Gathering.
	Exact bool
	// Rows, if set, has the notations in which an Exact plan reads numbers.
	Rows *job.Rows
}

// NewPlan resolves a summary for a run of so many workers.
func NewPlan(summary job.Summary, known []sdk.Operation, workers int, guard *memory.Guard) (p *Plan, err error) {
	p = &Plan{Summary: summary, workers: workers, guard: guard, seed: newSeed()}
	p.locale = cmp.Or(number.Locale(summary.Locale), number.CLocale())
	if p.format, err = number.ParseFormat(cmp.Or(summary.NumberFormat, number.DefaultFormat)); err != nil {
		return nil, err
	}
	for _, result := range summary.Results {
		op, found := job.FindOperation(known, result.Operation)
		if !found {
			return nil, fmt.Errorf("unknown operation %q", result.Operation)
		}
		var param float80.Float
		if op.Param != nil {
			if param, err = float80.Parse([]byte(result.Param)); err != nil {
				return nil, fmt.Errorf("the parameter of %s: %w", op.Name, err)
			}
		}
		p.operations, p.params = append(p.operations, op), append(p.params, param)
	}
	return p, nil
}

// maxBlock bounds the items that a worker takes at once.
const maxBlock = 4096

// blockSize cuts n items finely enough to keep every worker busy to the end.
func (p *Plan) blockSize(n int) int { return min(n/(8*p.workers)+1, maxBlock) }

// inBlocks calls do for blocks of the numbers below n, on all workers, and returns the error of
// the earliest block that fails.
func (p *Plan) inBlocks(ctx context.Context, n int, do func(from, to int) error) error {
	size := p.blockSize(n)
	errs := make([]error, (n+size-1)/size)
	var next atomic.Int64
	var failed atomic.Bool
	var group sync.WaitGroup
	for range min(p.workers, len(errs)) {
		group.Go(func() {
			for !failed.Load() && ctx.Err() == nil {
				block := int(next.Add(1) - 1)
				if block >= len(errs) {
					return
				}
				if errs[block] = do(block*size, min(n, (block+1)*size)); errs[block] != nil {
					failed.Store(true)
				}
			}
		})
	}
	group.Wait()
	return cmp.Or(ctx.Err(), cmp.Or(errs...))
}
