package rowdiff

import (
	"context"

	"github.com/tieout/tieout/host/internal/job"
)

// An outcome is what the join leaves to be read again, in one window of rows.
type outcome struct {
	// oneSided rows have a key that no other row has. unsettled ones must be sorted.
	oneSided, unsettled [2]*rowSet
	candidates          [indexPartitions][]candidatePair
}

func newOutcome(first, rows int64) *outcome {
	o := &outcome{}
	for side := range o.oneSided {
		o.oneSided[side], o.unsettled[side] = newRowSet(first, rows), newRowSet(first, rows)
	}
	return o
}

// fetch reads the outcome's rows again, in file order: first the right side, then the left.
func (x *index) fetch(ctx context.Context, o *outcome) error {
	j, err := x.newCandidateJoin(ctx, o)
	defer j.records.Discard()
	if err != nil {
		return err
	}
	err = x.fetchSide(ctx, o, job.Right, j.members[job.Right].rowSet, func(int) visitor { return j.build })
	if err != nil {
		return err
	}
	return x.fetchSide(ctx, o, job.Left, j.members[job.Left].rowSet, j.newProber)
}

func (x *index) fetchSide(ctx context.Context, o *outcome, side int, candidates *rowSet, newVisitor func(worker int) visitor) error {
	return x.reread(ctx, side, []*rowSet{candidates, o.oneSided[side], o.unsettled[side]}, func(worker int) []visitor {
		p := x.newParser(side)
		return []visitor{newVisitor(worker), x.reportOneSided(worker, p), x.sortRows(worker, p)}
	})
}

func (x *index) reportOneSided(worker int, p parser) visitor {
	w, kind := x.worker(worker), OnlyLeft+Kind(p.side)
	var buffer []byte
	return func(s *selection) error {
		return w.inOrder(kind, func() error {
			c, err := p.parse(s)
			w.allASCII = err == nil && isASCII(c.Data)
			defer func() { w.allASCII = false }()
			for i := 0; i < len(s.rows) && err == nil; i++ {
				var identity, cells []byte
				if identity, cells, err = p.pack(&buffer, c, i); err == nil {
					err = w.single(kind, p.side, identity, storedRow{s.rows[i], cells})
				}
			}
			return err
		})
	}
}

func (x *index) sortRows(worker int, p parser) visitor {
	sorter := x.rows.Writer(worker)
	return func(s *selection) error {
		c, err := p.parse(s)
		for i := 0; i < len(s.rows) && err == nil; i++ {
			err = p.store(sorter, c, i, s.rows[i], 0)
		}
		return err
	}
}
