package plan

import (
	"context"
	"errors"

	"github.com/tieout/tieout/host/internal/engine/summary"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/storage/spill"
)

// A summary's rows cross the shuffle on the channel of their side.

func (p *summaryPart) Split(inputs [2]*table.Input, side int, to Exchange) (func(context.Context) error, error) {
	err := p.plan.Partition(side, inputs[side], func(r spill.Record) error { return to.Route(side, r) })
	return func(context.Context) error { return nil }, err
}

func (p *summaryPart) Reduce(inputs [2]*table.Input, keep Receiver) (Reducer, error) {
	var replays [2]*table.Replay
	for side, in := range inputs {
		if in == nil {
			break
		}
		if err := p.Bind(side, in); err != nil {
			return Reducer{}, err
		}
		replays[side] = in.Replay()
	}
	take := func(side int, r spill.Record) error {
		replays[side].Add(int64(r.Lo), r.Data)
		return nil
	}
	finish := func(ctx context.Context) error {
		for side, replay := range replays {
			if replay == nil {
				return nil
			}
			if err := replay.Flush(); err != nil {
				return &DataError{Side: side, Err: err}
			}
			err := p.Complete(ctx, side)
			if failed := (*summary.KeyError)(nil); errors.As(err, &failed) {
				return &DataError{Side: side, Completing: true, Record: failed.First, Err: err}
			} else if err != nil {
				return err
			}
		}
		return p.plan.SendGroups(ctx, p.folds, keep)
	}
	return Reducer{take, finish, true}, nil
}

func (p *summaryPart) Gather(channel int, r spill.Record) error { return p.gathered.Take(channel, r) }
