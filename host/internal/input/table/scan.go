package table

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"sync/atomic"
)

// Scan reads the inputs side by side and passes every chunk to their consumers. It returns each
// input's earliest error. An input's failure abandons the inputs after it.
func Scan(ctx context.Context, workers int, inputs ...*Input) []error {
	scan := &scan{}
	for i, in := range inputs {
		scan.sides = append(scan.sides, newSide(in, i))
	}
	var group sync.WaitGroup
	for id := range workers {
		group.Go(func() {
			w := &worker{slack: slackBytes, decoders: make([]Decoder, len(inputs)), transforms: make([]func(*Chunk) error, len(inputs))}
			w.chunk.Worker = id
			for s := scan.assign(nil); s != nil; s = scan.assign(s) {
				for s.step(ctx, w) {
				}
			}
		})
	}
	group.Wait()
	errs := make([]error, len(inputs))
	for i, s := range scan.sides {
		s.in.end, s.in.spooled = Position{s.offset, s.records, s.lines}, s.spooled
		// A file that changes under the reader explains whatever else went wrong.
		if errs[i] = s.in.Unchanged(); errs[i] == nil {
			errs[i] = s.in.Wrap(s.err)
		}
		if s.inspects {
			s.inspect(errs[i] == nil)
		}
	}
	return errs
}

// FirstError returns the first of Scan's errors that is not nil.
func FirstError(errs []error) error {
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}

type scan struct {
	mu    sync.Mutex
	sides []*side
}

// assign moves a worker from the side it has finished to the one with the fewest workers, so that
// workers wait for each other's chunks as little as possible.
func (sc *scan) assign(finished *side) *side {
	sc.mu.Lock()
	defer sc.mu.Unlock()
	if finished != nil && finished.turns.failed.Load() != math.MaxInt64 {
		for _, later := range sc.sides[finished.index+1:] {
			later.abandon()
		}
	}
	var best *side
	for _, s := range sc.sides {
		if !s.exhausted.Load() && (best == nil || s.workers < best.workers) {
			best = s
		}
	}
	if best != nil {
		best.workers++
	}
	return best
}

// A worker owns the memory that its chunks use.
type worker struct {
	chunk      Chunk
	buffer     []byte
	slack      int64
	decoders   []Decoder // by side
	transforms []func(*Chunk) error
	spooler    spooler
}

func (w *worker) decoder(s *side) Decoder {
	if w.decoders[s.index] == nil {
		w.decoders[s.index] = s.in.splitter.NewDecoder(s.Reads)
	}
	return w.decoders[s.index]
}

// transform returns nil for a side with no steps.
func (w *worker) transform(s *side) func(*Chunk) error {
	if w.transforms[s.index] == nil {
		w.transforms[s.index] = s.NewTransform()
	}
	return w.transforms[s.index]
}

// A side is the state of one input during a scan.
type side struct {
	irregular []irregularRecord // guarded by in.mu

	in *Input
	Projection
	index        int
	origin, stop int64 // the records read are those that start in this range of bytes
	projected    bool  // the reader yields only the Reads
	workers      int
	inspects     bool
	edges        edges

	claimed   atomic.Int64
	exhausted atomic.Bool
	reading   sync.Mutex // serialises a reader that cannot be split
	turns     turns

	spooling Sequencer // guards spooled
	spooled  int64

	numbering              Sequencer // guards the next five
	offset, records, lines int64
	ended, reachedEnd      bool // of the range, and of the source

	err error // of chunk turns.failed; guarded by turns.mu
}

func newSide(in *Input, index int) *side {
	s := &side{in: in, Projection: in.project(in.needed, true), index: index, stop: math.MaxInt64, inspects: in.inspects()}
	s.turns.init()
	if in.splitter != nil {
		s.origin, s.lines = in.splitter.FirstRecord()
		if r := in.span; r != nil {
			s.origin, s.stop, s.records, s.lines = r.Offset, r.Stop, r.Records, r.Lines
		}
		s.offset, s.projected = s.origin, true
	} else if err := s.startBatches(); err != nil {
		s.fail(-1, err)
	}
	return s
}

// step reads and consumes one chunk, and reports whether there may be more.
func (s *side) step(ctx context.Context, w *worker) bool {
	if s.exhausted.Load() {
		return false
	}
	c, in := &w.chunk, s.in
	c.side, c.Stride, c.Numbers = s, len(s.Reads), nil
	var readErr error
	if in.splitter != nil {
		c.Seq = s.claimed.Add(1) - 1
		readErr = s.loadBlock(c, w)
	} else {
		readErr = s.loadBatch(ctx, c, w)
	}
	if errors.Is(readErr, errAbandoned) {
		return false
	}
	if in.vectors && (in.text || in.Spools()) {
		c.formatVectors(len(in.Columns))
	}
	if s.noteUneven(c); s.inspects {
		s.suspectRecords(c)
	}
	readErr = earlier(s.checkWidths(c), readErr)
	records := c.Len()
	shapeErr := s.arrange(c, w.transform(s))
	if errors.Is(shapeErr, errAbandoned) {
		return false
	}
	if in.splitter == nil {
		w.buffer = c.Data
	}
	if s.inspects {
		s.edges.note(c)
	}
	in.rows.Add(int64(records))
	in.filtered.Add(int64(records - c.Len()))
	var err error
	if in.selected != nil {
		w.spooler.pack(c)
	} else if in.Spools() {
		err = w.spooler.spool(c, records)
	}
	if err == nil {
		err = cmp.Or(in.consume(c), shapeErr, readErr, ctx.Err())
	}
	if err != nil {
		s.fail(c.Seq, err)
	}
	return err == nil
}

// arrange gives each of the rows that were read the subscribed columns, shaped by a transform if
// there is one.
func (s *side) arrange(c *Chunk, transform func(*Chunk) error) (err error) {
	in := s.in
	if !in.HasNulls() {
		c.Nulls = c.Nulls[:0]
	}
	moves := !s.projected || len(c.Cells) != len(c.Rows)*c.Stride
	marked := moves && len(c.Nulls) > 0 || transform != nil && in.HasNulls()
	if marked {
		c.markNulls()
	}
	if !s.projected {
		c.project(s.Reads)
	}
	c.square()
	var headers []rowPlace
	if c.Written = c.Data; s.inspects && in.schema.HeaderRecords > 0 {
		headers = s.findRepeatedHeaders(c)
	}
	if transform != nil {
		err = transform(c)
		c.Data = slices.Grow(c.Data, Padding)
	}
	in.noteRepeatedHeaders(c, headers, err != nil)
	if marked {
		c.collectNulls()
	}
	if in.Pad && in.Columns != nil {
		s.padRows(c)
	}
	return err
}

func (in *Input) consume(c *Chunk) (err error) {
	for _, consumer := range in.consumers {
		err = earlier(err, consumer.Consume(c))
	}
	return err
}

// fail records a chunk's error unless an earlier chunk has failed.
func (s *side) fail(seq int64, err error) {
	s.exhausted.Store(true)
	s.turns.mu.Lock()
	defer s.turns.mu.Unlock()
	if seq < s.turns.failed.Load() {
		s.turns.failed.Store(seq)
		s.err = err
	}
	s.turns.changed.Broadcast()
}

// abandon stops a side whose result no longer matters.
func (s *side) abandon() {
	s.fail(-1, errAbandoned)
	if s.in.bytes != nil {
		s.in.bytes.Interrupt()
	}
}
