package wire

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"sync/atomic"

	"github.com/hashicorp/go-hclog"

	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/internal/wire/pb"
)

// A servedSource is one Read call as the plugin sees it.
type servedSource struct {
	*server
	call    stream
	start   chan *pb.Start
	started atomic.Bool
	answers chan *frame // to demands
	out     slotSender
	end     pb.End

	layout  layout
	vectors vectorEncoder
}

func (s *server) Read(call pb.Plugin_ReadServer) error {
	open, format, err := s.awaitOpen(call)
	if err != nil {
		return err
	}
	ctx := hclog.WithContext(call.Context(), s.logger)
	source := &servedSource{server: s, call: &lockedStream{stream: call}, start: make(chan *pb.Start, 1), answers: make(chan *frame, 1)}
	source.out = newSlotSender(source.call, s.shared)
	go source.listen(ctx)
	source.end.Error = encodeError(source.serve(ctx, format, open))
	return source.call.SendMsg(endFrame(&source.end))
}

// listen sorts the host's frames, since a reader may want input on a goroutine of its own.
func (s *servedSource) listen(ctx context.Context) {
	for {
		f, err := receive(s.call)
		if err != nil {
			return
		}
		if vacated, ok := f.Kind.(*pb.Frame_Vacated); ok {
			s.out.vacate(vacated.Vacated)
		} else if start := f.GetStart(); start != nil && !s.started.Swap(true) {
			s.start <- start
		} else {
			select {
			case s.answers <- f:
			case <-ctx.Done():
				return
			}
		}
	}
}

func (s *servedSource) serve(ctx context.Context, format sdk.Format, open *pb.Open) error {
	src, err := s.source(open)
	if err != nil {
		return err
	}
	if format.Access == sdk.Stream {
		src.Input = &remoteInput{ctx: ctx, call: s.call, answers: s.answers, started: &s.started}
	}
	openReader := format.Open
	if open.Catalog != 0 {
		catalog, err := s.catalogs.find(open.Catalog)
		if err != nil {
			return err
		}
		catalog.inUse.RLock()
		defer catalog.inUse.RUnlock()
		openReader = catalog.opener(string(open.Table))
	}
	reader, err := openReader(ctx, src)
	if err != nil {
		return err
	}
	if err = s.prepare(ctx, reader, open.Details); err == nil {
		err = cmp.Or(unlessEOF(s.sendRows(ctx, reader)), s.out.flush())
	}
	if warner, ok := reader.(sdk.Warner); ok {
		s.end.Warnings = each(warner.Warnings(), encodeText)
	}
	if suspecter, ok := reader.(sdk.Suspecter); ok && open.Details {
		s.end.Suspicions = each(suspecter.Suspicions(), encodeSuspicion)
	}
	return cmp.Or(err, reader.Close())
}

// prepare describes the source, and passes on to the reader what the host then asks for.
func (s *servedSource) prepare(ctx context.Context, reader sdk.Reader, details bool) error {
	opened := encodeDescription(reader, details)
	if err := s.call.SendMsg(&pb.Frame{Kind: &pb.Frame_Opened{Opened: opened}}); err != nil {
		return err
	}
	var start *pb.Start
	select {
	case start = <-s.start:
	case <-ctx.Done():
		return ctx.Err()
	}
	s.out.borrow(start.Slots)
	s.layout = layout{drop: decodeProjection(start), nulls: start.Nulls, vectors: start.Vectors}
	s.vectors = newVectorEncoder(keep(s.layout.drop, each(opened.VectorTypes, decodeVectorType)))
	if projector, ok := reader.(sdk.Projector); ok && start.Projected {
		if err := projector.Project(s.layout.drop); err != nil {
			return err
		}
		s.layout.drop = nil
	}
	if start.Vectors && len(opened.VectorTypes) == 0 || start.Selected && len(opened.Version) == 0 {
		return errors.New("the host asked for what was not offered")
	}
	if start.Vectors {
		reader.(sdk.Vectorizer).Vectorize()
	}
	if start.Selected {
		return reader.(sdk.Selector).Select(decodeRowNumbers(start.RowSteps))
	}
	return nil
}

func (s *servedSource) sendRows(ctx context.Context, reader sdk.Reader) error {
	// Other goroutines do not pay for a small source, nor for vectors while the host needs a core.
	const smallPages, fewCores = 4, 2
	pager, paged := reader.(sdk.Pager)
	for pages := 0; ctx.Err() == nil; pages++ {
		if paged && pages == smallPages && (!s.layout.vectors || runtime.GOMAXPROCS(0) > fewCores) {
			return s.sendPages(ctx, pager)
		}
		fill := func(b *sdk.Batch) error { return reader.Read(ctx, b) }
		if paged {
			var err error
			if fill, err = claimPage(ctx, pager); err != nil {
				return err
			}
		}
		if err := s.sendPage(ctx, s.fillPage(fill)); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// claimPage drops any io.EOF of the fill's, since only NextPage ends a source.
func claimPage(ctx context.Context, pager sdk.Pager) (func(*sdk.Batch) error, error) {
	fill, err := pager.NextPage(ctx)
	return func(b *sdk.Batch) error { return unlessEOF(fill(b)) }, err
}

// sendPages fills pages on all cores and sends them in order. It returns once no fill is running.
func (s *servedSource) sendPages(ctx context.Context, pager sdk.Pager) (err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	pages := make(chan chan *page, runtime.GOMAXPROCS(0))
	var claimErr error
	go func() {
		defer close(pages)
		claimErr = s.claimPages(ctx, pager, pages)
	}()
	for filled := range pages {
		if p := <-filled; err == nil {
			if err = s.sendPage(ctx, p); err != nil {
				cancel()
			}
		}
	}
	return cmp.Or(err, claimErr)
}

func (s *servedSource) claimPages(ctx context.Context, pager sdk.Pager, pages chan<- chan *page) error {
	for ctx.Err() == nil {
		fill, err := claimPage(ctx, pager)
		if err != nil {
			return err
		}
		filled := make(chan *page, 1)
		pages <- filled
		go func() { filled <- s.fillPage(fill) }()
	}
	return ctx.Err()
}

func (s *servedSource) fillPage(fill func(*sdk.Batch) error) *page {
	p, ok := s.pages.Get().(*page)
	if !ok {
		p = &page{}
	}
	p.fill(fill, s.layout)
	return p
}

// sendPage returns the error that follows the page's rows.
func (s *servedSource) sendPage(ctx context.Context, p *page) error {
	defer s.pages.Put(p)
	for _, payload := range p.payloads {
		if err := s.out.sendBuffer(ctx, payload); err != nil {
			return err
		}
	}
	if s.layout.vectors && p.batch.Len() > 0 {
		if err := s.vectors.encode(&p.batch, func(parts [][]byte) error { return s.out.send(ctx, parts) }); err != nil {
			return cmp.Or(unlessEOF(p.err), err)
		}
	}
	s.end.Rows += int64(p.batch.Len())
	return p.err
}
