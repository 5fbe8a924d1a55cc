package exec

import (
	"bufio"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"

	"github.com/tieout/tieout/host/internal/exec/spark"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/storage/spill"
)

// A reducer is one part's work on one bucket.
type reducer struct {
	take   spark.Receiver
	finish func(context.Context) (*fault, error)
}

// A stage is one task of a job on a cluster. Its result depends only on the manifest, the sources
// and what earlier stages produced, so it can safely run again.
type stage struct {
	*run
	*manifest
	index int
}

// Stage runs one task, whose input starts with the manifest. A split writes its frames to
// env.Stdout, and a reduce reads them from the rest of the input.
func Stage(ctx context.Context, name string, index int, input io.Reader, env Env) error {
	m, frames := &manifest{}, bufio.NewReader(input)
	if err := gob.NewDecoder(frames).Decode(m); err != nil {
		return fmt.Errorf("the job's manifest: %w", err)
	}
	return m.inStage(ctx, env, index, func(s *stage) error {
		switch name {
		case spark.Probe:
			return s.probe(ctx, -1)
		case spark.Chain:
			return spark.Write(m.Folder, name, index, func(spark.Receiver) (chain, error) { return s.chain(ctx) })
		case spark.Split:
			return spark.Write(m.Folder, name, index, func(keep spark.Receiver) (outcome, error) { return s.split(ctx, keep) })
		case spark.Reduce:
			return spark.Write(m.Folder, name, index, func(keep spark.Receiver) (outcome, error) { return s.reduce(ctx, frames, keep) })
		}
		return fmt.Errorf("unknown stage %q", name)
	})
}

func (m *manifest) inStage(ctx context.Context, env Env, index int, do func(*stage) error) (err error) {
	s := &stage{newRun(&m.Job, env), m, index}
	defer func() { err = errors.Join(err, s.close()) }()
	if err := s.plan(ctx); err != nil {
		return err
	}
	for side := range s.sources {
		s.sources[side].Path, s.sources[side].Keep = m.Paths[side], nil
	}
	s.inputs = s.described()
	return do(s)
}

func (s *stage) described() (inputs [2]*table.Input) {
	for side, description := range s.Inputs {
		if side == job.Left || !s.LeftOnly {
			inputs[side] = description.Input(s.sources[side])
		}
	}
	return inputs
}

func (s *stage) openSide(ctx context.Context, side int) (_ *table.Input, err error) {
	if s.inputs[side], err = table.Open(ctx, s.sources[side]); err != nil {
		return nil, fmt.Errorf("%w (every executor must be able to reach the inputs)", err)
	}
	return s.inputs[side], nil
}

func (s *stage) samples(side int) bool {
	return s.rows != nil && s.rows.diff.Sampled() && side == job.Left
}

type ignoreChunks struct{}

func (ignoreChunks) Consume(*table.Chunk) error { return nil }

// probe counts a task's records and lines from start, or if that is negative from a guess. Where
// the job takes a sample, it keeps the left keys' lots.
func (s *stage) probe(ctx context.Context, start int64) error {
	t := s.Tasks[s.index]
	return spark.Write(s.Folder, spark.Probe, s.index, func(keep spark.Receiver) (p probing, err error) {
		if t.Whole && !s.samples(t.Side) {
			return p, nil
		}
		in, err := s.openSide(ctx, t.Side)
		switch {
		case err != nil:
			return p, err
		case t.First:
			start = t.From
		case !t.Whole && start < 0:
			if start, err = in.GuessBoundary(t.From); err != nil {
				return p, err
			}
		}
		in.Restrict(table.Range{Position: table.Position{Offset: start}, Stop: t.To})
		in.Subscribe(ignoreChunks{}, 0)
		finish := func(context.Context) error { return nil }
		if s.samples(t.Side) {
			if err := s.rows.diff.Bind(s.inputs); err != nil {
				return p, err
			}
			finish = s.rows.diff.SendSampleKeys(func(r spill.Record) error { return keep(0, r) })
		}
		failed := table.Scan(ctx, 1, in)[0] != nil // the split meets it again, and can place it
		return probing{start, in.End(), failed}, cmp.Or(ctx.Err(), finish(ctx))
	})
}

// chain starts each task where the one before it ended, probing again where the guess was wrong.
func (s *stage) chain(ctx context.Context) (c chain, err error) {
	c.Ranges = make([]table.Range, len(s.Tasks))
	var at table.Position
	for failed := false; !failed && c.Needed < len(s.Tasks); c.Needed++ {
		t := s.Tasks[c.Needed]
		if t.First {
			at = s.Inputs[t.Side].Start
		}
		p, err := s.probingFrom(ctx, c.Needed, at.Offset)
		if err != nil {
			return c, err
		}
		c.Ranges[c.Needed], failed = table.Range{Position: at, Stop: t.To}, p.Failed
		at = table.Position{Offset: p.End.Offset, Records: at.Records + p.End.Records, Lines: at.Lines + p.End.Lines}
	}
	if s.samples(job.Left) {
		c.Sample, err = s.rows.diff.Draw(ctx)
	}
	return c, err
}

