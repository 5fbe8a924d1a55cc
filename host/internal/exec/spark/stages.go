package spark

import (
	"bufio"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"

	"github.com/tieout/tieout/host/internal/exec/plan"
	"github.com/tieout/tieout/host/internal/input/table"
	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/host/internal/storage/spill"
)

// A stage is one task of a job on a cluster. Its result depends only on the manifest, the sources
// and what earlier stages produced, so it can safely run again.
type stage struct {
	*plan.Plan
	*manifest
	planner Planner
	index   int
	parts   []plan.Partitioned
	sampler plan.Sampler
}

// A Planner plans a job as the submitting process did.
type Planner = func(context.Context, *job.Job, *spill.Space) (*plan.Plan, error)

// RunStage runs one task, whose input starts with the manifest. A split writes its frames to
// stdout, and a reduce reads them from the rest of the input.
func RunStage(ctx context.Context, name string, index int, input io.Reader, stdout io.Writer, planner Planner) error {
	m, frames := &manifest{}, bufio.NewReader(input)
	if err := gob.NewDecoder(frames).Decode(m); err != nil {
		return fmt.Errorf("the job's manifest: %w", err)
	}
	return m.inStage(ctx, planner, index, func(s *stage) error {
		switch name {
		case Probe:
			return s.probe(ctx, -1)
		case Chain:
			return Write(m.Folder, name, index, func(Receiver) (chain, error) { return s.chain(ctx) })
		case Split:
			return Write(m.Folder, name, index, func(keep Receiver) (outcome, error) { return s.split(ctx, stdout, keep) })
		case Reduce:
			return Write(m.Folder, name, index, func(keep Receiver) (outcome, error) { return s.reduce(ctx, frames, keep) })
		}
		return fmt.Errorf("unknown stage %q", name)
	})
}

func (m *manifest) inStage(ctx context.Context, planner Planner, index int, do func(*stage) error) (err error) {
	space := plan.NewSpace(m.Job.Resources)
	defer func() { err = errors.Join(err, space.Close()) }()
	s := &stage{manifest: m, planner: planner, index: index}
	if s.Plan, err = planner(ctx, &m.Job, space); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	if s.parts, s.sampler, err = partitioned(s.Plan); err != nil {
		return err
	}
	for side := range s.Sources {
		s.Sources[side].Path, s.Sources[side].Keep = m.Paths[side], nil
	}
	s.Inputs = s.described()
	return do(s)
}

func (s *stage) described() (inputs [2]*table.Input) {
	for side, description := range s.Described {
		if side == job.Left || !s.LeftOnly {
			inputs[side] = description.Input(s.Sources[side])
		}
	}
	return inputs
}

func (s *stage) openSide(ctx context.Context, side int) (*table.Input, error) {
	if err := s.Open(ctx, side); err != nil {
		return nil, fmt.Errorf("%w (every executor must be able to reach the inputs)", err)
	}
	return s.Inputs[side], nil
}

func (s *stage) samples(side int) bool {
	return s.sampler != nil && s.sampler.Sampled() && side == job.Left
}

type ignoreChunks struct{}

func (ignoreChunks) Consume(*table.Chunk) error { return nil }

// probe counts a task's records and lines from start, or if that is negative from a guess. Where
// the job takes a sample, it keeps the left keys for it.
func (s *stage) probe(ctx context.Context, start int64) error {
	t := s.Tasks[s.index]
	return Write(s.Folder, Probe, s.index, func(keep Receiver) (p probing, err error) {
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
			if finish, err = s.sampler.SendSampleKeys(s.Inputs, func(r spill.Record) error { return keep(0, r) }); err != nil {
				return p, err
			}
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
			at = s.Described[t.Side].Start
		}
		p, err := s.probingFrom(ctx, c.Needed, at.Offset)
		if err != nil {
			return c, err
		}
		c.Ranges[c.Needed], failed = table.Range{Position: at, Stop: t.To}, p.Failed
		at = table.Position{Offset: p.End.Offset, Records: at.Records + p.End.Records, Lines: at.Lines + p.End.Lines}
	}
	if s.samples(job.Left) {
		c.Sample, err = s.sampler.Draw(ctx)
	}
	return c, err
}

// probingFrom returns the probing of a task from its true start, and takes its keys for the sample.
func (s *stage) probingFrom(ctx context.Context, index int, start int64) (probing, error) {
	misplaced := func(p probing) bool { return !s.Tasks[index].Whole && p.Start != start }
	p, err := Read[probing](s.Folder, Probe, index, func(int, spill.Record) error { return nil })
	if err == nil && misplaced(p) {
		err = s.inStage(ctx, s.planner, index, func(again *stage) error { return again.probe(ctx, start) })
	}
	if err != nil {
		return p, err
	}
	p, err = Read[probing](s.Folder, Probe, index, func(_ int, r spill.Record) error { return s.sampler.TakeSampleKey(r) })
	if err == nil && misplaced(p) {
		err = errors.New("a late attempt at a task replaced its result; run again")
	}
	return p, err
}

// prepare reads the chain, and gives the parts what all processes must share.
func (s *stage) prepare(sendsRows bool) (chain, error) {
	c, err := Read[chain](s.Folder, Chain, 0, nil)
	if s.sampler != nil {
		s.sampler.Share(s.Seed, c.Sample)
	}
	for i, part := range s.parts {
		if b, ok := part.(plan.Broadcaster); ok && err == nil {
			err = b.Receive(s.Broadcasts[i], sendsRows)
		}
	}
	return c, err
}

// split reads a task's records and sends each to the bucket of its key.
func (s *stage) split(ctx context.Context, stdout io.Writer, keep Receiver) (o outcome, err error) {
	links, err := s.prepare(s.index == 0)
	if err != nil {
		return o, err
	}
	frames, side := NewFrameWriter(stdout, s.index, s.Buckets), s.Tasks[s.index].Side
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
		to := plan.Exchange{Shuffle: channelsOf(i, frames.Add), Route: channelsOf(i, frames.Route), Keep: channelsOf(i, keep)}
		if finishes[i], err = p.Split(s.Inputs, side, to); err != nil {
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
func (s *stage) faultChannel() int { return len(s.parts) * plan.Channels }

// reduce runs every part on the rows of one bucket.
func (s *stage) reduce(ctx context.Context, frames io.Reader, keep Receiver) (o outcome, err error) {
	if _, err := s.prepare(false); err != nil {
		return o, err
	}
	reducers := make([]plan.Reducer, len(s.parts))
	for i, p := range s.parts {
		if reducers[i], err = p.Reduce(s.described(), channelsOf(i, keep)); err != nil {
			return o, err
		}
	}
	splitFailed := false
	o.Shuffled, err = ReadFrames(frames, func(channel int, r spill.Record) error {
		if channel == s.faultChannel() {
			splitFailed = true
			return nil
		}
		return reducers[channel/plan.Channels].Take(channel%plan.Channels, r)
	})
	for i := 0; i < len(reducers) && err == nil; i++ {
		if splitFailed && !reducers[i].FindsFaults {
			continue
		}
		err = reducers[i].Finish(ctx)
		if data, ok := errors.AsType[*plan.DataError](err); ok {
			found := newFault(data.Side, data.Err, data.Record)
			found.Completing, found.Part = data.Completing, i
			o.Fault, err = o.Fault.or(found), nil
		}
	}
	return o, err
}
