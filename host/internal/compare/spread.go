package compare

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/tieout/tieout/host/internal/intake"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/spill"
	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/float80"
)

// On a cluster, a dealer sends each row to the bucket of its key, a Fold of each side takes one
// bucket's rows, and SendGroups sends the outcome to be gathered on these channels.
const (
	groupChannel = iota
	outcomeChannel
)

type dealer struct {
	*Plan
	*layout
	in           *intake.Input
	runOn        bool
	send         func(spill.Record) error
	key, relayed []byte
}

// Deal subscribes to one side, on one worker, and sends each row with its key's hash for Hi, its
// number for Lo, and data for an intake.Relay.
func (p *Plan) Deal(side int, in *intake.Input, send func(spill.Record) error) error {
	l, err := p.bind(side, in)
	if err != nil {
		return in.Blame(err)
	}
	in.Subscribe(&dealer{Plan: p, layout: l, in: in, runOn: p.canRunOn(in), send: send}, l.columns...)
	return nil
}

func (d *dealer) Consume(c *intake.Chunk) error {
	slotsOf := func(columns []int) (slots []int) {
		for _, column := range columns {
			slots = append(slots, d.in.Slot(column))
		}
		return slots
	}
	keySlots, slots := slotsOf(d.layout.key), slotsOf(slices.Compact(slices.Sorted(slices.Values(d.columns))))
	for row := range c.Rows {
		if d.key = appendKey(d.key[:0], c, row, keySlots); d.IgnoreCase {
			d.key = slices.Grow(d.key, intake.Padding)
			lowerInPlace(d.key)
		}
		d.relayed = c.AppendRelayed(d.relayed[:0], row, slots, d.runOn)
		if err := d.send(spill.Record{Hi: xxh3.Hash(d.key), Lo: uint64(c.Number(row)), Data: d.relayed}); err != nil {
			return err
		}
	}
	return nil
}

// An outcome is what one bucket adds to a summary besides its groups.
type outcome struct {
	Differs   bool
	Surprises [2]surprises // by side
	// Refusal is about RefusedKey, the least key whose change overflows.
	RefusedKey []byte
	Refusal    string
}

// SendGroups sends the groups of two complete folds, in records that sort into report order.
func (p *Plan) SendGroups(ctx context.Context, folds [2]*Fold, send func(channel int, r spill.Record) error) (err error) {
	var o outcome
	var sides [2]*Side
	for side, fold := range folds {
		if p.WarnOfKeys {
			o.Surprises[side] = fold.surprises()
		}
		if sides[side], err = fold.Sort(ctx); err != nil {
			return err
		}
	}
	groups, err := p.Join(sides[job.Left], sides[job.Right])
	if err != nil {
		return err
	}
	r := &report{Plan: p, groups: groups, labels: folds[job.Left].labels}
	var key, stored []byte
	for i := 0; i < groups.Len() && o.Refusal == ""; i++ {
		g, err := groups.At(i)
		if err != nil {
			return err
		}
		if key = slices.Grow(append(key[:0], g.Spelling...), intake.Padding); p.IgnoreCase {
			lowerInPlace(key)
		}
		if err := r.survey(i, i+1, &shortlist{}); errors.Is(err, sdk.ErrRefused) {
			o.RefusedKey, o.Refusal = key, err.Error()
		} else if err != nil {
			return err
		}
		stored = g.append(sdk.Key(stored[:0]).Append(key))
		if err := send(groupChannel, p.inReportOrder(&g, stored)); err != nil {
			return err
		}
	}
	o.Differs = r.differs.Load()
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(o); err != nil {
		return err
	}
	return send(outcomeChannel, spill.Record{Data: encoded.Bytes()})
}

// unrankedHi sorts after every magnitude, whose sign bit is clear.
const unrankedHi = math.MaxUint64

// inReportOrder gives a stored group, which starts with its key, the numbers that it sorts by.
func (p *Plan) inReportOrder(g *Group, stored []byte) spill.Record {
	var start [16]byte
	copy(start[:], stored[:bytes.Index(stored, []byte{0, 1})])
	r := spill.Record{Hi: binary.BigEndian.Uint64(start[:]), Lo: binary.BigEndian.Uint64(start[8:]), Data: stored}
	if p.Rank.Result == 0 {
		return r
	}
	r.Hi, r.Lo = unrankedHi, r.Hi
	if m := g.rankedBy(p.Rank); m.state == available {
		exponent, significand := m.value.Abs().Bits()
		r.Hi, r.Lo = math.MaxInt64-(uint64(exponent)<<48|significand>>16), ^significand<<48|r.Lo>>16
	}
	return r
}

const floatBytes = 10

// append stores a group: the spelling's length and the spelling, then for each side a byte that
// says whether its values follow.
func (g *Group) append(dst []byte) []byte {
	dst = append(binary.AppendUvarint(dst, uint64(len(g.Spelling))), g.Spelling...)
	for _, values := range g.Values {
		dst = append(dst, byte(min(len(values), 1)))
		for _, x := range values {
			signExp, significand := x.Bits()
			dst = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint16(dst, signExp), significand)
		}
	}
	return dst
}

func loadGroup(stored []byte, results int) (g Group) {
	length, size := binary.Uvarint(stored)
	g.Spelling, stored = stored[size:][:length], stored[size+int(length):]
	for side := range g.Values {
		present := stored[0] == 1
		if stored = stored[1:]; !present {
			continue
		}
		g.Values[side] = make([]float80.Float, results)
		for i := range results {
			g.Values[side][i] = float80.FromBits(binary.LittleEndian.Uint16(stored), binary.LittleEndian.Uint64(stored[2:]))
			stored = stored[floatBytes:]
		}
	}
	return g
}
