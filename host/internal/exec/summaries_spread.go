package exec

import (
	"context"
	"errors"

	"github.com/tieout/tieout/host/internal/engine/summary"
	"github.com/tieout/tieout/host/internal/exec/spark"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/storage/spill"
)

// A summary's rows cross the shuffle on the channel of their side.

func (p *summaryPart) sender(inputs [2]*table.Input, side int, shuffle, _ spark.Receiver) (func(context.Context) error, error) {
	err := p.plan.Partition(side, inputs[side], func(r spill.Record) error { return shuffle(side, r) })
	return func(context.Context) error { return nil }, err
}

func (p *summaryPart) reducer(inputs [2]*table.Input, keep spark.Receiver) (reducer, error) {
	var relays [2]*table.Replay
	for side, in := range inputs {
		if in == nil {
			break
		}
		if err := p.bind(side, in); err != nil {
			return reducer{}, err
		}
		relays[side] = in.Replay()
	}
	take := func(side int, r spill.Record) error {
		relays[side].Add(int64(r.Lo), r.Data)
		return nil
	}
	finish := func(ctx context.Context) (*fault, error) {
		for side, relay := range relays {
			if relay == nil {
				return nil, nil
			}
			if err := relay.Flush(); err != nil {
				return newFault(side, err, 0), nil
			}
			err := p.complete(ctx, side)
			if failed := (*summary.KeyError)(nil); errors.As(err, &failed) {
				f := newFault(side, err, failed.First)
				f.Completing = true
				return f, nil
			} else if err != nil {
				return nil, err
			}
		}
		return nil, p.plan.SendGroups(ctx, p.folds, keep)
	}
	return reducer{take, finish}, nil
}

func (p *summaryPart) gather(channel int, r spill.Record) error { return p.gathered.Take(channel, r) }
