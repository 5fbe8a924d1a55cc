package compare

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"encoding/gob"
	"errors"

	"github.com/tieout/tieout/host/internal/cluster"
	"github.com/tieout/tieout/host/internal/spill"
	"github.com/tieout/tieout/sdk"
)

// A Gathering puts together what SendGroups sent from every bucket, within a memory budget.
type Gathering struct {
	*Plan
	sorter *spill.Sorter
	outcome
	groups tapedGroups
}

// Gather returns an empty gathering.
func (p *Plan) Gather(space *spill.Space) *Gathering {
	return &Gathering{Plan: p, sorter: space.NewSorter(0, 8), groups: tapedGroups{space.NewTape(), space.NewTape(), len(p.Results)}}
}

// Take receives one record.
func (g *Gathering) Take(channel int, r spill.Record) error {
	if channel == groupChannel {
		return g.sorter.Take(r)
	}
	var o outcome
	if err := gob.NewDecoder(bytes.NewReader(r.Data)).Decode(&o); err != nil {
		return err
	}
	g.Differs = g.Differs || o.Differs
	if o.Refusal != "" && (g.Refusal == "" || bytes.Compare(o.RefusedKey, g.RefusedKey) < 0) {
		g.RefusedKey, g.Refusal = o.RefusedKey, o.Refusal
	}
	for side, surprises := range o.Surprises {
		for i, s := range surprises {
			g.Surprises[side][i].keepLeast(s)
		}
	}
	return nil
}

// Report adds the summary to a run's output. Columns is the left header, if any.
func (g *Gathering) Report(ctx context.Context, columns []string, out *sdk.Output) error {
	if g.Refusal != "" {
		return cluster.Restate(g.Refusal, true)
	}
	if err := spill.Seal(ctx, g.sorter); err != nil {
		return err
	}
	defer g.sorter.Discard()
	r := &report{Plan: g.Plan, groups: g.groups, labels: g.Labels(columns)}
	r.differs.Store(g.Differs)
	err := g.lay(r)
	summary, table := r.tables(columns)
	out.Summaries, out.Tables = append(out.Summaries, summary), append(out.Tables, table)
	for _, s := range append(g.Surprises[0][:], g.Surprises[1][:]...) {
		if s.Warning != "" {
			out.Warnings = append(out.Warnings, s.Warning)
		}
	}
	return err
}

// lay writes the groups that the report shows to the tapes, in order, and counts them.
func (g *Gathering) lay(r *report) error {
	stored, ends := bufio.NewWriter(g.groups.stored), bufio.NewWriter(g.groups.ends)
	// The writers keep their first error for Flush.
	end := uint64(0)
	_, _ = ends.Write(binary.LittleEndian.AppendUint64(nil, end))
	var m spill.Merger
	for m.Start(g.sorter, 0); m.Next(); {
		if g.Rank.Result > 0 && m.Hi != unrankedHi {
			if g.Rank.Limit > 0 && uint64(r.ranked) == g.Rank.Limit {
				continue
			}
			r.ranked++
		}
		_, group, _ := bytes.Cut(m.Data, []byte{0, 1})
		end += uint64(len(group))
		_, _ = stored.Write(group)
		_, _ = ends.Write(binary.LittleEndian.AppendUint64(ends.AvailableBuffer(), end))
		r.rows++
	}
	return errors.Join(m.Close(), stored.Flush(), ends.Flush())
}

// tapedGroups are Groups that need not fit in memory.
type tapedGroups struct {
	stored, ends *spill.Tape
	results      int
}

func (t tapedGroups) Len() int { return int(t.ends.Size()/8 - 1) }

func (t tapedGroups) At(i int) (Group, error) {
	bounds, err := t.ends.View(8*int64(i), 16, new([]byte))
	if err != nil {
		return Group{}, err
	}
	start, end := binary.LittleEndian.Uint64(bounds), binary.LittleEndian.Uint64(bounds[8:])
	stored, err := t.stored.View(int64(start), int(end-start), new([]byte))
	if err != nil {
		return Group{}, err
	}
	return loadGroup(stored, t.results), nil
}
