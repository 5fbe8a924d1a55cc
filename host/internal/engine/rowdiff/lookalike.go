package rowdiff

import (
	"context"

	"github.com/zeebo/xxh3"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/storage/pack"
	"github.com/tieout/tieout/host/internal/storage/spill"
	"github.com/tieout/tieout/host/internal/value/rule"
)

// noteLookalike files the loaded one-sided key under a form that its other spellings share.
func (j *judge) noteLookalike(side int) error {
	key := j.match.Cells[side][:j.keys]
	loose := j.scratch[:0]
	for _, cell := range key {
		loose = append(rule.AppendLooseKey(loose, cell), 0)
	}
	hash, stored := xxh3.Hash(loose), loose[:0]
	for i, cell := range key {
		stored = pack.Append(stored, j.columns[i].rule.Key(&j.folded, cell))
	}
	j.scratch = stored
	return j.lookalikes.Writer(j.worker).Add(hash, rowPlace(side, j.match.Row[side]), stored)
}

// diagnoseKeys pairs one-sided keys that look alike, in input order, and says how they differ.
func (e *Engine) diagnoseKeys(ctx context.Context) error {
	defer e.lookalikes.Discard()
	if e.tally.Found[OnlyLeft] == 0 || e.tally.Found[OnlyRight] == 0 {
		return nil
	}
	pairers := make([]lookalikePairer, e.space.Workers())
	err := spill.Each(ctx, len(pairers), e.lookalikes.Partitions(), func(worker, partition int) error {
		return pairers[worker].pair(e, partition)
	})
	for i := range pairers {
		e.tally.Keys.Merge(&pairers[i].diagnosis)
	}
	return err
}

func (t *tally) stored(kind Kind) int64 { return t.Found[kind] - t.Unsampled[kind] }

type lookalikePairer struct {
	merger    spill.Merger
	diagnosis rule.Diagnosis
}

func (p *lookalikePairer) pair(e *Engine, partition int) error {
	// Only whole rows can repeat often enough to pass this; the diagnosis then undercounts.
	const heldBytes = 64 << 10
	left, right := make([][]byte, e.keys), make([][]byte, e.keys)
	var held, waiting []byte
	var hash uint64
	m := &p.merger
	for m.Start(e.lookalikes, partition); m.Next(); {
		if m.Hi != hash {
			hash, held, waiting = m.Hi, held[:0], nil
		}
		if side, _ := splitPlace(m.Lo); side == job.Left && len(held) < heldBytes {
			held = pack.Append(held, m.Data)
			waiting = held
		} else if side == job.Right && len(waiting) > 0 {
			var key []byte
			key, waiting = pack.Cut(waiting)
			pack.Split(left, key)
			pack.Split(right, m.Data)
			p.diagnosis.AddKey(left, right)
		}
	}
	return m.Close()
}
