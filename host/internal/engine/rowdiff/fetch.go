package rowdiff

import (
	"context"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/storage/spill"
)

// fetch reads the unsettled rows again, in file order, and sends them to the sorter.
func (x *index) fetch(ctx context.Context, unsettled [2]*marks) error {
	sides := [2]*rereading{x.reread(job.Left, unsettled[job.Left]), x.reread(job.Right, unsettled[job.Right])}
	workers := x.space.Workers()
	return spill.Each(ctx, workers, workers, func(worker, task int) error {
		// Workers start on different sides, and so seldom want the same queue or file.
		for _, side := range []int{task % 2, 1 - task%2} {
			if err := sides[side].each(ctx, x.sortRows(worker, side)); err != nil {
				return err
			}
		}
		return nil
	})
}

// sortRows returns one worker's way from a side to the sorter.
func (x *index) sortRows(worker, side int) visitor {
	p, sorter := x.newParser(side), x.rows.Writer(worker)
	return func(s *selection) error {
		c, err := p.parse(s)
		for i := 0; i < len(s.rows) && err == nil; i++ {
			err = p.store(sorter, c, i, s.rows[i])
		}
		return err
	}
}
