package table

import (
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"sync"
	"sync/atomic"

	"github.com/tieout/tieout/sdk"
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
			w := &worker{slack: slackBytes, decoders: make([]Decoder, len(inputs))}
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
		s.in.end = Position{s.offset, s.records, s.lines}
		// A file that changes under the reader explains whatever else went wrong.
		if errs[i] = s.in.Unchanged(); errs[i] == nil {
			errs[i] = s.in.Wrap(s.err)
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
	chunk    Chunk
	buffer   []byte
	slack    int64
	decoders []Decoder
	spooler  spooler
}

func (w *worker) decoder(s *side) Decoder {
	if w.decoders[s.index] == nil {
		w.decoders[s.index] = s.in.splitter.NewDecoder(s.in.needed)
	}
	return w.decoders[s.index]
}

// A side is the state of one input during a scan.
type side struct {
	in            *Input
	index         int
	headerRecords int64
	origin, stop  int64 // the records read are those that start in this range of bytes
	projected     bool
	workers       int

	claimed   atomic.Int64
	exhausted atomic.Bool
	reading   sync.Mutex // serialises a reader that cannot be split
	turns     turns

	spooling               Sequencer // guards offset if the input spools
	numbering              Sequencer // guards the next four
	offset, records, lines int64
	ended                  bool

	err error // of chunk turns.failed; guarded by turns.mu
}

func newSide(in *Input, index int) *side {
	s := &side{in: in, index: index, stop: math.MaxInt64}
	s.turns.init()
	in.scanning.Store(true)
	if in.Header && in.Columns != nil {
		s.headerRecords = 1
	}
	if in.splitter != nil {
		if s.origin, s.lines = in.splitter.FirstRecord(); s.origin == 0 {
			s.headerRecords = 0 // the names are in the records themselves
		}
		if r := in.span; r != nil {
			s.origin, s.stop, s.records, s.lines = r.Offset, r.Stop, r.Records, r.Lines
		}
		s.offset = s.origin
	} else if projector, ok := in.reader.(sdk.Projector); ok {
		s.projected = true
		if err := projector.Project(in.needed); err != nil {
			s.fail(-1, err)
		}
	}
	return s
}

// step reads and consumes one chunk, and reports whether there may be more.
func (s *side) step(ctx context.Context, w *worker) bool {
	if s.exhausted.Load() {
		return false
	}
	c := &w.chunk
	c.side, c.Stride = s, len(s.in.needed)
	var readErr error
	if s.in.splitter != nil {
		c.Seq = s.claimed.Add(1) - 1
		readErr = s.loadBlock(c, w)
	} else {
		readErr = s.loadBatch(ctx, c, w)
	}
	if errors.Is(readErr, errAbandoned) {
		return false
	}
	if !s.in.Pad {
		c.endAtShortRow()
	}
	readErr = earlier(c.checkPadding(), readErr)
	c.square()
	if s.in.Pad && s.in.Columns != nil {
		readErr = earlier(s.in.checkWidths(c), readErr)
	}
	s.in.rows.Add(int64(len(c.Rows)))
	var err error
	if c.Written = c.Data; s.in.Spools() {
		err = w.spooler.spool(c)
	}
	if err == nil {
		err = cmp.Or(s.in.consume(c), readErr, ctx.Err())
	}
	if err != nil {
		s.fail(c.Seq, err)
	}
	return err == nil
}

func (in *Input) consume(c *Chunk) (err error) {
	for _, consumer := range in.consumers {
		err = earlier(err, consumer.Consume(c))
	}
	return err
}

// loadBatch fills the chunk from a reader that can only go in order.
func (s *side) loadBatch(ctx context.Context, c *Chunk, w *worker) error {
	c.Data, c.Starts = w.buffer, nil
	c.Reset()
	err := s.readBatch(ctx, c)
	w.buffer = c.Data
	if errors.Is(err, errAbandoned) {
		return err
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	if s.projected {
		c.Cells = c.Cells[:c.cellsInRows()]
	} else {
		c.project(s.in.needed)
	}
	if err := s.numbering.Enter(c); err != nil {
		return err
	}
	c.First = s.records
	s.records += int64(len(c.Rows))
	s.numbering.Leave(c)
	return err
}

func (s *side) readBatch(ctx context.Context, c *Chunk) (err error) {
	s.reading.Lock()
	if s.exhausted.Load() {
		s.reading.Unlock()
		return errAbandoned
	}
	c.Seq = s.claimed.Add(1) - 1
	var fill func(*sdk.Batch) error
	if pager, ok := s.in.reader.(sdk.Pager); ok {
		fill, err = pager.NextPage(ctx)
	} else {
		err = s.in.reader.Read(ctx, &c.Batch)
	}
	if err != nil {
		s.exhausted.Store(true)
	}
	s.reading.Unlock()
	if err == nil && fill != nil {
		return fill(&c.Batch)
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
