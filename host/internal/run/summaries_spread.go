package run

import (
	"context"
	"errors"

	"github.com/tieout/tieout/host/internal/cluster"
	"github.com/tieout/tieout/host/internal/compare"
	"github.com/tieout/tieout/host/internal/intake"
	"github.com/tieout/tieout/host/internal/spill"
)

// A summary's rows cross the shuffle on the channel of their side.

func (p *summaryPart) sender(inputs [2]*intake.Input, side int, shuffle, _ cluster.Receiver) (func(context.Context) error, error) {
	err := p.plan.Deal(side, inputs[side], func(r spill.Record) error { return shuffle(side, r) })
	return func(context.Context) error { return nil }, err
}

func (p *summaryPart) reducer(inputs [2]*intake.Input, keep cluster.Receiver) (reducer, error) {
	var relays [2]*intake.Relay
	for side, in := range inputs {
		if in == nil {
			break
		}
		if err := p.bind(side, in); err != nil {
			return reducer{}, err
		}
		relays[side] = in.Relay()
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
			if failed := (*compare.KeyError)(nil); errors.As(err, &failed) {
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
