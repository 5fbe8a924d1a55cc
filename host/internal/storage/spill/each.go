package spill

import (
	"context"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Each runs tasks 0 to n-1 on the given number of workers, and starts no more after a failure.
func Each(ctx context.Context, workers, n int, do func(worker, task int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	for worker := range min(workers, n) {
		group.Go(func() error {
			for task := int(next.Add(1) - 1); task < n; task = int(next.Add(1) - 1) {
				if err := ctx.Err(); err != nil {
					return err
				}
				if err := do(worker, task); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}
