package summary

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/gob"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/storage/spill"
	"github.com/tieout/tieout/sdk"
)

// On a cluster, a dealer sends each row to the bucket of its key, a Fold of each side takes one
// bucket's rows, and SendGroups sends the outcome to be gathered on these channels.
const (
	groupChannel = iota
	surpriseChannel
)

type dealer struct {
	*Plan
	*layout
	in           *table.Input
	runOn        bool
	send         func(spill.Record) error
	key, relayed []byte
}

// Partition subscribes to one side, on one worker, and sends each row with its key's hash for Hi, its
// number for Lo, and data for an table.Replay.
func (p *Plan) Partition(side int, in *table.Input, send func(spill.Record) error) error {
	l, err := p.bind(side, in)
	if err != nil {
		return in.Wrap(err)
	}
	in.Subscribe(&dealer{Plan: p, layout: l, in: in, runOn: p.canRunOn(in), send: send}, l.columns...)
	return nil
}

func (d *dealer) Consume(c *table.Chunk) error {
	slotsOf := func(columns []int) (slots []int) {
		for _, column := range columns {
			slots = append(slots, d.in.Slot(column))
		}
		return slots
	}
	keySlots, slots := slotsOf(d.layout.key), slotsOf(slices.Compact(slices.Sorted(slices.Values(d.columns))))
	for row := range c.Rows {
		if len(keySlots) > 0 {
			d.key = d.folded(appendKey(d.key[:0], c, row, keySlots))
		}
		d.relayed = c.AppendShuffled(d.relayed[:0], row, slots, d.runOn)
		if err := d.send(spill.Record{Hi: xxh3.Hash(d.key), Lo: uint64(c.Number(row)), Data: d.relayed}); err != nil {
			return err
		}
	}
	return nil
}

// folded turns a key's spelling, in place, into the key.
func (p *Plan) folded(spelling []byte) []byte {
	if p.IgnoreCase {
		spelling = slices.Grow(spelling, table.Padding)
		lowerInPlace(spelling)
	}
	return spelling
}

// SendGroups sends the groups of two complete folds, in records that sort into key order.
func (p *Plan) SendGroups(ctx context.Context, folds [2]*Fold, send func(channel int, r spill.Record) error) (err error) {
	var found [2]surprises
	var sides [2]*Side
	for side, fold := range folds {
		if p.WarnOfKeys {
			found[side] = fold.surprises()
		}
		if sides[side], err = fold.Sort(ctx); err != nil {
			return err
		}
	}
	groups, err := p.Join(sides[job.Left], sides[job.Right])
	if err != nil {
		return err
	}
	var key, stored []byte
	for i := range groups.Len() {
		g, err := groups.At(i)
		if err != nil {
			return err
		}
		key = p.folded(append(key[:0], g.Spelling...))
		var start [16]byte
		copy(start[:], key)
		stored = g.append(sdk.Key(stored[:0]).Append(key))
		if err := send(groupChannel, spill.Record{Hi: binary.BigEndian.Uint64(start[:]), Lo: binary.BigEndian.Uint64(start[8:]), Data: stored}); err != nil {
			return err
		}
	}
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(found); err != nil {
		return err
	}
	return send(surpriseChannel, spill.Record{Data: encoded.Bytes()})
}
