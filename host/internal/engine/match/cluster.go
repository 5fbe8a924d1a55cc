package match

import (
	"bytes"
	"context"
	"encoding/gob"

	"github.com/tieout/tieout/host/internal/storage/spill"
)

// On a cluster, each stage has an engine of its own, with one worker, and what would have gone
// into a sorter goes to the next stage instead.

// tallyChannel follows the channels of the sorters.
const tallyChannel = sorters

// A Receiver takes a record on a numbered channel.
type Receiver = func(channel int, r spill.Record) error

type broadcast struct {
	Prior prior
	// Rows holds the records of the carried rows.
	Rows []byte
}

// Broadcast returns all that the engine has read besides its sides, and keeps none of the rows.
func (e *Engine) Broadcast(ctx context.Context) ([]byte, error) {
	if err := spill.Seal(ctx, e.rows); err != nil {
		return nil, err
	}
	b := broadcast{Prior: e.prior}
	var merger spill.Merger
	for partition := range e.rows.Partitions() {
		for merger.Start(e.rows, partition); merger.NextUntil(ctx); {
			b.Rows = merger.Append(b.Rows)
		}
		if err := merger.Close(); err != nil {
			return nil, err
		}
	}
	e.rows.Discard()
	return encode(b)
}

// Receive takes what another engine broadcast. One engine of all that scan also takes the rows.
func (e *Engine) Receive(data []byte, withRows bool) error {
	var b broadcast
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&b); err != nil {
		return err
	}
	if e.prior = b.Prior; withRows {
		e.unsent = b.Rows
	}
	return nil
}

// SendRows subscribes to one side and sends its rows, with an equal Hi for each group. Call finish
// after the scan.
func (e *Engine) SendRows(side int, shuffle func(spill.Record) error) (finish func(context.Context) error) {
	e.rows.Divert(shuffle)
	e.Subscribe(side)
	return func(ctx context.Context) error {
		for len(e.unsent) > 0 {
			r, rest, err := spill.CutRecord(e.unsent)
			if e.unsent = rest; err == nil {
				err = shuffle(r)
			}
			if err != nil {
				return err
			}
		}
		return spill.Seal(ctx, e.rows)
	}
}

// TakeRows receives what SendRows sent.
func (e *Engine) TakeRows(r spill.Record) error { return e.rows.Take(r) }

// Reduce matches the rows that were taken, and sends the outcome.
func (e *Engine) Reduce(ctx context.Context, keep Receiver) error {
	for channel, sorter := range e.results {
		sorter.Divert(func(r spill.Record) error { return keep(channel, r) })
	}
	if err := e.matchGroups(ctx); err != nil {
		return err
	}
	data, err := encode(e.tally)
	if err != nil {
		return err
	}
	return keep(tallyChannel, spill.Record{Data: data})
}

// Gather receives what the stages kept. Finish follows, once all of it is in.
func (e *Engine) Gather(channel int, r spill.Record) error {
	if channel != tallyChannel {
		return e.results[channel].Take(r)
	}
	var t tally
	err := gob.NewDecoder(bytes.NewReader(r.Data)).Decode(&t)
	e.tally.merge(&t)
	return err
}

func encode(value any) ([]byte, error) {
	var encoded bytes.Buffer
	err := gob.NewEncoder(&encoded).Encode(value)
	return encoded.Bytes(), err
}
