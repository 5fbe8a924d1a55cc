package summary

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"encoding/gob"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/storage/spill"
	"github.com/tieout/tieout/sdk"
)

// Keys can be summarised apart: a partitioner sends each row to the partition of its key, and a Fold
// of each side takes one partition's rows. Drain sends the outcome to a Gathering on these channels.
const (
	groupChannel = iota
	warningChannel
)

type partitioner struct {
	*Plan
	*layout
	in            *table.Input
	runOn         bool
	send          func(spill.Record) error
	key, shuffled []byte
}

// Partition subscribes to one side, on one worker, and sends each row with its key's hash for Hi, its
// number for Lo, and data for an table.Replay.
func (p *Plan) Partition(side int, in *table.Input, send func(spill.Record) error) error {
	l, err := p.bind(side, in)
	if err != nil {
		return in.Wrap(err)
	}
	in.Subscribe(&partitioner{Plan: p, layout: l, in: in, runOn: p.canRunOn(in), send: send}, l.columns...)
	return nil
}

func (d *partitioner) Consume(c *table.Chunk) error {
	keySlots, slots := slotsOf(d.in, d.layout.key), d.slotsIn(d.in)
	for row := range c.Rows {
		if len(keySlots) > 0 {
			d.key = d.folded(appendKey(d.key[:0], c, row, keySlots))
		}
		d.shuffled = c.AppendShuffled(d.shuffled[:0], row, slots, d.runOn)
		if err := d.send(spill.Record{Hi: xxh3.Hash(d.key), Lo: uint64(c.Number(row)), Data: d.shuffled}); err != nil {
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

func slotsOf(in *table.Input, columns []int) (slots []int) {
	for _, column := range columns {
		slots = append(slots, in.Slot(column))
	}
	return slots
}

// slotsIn returns where the layout's columns stand in an input's chunks, in ascending order.
func (l *layout) slotsIn(in *table.Input) []int {
	return slotsOf(in, slices.Compact(slices.Sorted(slices.Values(l.columns))))
}

// completeAndSend sends the fold's groups in records that sort by key and then by side.
func (f *Fold) completeAndSend(ctx context.Context, send func(channel int, r spill.Record) error) error {
	if err := f.Complete(ctx); err != nil {
		return err
	}
	results := len(f.Results)
	var g Group
	var stored []byte
	for _, s := range f.shards {
		for group := range s.keys.len() {
			g.Spelling, g.Values[f.side] = f.spellingsOf(s).at(group), s.values[group*results:][:results]
			g.accuracies[f.side] = g.accuracies[f.side][:0]
			for result := 0; f.Exact && result < results; result++ {
				g.accuracies[f.side] = append(g.accuracies[f.side], f.accuracyOf(s, group, result))
			}
			var start [16]byte
			copy(start[:], s.keys.at(group))
			stored = g.append(append(sdk.Key(stored[:0]).Append(s.keys.at(group)), byte(f.side)))
			r := spill.Record{Hi: binary.BigEndian.Uint64(start[:]), Lo: binary.BigEndian.Uint64(start[8:]), Data: stored}
			if err := cmp.Or(send(groupChannel, r), ctx.Err()); err != nil {
				return err
			}
		}
	}
	defer func() { f.shards = make([]*shard, len(f.shards)) }()
	if !f.WarnOfKeys {
		return nil
	}
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(f.keyWarnings()); err != nil {
		return err
	}
	return send(warningChannel, spill.Record{Lo: uint64(f.side), Data: encoded.Bytes()})
}