// probingFrom returns the probing of a task from its true start, and takes its lots.
func (s *stage) probingFrom(ctx context.Context, index int, start int64) (probing, error) {
	misplaced := func(p probing) bool { return !s.Tasks[index].Whole && p.Start != start }
	p, err := spark.Read[probing](s.Folder, spark.Probe, index, func(int, spill.Record) error { return nil })
	if err == nil && misplaced(p) {
		err = s.inStage(ctx, s.Env, index, func(again *stage) error { return again.probe(ctx, start) })
	}
	if err != nil {
		return p, err
	}
	p, err = spark.Read[probing](s.Folder, spark.Probe, index, func(_ int, r spill.Record) error { return s.rows.diff.TakeSampleKey(r) })
	if err == nil && misplaced(p) {
		err = errors.New("a late attempt at a task replaced its result; run again")
	}
	return p, err
}

func (s *stage) readChain() (chain, error) {
	c, err := spark.Read[chain](s.Folder, spark.Chain, 0, nil)
	if s.rows != nil {
		s.rows.diff.Share(s.Seed, c.Sample)
	}
	return c, err
}

// split reads a task's records and sends each to the bucket of its key.
func (s *stage) split(ctx context.Context, keep spark.Receiver) (o outcome, err error) {
	links, err := s.readChain()
	if err != nil {
		return o, err
	}
	frames, side := spark.NewFrameWriter(s.Stdout, s.index, s.Buckets), s.Tasks[s.index].Side
	if s.index >= links.Needed {
		return o, frames.Close()
	}
	in, err := s.openSide(ctx, side)
	if err != nil {
		return o, err
	}
	in.Restrict(links.Ranges[s.index])
	finishes := make([]func(context.Context) error, len(s.parts))
	for i, p := range s.parts {
		shuffle := frames.Route
		if p == part(s.rows) {
			shuffle = frames.Add // rows are sorted by their hash
		}
		if finishes[i], err = p.sender(s.inputs, side, channelsOf(i, shuffle), channelsOf(i, keep)); err != nil {
			return o, err
		}
	}
	if err := table.Scan(ctx, 1, in)[0]; err != nil {
		const headerAndNext = 2
		o.Fault = newFault(side, err, in.End().Records+headerAndNext)
		if side == job.Left {
			o.Fault.Part = len(s.parts) // rows subscribe once both sides are bound, so there they lose a tie
		}
		for bucket := range s.Buckets {
			if err := frames.Add(s.faultChannel(), spill.Record{Hi: uint64(bucket)}); err != nil {
				return o, err
			}
		}
	} else if s.index == links.Needed-1 && links.Needed < len(s.Tasks) {
		return o, in.Wrap(errors.New("the source could not be read at first, and then it could; run again"))
	}
	for _, finish := range finishes {
		if err := cmp.Or(ctx.Err(), finish(ctx)); err != nil {
			return o, err
		}
	}
	o.Reading, o.Shuffled = in.Reading(), frames.Records
	return o, frames.Close()
}

// faultChannel tells every bucket that a split met a fault. Only a summary can find an earlier one,
// and the rows may hold the bad cell, so they are left unmatched.
func (s *stage) faultChannel() int { return len(s.parts) * partChannels }

// reduce runs every part on the rows of one bucket.
func (s *stage) reduce(ctx context.Context, frames io.Reader, keep spark.Receiver) (o outcome, err error) {
	if _, err := s.readChain(); err != nil {
		return o, err
	}
	reducers := make([]reducer, len(s.parts))
	for i, p := range s.parts {
		if reducers[i], err = p.reducer(s.described(), channelsOf(i, keep)); err != nil {
			return o, err
		}
	}
	o.Shuffled, err = spark.ReadFrames(frames, func(channel int, r spill.Record) error {
		if channel == s.faultChannel() {
			if s.rows != nil {
				reducers[0].finish = func(context.Context) (*fault, error) { return nil, nil }
			}
			return nil
		}
		return reducers[channel/partChannels].take(channel%partChannels, r)
	})
	for i := 0; i < len(reducers) && err == nil; i++ {
		var found *fault
		if found, err = reducers[i].finish(ctx); found != nil {
			found.Part = i
		}
		o.Fault = o.Fault.or(found)
	}
	return o, err
}
