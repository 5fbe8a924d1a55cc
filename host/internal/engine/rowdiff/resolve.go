package rowdiff

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"io"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/storage/pack"
	"github.com/tieout/tieout/host/internal/storage/spill"
)

// A pass sorts rows by what they must share to be a pair. Unless repeated keys are paired off,
// there is just one, by key.
type pass struct {
	rows *spill.Sorter
	// form, in a pass after the first, appends what must be shared besides the key.
	form formFunc
	// next takes the rows that this pass leaves unpaired. It is nil for the last.
	next *pass
}

// resolve matches the sorted rows on their real keys and records what it finds.
func (e *Engine) resolve(ctx context.Context) error {
	for p := (&pass{rows: e.rows, next: e.pairingPasses()}); p != nil; p = p.next {
		if err := spill.Seal(ctx, p.rows); err != nil {
			return err
		}
		if p.rows.Count() == 0 {
			break
		}
		resolvers := make([]*resolver, e.space.Workers())
		for worker := range resolvers {
			resolvers[worker] = &resolver{comparer: e.worker(worker), pass: p, rewrites: e.rewritesKeys()}
		}
		err := spill.Each(ctx, len(resolvers), p.rows.Partitions(), func(worker, partition int) error {
			return resolvers[worker].resolve(ctx, partition)
		})
		if err != nil {
			return err
		}
		p.rows.Discard()
	}
	e.mergeTallies()
	return spill.Seal(ctx, e.findings[:]...)
}

// A resolver sees the rows of each key hash together: the left side's in order, then the right's.
type resolver struct {
	*comparer
	pass     *pass
	rewrites bool
	merger   spill.Merger
	// open has the keys of the current hash. There is more than one only after a collision.
	open                       []openKey
	texts, combined, forwarded []byte
}

type openKey struct {
	// shared is what the pass sorts by, and identity the part of it that is the key.
	shared, identity []byte
	seen             [2]bool
	sums             [2]rowSum
	lefts            rowQueue // not yet matched
}

func (r *resolver) resolve(ctx context.Context, partition int) (err error) {
	m := &r.merger
	var hash uint64
	for m.Start(r.pass.rows, partition); err == nil && m.NextUntil(ctx); {
		if m.Hi != hash {
			hash, err = m.Hi, r.closeKeys(ctx)
		}
		if err == nil {
			err = r.take(m.Record)
		}
	}
	if err = cmp.Or(err, m.Close()); err != nil {
		return err
	}
	return r.closeKeys(ctx)
}

func (r *resolver) take(record spill.Record) error {
	side, number := splitPlace(record.Lo)
	cells := record.Data[identityPrefix:]
	shared := cells[:binary.LittleEndian.Uint32(record.Data)]
	if r.rewrites || r.pass.form != nil {
		cells = cells[len(shared):]
	}
	key, row := r.keyOf(shared), storedRow{number, cells}
	if r.Sums() && r.pass.form == nil {
		return r.combine(key, side, row)
	}
	return r.admit(key, side, row)
}

func (r *resolver) admit(key *openKey, side int, row storedRow) error {
	switch {
	case r.pass.form == nil && r.pass.next != nil:
		return r.forward(key.identity, side, row)
	case key.seen[side] && r.pass.form == nil && !r.wholeRows:
		return r.single(DuplicateLeft+Kind(side), side, key.identity, row)
	}
	key.seen[side] = true
	if side == job.Left {
		return key.lefts.push(r.space, row)
	}
	left, err := key.lefts.pop()
	switch err {
	case nil:
		return r.pair(key.identity, left, row)
	case io.EOF:
		return r.unpaired(key, job.Right, row)
	}
	return err
}

func (r *resolver) unpaired(key *openKey, side int, row storedRow) error {
	if r.pass.next != nil {
		return r.forward(key.identity, side, row)
	}
	return r.single(OnlyLeft+Kind(side), side, key.identity, row)
}

func (r *resolver) keyOf(shared []byte) *openKey {
	for i := range r.open {
		if bytes.Equal(r.open[i].shared, shared) {
			return &r.open[i]
		}
	}
	if len(r.open) == cap(r.open) {
		r.open = append(r.open, openKey{})
	} else {
		r.open = r.open[:len(r.open)+1]
	}
	key := &r.open[len(r.open)-1]
	key.shared, key.seen = append(key.shared[:0], shared...), [2]bool{}
	if key.identity = key.shared; r.pass.form != nil {
		key.identity, _ = pack.Cut(key.shared)
	}
	return key
}

// closeKeys completes the open keys' sums, and disposes of the left rows that found no partner.
func (r *resolver) closeKeys(ctx context.Context) (err error) {
	const rowsBetweenChecks = 1 << 10
	for i := range r.open {
		key := &r.open[i]
		if r.Sums() {
			err = cmp.Or(r.closeSum(key, job.Left), r.closeSum(key, job.Right))
		}
		for count := 1; err == nil; count++ {
			var row storedRow
			if row, err = key.lefts.pop(); err == nil {
				err = r.unpaired(key, job.Left, row)
			}
			if err == nil && count%rowsBetweenChecks == 0 {
				err = ctx.Err()
			}
		}
		if err != io.EOF {
			return err
		}
		err = nil
	}
	r.open = r.open[:0]
	return nil
}
