package wire

import (
	"cmp"
	"context"
	"errors"
	"io"
	"runtime"
	"sync"
	"sync/atomic"

	"google.golang.org/grpc/mem"

	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/internal/wire/pb"
)

// A servedSource is one Read call as the plugin sees it.
type servedSource struct {
	call    stream
	sending sync.Mutex
	start   chan *pb.Start
	started atomic.Bool
	answers chan *frame // to demands
	end     pb.End
	// dropping is the projection of a reader that has no Project.
	dropping projection
}

func serveSource(ctx context.Context, call stream, format sdk.Format, open *pb.Open) error {
	s := &servedSource{call: call, start: make(chan *pb.Start, 1), answers: make(chan *frame, 1)}
	go s.listen(ctx)
	src := &sdk.Source{
		Location: string(open.Location), Header: open.Header,
		Expect: each(open.Expect, decodeText), Options: decodeSettings(open.Options),
	}
	if format.Access == sdk.Stream {
		src.Input = &remoteInput{source: s, ctx: ctx}
	}
	reader, err := format.Open(ctx, src)
	if err == nil {
		err = s.sendRows(ctx, reader)
		if warner, ok := reader.(sdk.Warner); ok {
			s.end.Warnings = each(warner.Warnings(), encodeText)
		}
		err = cmp.Or(err, reader.Close())
	}
	s.end.Error = encodeError(err)
	return s.send(endFrame(&s.end))
}

// listen sorts the host's frames, since a reader may want input on a goroutine of its own.
func (s *servedSource) listen(ctx context.Context) {
	for {
		f, err := receive(s.call)
		if err != nil {
			return
		}
		if start := f.GetStart(); start != nil && !s.started.Swap(true) {
			s.start <- start
			continue
		}
		select {
		case s.answers <- f:
		case <-ctx.Done():
			return
		}
	}
}

func (s *servedSource) send(message any) error {
	s.sending.Lock()
	defer s.sending.Unlock()
	return s.call.SendMsg(message)
}

// sendRows sends the reader's columns and, once the host has chosen among them, its rows.
func (s *servedSource) sendRows(ctx context.Context, reader sdk.Reader) error {
	columns := reader.Columns()
	if err := s.send(&pb.Frame{Kind: &pb.Frame_Opened{Opened: &pb.Opened{Named: columns != nil, Columns: each(columns, encodeText)}}}); err != nil {
		return err
	}
	select {
	case start := <-s.start:
		s.dropping = decodeProjection(start)
	case <-ctx.Done():
		return ctx.Err()
	}
	if projector, ok := reader.(sdk.Projector); ok && s.dropping != nil {
		if err := projector.Project(s.dropping); err != nil {
			return err
		}
		s.dropping = nil
	}
	if pager, ok := reader.(sdk.Pager); ok {
		return unlessEOF(s.sendPages(ctx, pager))
	}
	var w pageMaker
	for ctx.Err() == nil {
		if err := s.sendPage(w.make(func(b *sdk.Batch) error { return reader.Read(ctx, b) }, s.dropping)); err != nil {
			return unlessEOF(err)
		}
	}
	return ctx.Err()
}

// sendPages fills pages on all cores and sends them in order. It returns once no fill is running.
func (s *servedSource) sendPages(ctx context.Context, pager sdk.Pager) (err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	pages := make(chan chan page, runtime.GOMAXPROCS(0))
	go s.claimPages(ctx, pager, pages)
	for promised := range pages {
		if p := <-promised; err == nil {
			if err = s.sendPage(p); err != nil {
				cancel()
			}
		}
	}
	return err
}

func (s *servedSource) claimPages(ctx context.Context, pager sdk.Pager, pages chan<- chan page) {
	defer close(pages)
	idle := make(chan *pageMaker, cap(pages))
	for range cap(idle) {
		idle <- &pageMaker{}
	}
	for {
		promised := make(chan page, 1)
		pages <- promised
		w := <-idle
		var fill func(*sdk.Batch) error
		err := ctx.Err()
		if err == nil {
			fill, err = pager.NextPage(ctx)
		}
		if err != nil {
			promised <- page{err: err}
			return
		}
		go func() {
			p := w.make(fill, s.dropping)
			p.err = unlessEOF(p.err) // only NextPage ends a source
			idle <- w
			promised <- p
		}()
	}
}

func (s *servedSource) sendPage(p page) error {
	for _, payload := range p.payloads {
		if err := s.send(payload); err != nil {
			return err
		}
	}
	s.end.Rows += p.rows
	return p.err
}

// A page is a batch ready to send, and the error that follows it.
type page struct {
	payloads []mem.Buffer
	rows     int64
	err      error
}

type pageMaker struct {
	batch  sdk.Batch
	packer packer
}

func (w *pageMaker) make(fill func(*sdk.Batch) error, dropping projection) page {
	w.batch.Reset()
	fillErr := fill(&w.batch)
	dropping.apply(&w.batch)
	payloads, err := w.packer.pack(&w.batch)
	return page{payloads, int64(len(w.batch.Rows)), cmp.Or(err, fillErr)}
}

// remoteInput is Source.Input in a plugin. It asks the host for one chunk at a time.
type remoteInput struct {
	source *servedSource
	ctx    context.Context
	chunk  mem.Reader
	asked  bool
	err    error
}

func (in *remoteInput) Read(p []byte) (int, error) {
	for in.chunk.Remaining() == 0 {
		if in.err == nil {
			in.err = in.await()
		}
		if in.err != nil {
			return 0, in.err
		}
	}
	return in.chunk.Read(p)
}

func (in *remoteInput) await() error {
	in.ask()
	select {
	case <-in.ctx.Done():
		return in.ctx.Err()
	case f := <-in.source.answers:
		in.asked = false
		if f.GetEnd() != nil {
			return cmp.Or(decodeError(f.GetEnd().Error, nil), io.EOF)
		}
		if f.payload == nil {
			return errors.New("the host sent a frame out of turn")
		}
		in.chunk.Reset(f.payload)
		f.payload.Free()
	}
	// Reading ahead of a header could keep the host waiting on a pipe for no reason.
	if in.source.started.Load() {
		in.ask()
	}
	return nil
}

func (in *remoteInput) ask() {
	if !in.asked {
		in.asked = true
		// A failure to send also cancels the call's context.
		_ = in.source.send(&pb.Frame{Kind: &pb.Frame_Demand{Demand: &pb.Demand{}}})
	}
}
