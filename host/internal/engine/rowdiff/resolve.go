package rowdiff

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/storage/spill"
)

// resolve matches the sorted rows on their real keys and records what it finds.
func (e *Engine) resolve(ctx context.Context) error {
	if err := spill.Seal(ctx, e.rows); err != nil {
		return err
	}
	resolvers := make([]*resolver, e.space.Workers())
	for worker := range resolvers {
		resolvers[worker] = &resolver{judge: e.judge(worker), rewrites: e.rewritesKeys()}
	}
	err := spill.Each(ctx, len(resolvers), e.rows.Partitions(), func(worker, partition int) error {
		return resolvers[worker].resolve(ctx, partition)
	})
	if err != nil {
		return err
	}
	e.rows.Discard()
	for _, r := range resolvers {
		e.tally.merge(&r.tally)
	}
	clear(e.judges)
	return spill.Seal(ctx, e.results()...)
}

// A resolver sees the rows of each key hash together: the left side's in order, then the right's.
type resolver struct {
	*judge
	rewrites bool
	merger   spill.Merger
	// open has the keys of the current hash. There is more than one only after a collision.
	open []openKey
}

type openKey struct {
	identity []byte
	seen     [2]bool
	lefts    rowQueue // not yet matched
}

func (r *resolver) resolve(ctx context.Context, partition int) (err error) {
	const rowsBetweenChecks = 1 << 16
	m := &r.merger
	m.Start(r.rows, partition)
	var hash uint64
	for count := 1; err == nil && m.Next(); count++ {
		if m.Hi != hash {
			hash, err = m.Hi, r.closeKeys()
		}
		if err == nil {
			err = r.take(m.Record)
		}
		if err == nil && count%rowsBetweenChecks == 0 {
			err = ctx.Err()
		}
	}
	if err = errors.Join(err, m.Close()); err != nil {
		return err
	}
	return r.closeKeys()
}

func (r *resolver) take(record spill.Record) error {
	side, number := splitPlace(record.Lo)
	cells := record.Data[identityPrefix:]
	identity := cells[:binary.LittleEndian.Uint32(record.Data)]
	if r.rewrites {
		cells = cells[len(identity):]
	}
	key, row := r.keyOf(identity), storedRow{number, cells}
	if key.seen[side] && !r.wholeRows {
		return r.duplicate(side, identity, row)
	}
	key.seen[side] = true
	if side == job.Left {
		return key.lefts.push(r.space, row)
	}
	left, err := key.lefts.pop()
	switch err {
	case nil:
		return r.pair(identity, left, row)
	case io.EOF:
		return r.oneSided(job.Right, identity, row)
	}
	return err
}

func (r *resolver) keyOf(identity []byte) *openKey {
	for i := range r.open {
		if bytes.Equal(r.open[i].identity, identity) {
			return &r.open[i]
		}
	}
	if len(r.open) == cap(r.open) {
		r.open = append(r.open, openKey{})
	} else {
		r.open = r.open[:len(r.open)+1]
	}
	key := &r.open[len(r.open)-1]
	key.identity, key.seen = append(key.identity[:0], identity...), [2]bool{}
	return key
}

// closeKeys reports the left rows that found no partner.
func (r *resolver) closeKeys() error {
	for i := range r.open {
		for key := &r.open[i]; ; {
			row, err := key.lefts.pop()
			if err == io.EOF {
				break
			}
			if err == nil {
				err = r.oneSided(job.Left, key.identity, row)
			}
			if err != nil {
				return err
			}
		}
	}
	r.open = r.open[:0]
	return nil
}

// A storedRow is a row's number in its source, from 0, and its stored cells.
type storedRow struct {
	number int64
	cells  []byte
}

// A rowQueue holds one key's left rows: one as a rule, but any number where whole rows repeat.
// All are pushed before any is popped, and it is ready for reuse once pop has returned io.EOF.
type rowQueue struct {
	tape   *spill.File // the older rows, once there are many
	older  *spill.Cursor
	newer  []byte
	popped int
}

func (q *rowQueue) push(space *spill.Space, row storedRow) (err error) {
	const heldBytes = 64 << 10
	if len(q.newer) > heldBytes {
		if q.tape == nil {
			q.tape = space.NewFile()
		}
		_, err = q.tape.Write(q.newer)
		q.newer = q.newer[:0]
	}
	q.newer = spill.Record{Hi: uint64(row.number), Data: row.cells}.Append(q.newer)
	return err
}

// pop returns the oldest row, valid until the next call.
func (q *rowQueue) pop() (storedRow, error) {
	if q.tape != nil {
		if q.older == nil {
			q.older = q.tape.Records()
		}
		if record, err := q.older.Next(); err != io.EOF {
			return storedRow{int64(record.Hi), record.Data}, err
		}
		q.tape.Discard()
		q.tape, q.older = nil, nil
	}
	if q.popped == len(q.newer) {
		q.newer, q.popped = q.newer[:0], 0
		return storedRow{}, io.EOF
	}
	record, rest, err := spill.CutRecord(q.newer[q.popped:])
	q.popped = len(q.newer) - len(rest)
	return storedRow{int64(record.Hi), record.Data}, err
}
