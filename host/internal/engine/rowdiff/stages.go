package rowdiff

import (
	"bytes"
	"context"
	"encoding/gob"

	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/storage/spill"
)

// On a cluster, each stage has an engine of its own, with one worker, and what would have gone
// into a sorter goes to the next stage instead.

// Sampled reports whether the job needs a Sample before its rows are resolved.
func (e *Engine) Sampled() bool { return e.sample != nil }

// SendSampleKeys takes the place of Subscribe, and sends the left keys' lots. Call finish after the scan.
func (e *Engine) SendSampleKeys(send func(spill.Record) error) (finish func(context.Context) error) {
	e.sample.lots.Divert(send)
	e.sample.subscribe()
	return e.sample.seal
}

// TakeSampleKey receives what SendSampleKeys sent.
func (e *Engine) TakeSampleKey(r spill.Record) error { return e.sample.lots.Take(r) }

// Draw returns the sample that the lots taken make.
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

// SendRows takes the place of Subscribe, and sends every row, with an equal Hi for equal keys.
// Call finish after the scan.
func (e *Engine) SendRows(send func(spill.Record) error) (finish func(context.Context) error) {
	e.rows.Divert(send)
	for side, in := range e.inputs {
		in.Subscribe(&collector{e.newReaders(side, len(e.columns))}, e.positions(side, len(e.columns))...)
	}
	return func(ctx context.Context) error { return spill.Seal(ctx, e.rows) }
}

// TakeRow receives what SendRows sent.
func (e *Engine) TakeRow(r spill.Record) error { return e.rows.Take(r) }

// A collector sends every row of one side to the sorter.
type collector struct{ readers }

func (cl *collector) Consume(c *table.Chunk) error {
	r, w := cl.of(c.Worker), cl.engine.rows.Writer(c.Worker)
	for row := range c.Rows {
		if err := r.store(w, c, row, c.First+int64(row)); err != nil {
			return err
		}
	}
	return nil
}

// Reduce resolves the rows that were taken and sends the outcome, on numbered channels.
func (e *Engine) Reduce(ctx context.Context, send func(channel int, r spill.Record) error) error {
	results := e.results()
	for channel, sorter := range results {
		sorter.Divert(func(r spill.Record) error { return send(channel, r) })
	}
	if err := e.resolve(ctx); err != nil {
		return err
	}
	var stored bytes.Buffer
	if err := gob.NewEncoder(&stored).Encode(e.tally); err != nil {
		return err
	}
	return send(len(results), spill.Record{Data: stored.Bytes()})
}

// Gather receives what Reduce sent. Finish follows, once every bucket's outcome is in.
func (e *Engine) Gather(channel int, r spill.Record) error {
	if results := e.results(); channel < len(results) {
		return results[channel].Take(r)
	}
	var t tally
	if err := gob.NewDecoder(bytes.NewReader(r.Data)).Decode(&t); err != nil {
		return err
	}
	e.tally.merge(&t)
	return nil
}
