package rowdiff

import (
	"bytes"
	"context"
	"encoding/gob"

	"github.com/tieout/tieout/host/internal/storage/spill"
)

// On a cluster, each stage has an engine of its own, with one worker, and what would have gone
// into a sorter goes to the next stage instead.

// A Sender passes a record on, on a numbered channel: that of a kind of finding, or tallyChannel.
type Sender = func(channel int, r spill.Record) error

const tallyChannel = int(kinds)

// Sampled reports whether the job needs a Sample before its rows are resolved.
func (e *Engine) Sampled() bool { return e.sample != nil }

// SendSampleKeys takes the place of Subscribe, and sends the left keys' ranks. Call finish after the scan.
func (e *Engine) SendSampleKeys(send func(spill.Record) error) (finish func(context.Context) error) {
	e.sample.ranks.Divert(send)
	e.sample.subscribe()
	return e.sample.seal
}

// TakeSampleKey receives what SendSampleKeys sent.
func (e *Engine) TakeSampleKey(r spill.Record) error { return e.sample.ranks.Take(r) }

// Draw returns the sample that the keys taken make.
func (e *Engine) Draw(ctx context.Context) (Sample, error) {
	err := e.drawSample(ctx)
	return e.sample.Sample, err
}

// Share gives the engine what all those of one job must agree on.
func (e *Engine) Share(seed uint64, sample Sample) {
	if e.seed = seed; e.sample != nil {
		e.sample.Sample = sample
	}
}

// SendRows takes the place of Subscribe. It sends every row to be reduced, with an equal Hi for
// equal keys, and its tally to be gathered. Call finish after the scan.
func (e *Engine) SendRows(reduce func(spill.Record) error, gather Sender) (finish func(context.Context) error) {
	e.rows.Divert(reduce)
	e.sortEveryRow()
	return func(ctx context.Context) error {
		if err := spill.Seal(ctx, e.rows); err != nil {
			return err
		}
		return e.sendTally(gather)
	}
}

// TakeRow receives a row that SendRows sent.
func (e *Engine) TakeRow(r spill.Record) error { return e.rows.Take(r) }

// Reduce resolves the rows that were taken and sends the outcome to be gathered.
func (e *Engine) Reduce(ctx context.Context, gather Sender) error {
	for channel, sorter := range e.findings {
		sorter.Divert(func(r spill.Record) error { return gather(channel, r) })
	}
	if err := e.resolve(ctx); err != nil {
		return err
	}
	return e.sendTally(gather)
}

func (e *Engine) sendTally(send Sender) error {
	e.mergeTallies()
	var stored bytes.Buffer
	if err := gob.NewEncoder(&stored).Encode(e.tally); err != nil {
		return err
	}
	return send(tallyChannel, spill.Record{Data: stored.Bytes()})
}

// Gather receives what the other stages sent. Finish follows, once all of that is in.
func (e *Engine) Gather(channel int, r spill.Record) error {
	if channel < tallyChannel {
		return e.worker(0).store(Kind(channel), r)
	}
	var t tally
	if err := gob.NewDecoder(bytes.NewReader(r.Data)).Decode(&t); err != nil {
		return err
	}
	e.tally.merge(&t)
	return nil
}
