package write

import (
	"context"
	"errors"
	"io"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/tieout/tieout/sdk"
)

// A printer writes a table's pages in order while its workers fill and encode one each.
type printer struct {
	w       io.Writer
	style   style
	header  bool
	workers int

	mu       sync.Mutex // guards the rest
	nextPage func(context.Context) (func(*sdk.Batch) error, error)
	written  chan struct{} // closed once the last page claimed is written
	ended    bool
}

func (p *printer) print(ctx context.Context, table *sdk.Table) (err error) {
	reader, err := table.Open(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, reader.Close()) }()
	if p.header {
		if err := p.printHeader(table.Columns); err != nil {
			return err
		}
	}
	if pager, ok := reader.(sdk.Pager); ok {
		p.nextPage = pager.NextPage
	} else {
		p.nextPage, p.workers = pagesOf(reader), 1
	}
	p.written = make(chan struct{})
	close(p.written)
	group, ctx := errgroup.WithContext(ctx)
	for range p.workers {
		group.Go(func() error { return p.work(ctx, newEncoder(p.style, table.Columns)) })
	}
	return group.Wait()
}

func (p *printer) printHeader(columns []sdk.Column) error {
	var names sdk.Batch
	for _, column := range columns {
		names.AppendString(column.Name)
	}
	names.EndRow(0)
	text, err := newEncoder(p.style, make([]sdk.Column, len(columns))).encode(&names)
	if err == nil {
		_, err = p.w.Write(text)
	}
	return err
}

// pagesOf lets one worker take a plain Reader's batches as pages.
func pagesOf(reader sdk.Reader) func(context.Context) (func(*sdk.Batch) error, error) {
	ended := false
	return func(ctx context.Context) (func(*sdk.Batch) error, error) {
		if ended {
			return nil, io.EOF
		}
		return func(b *sdk.Batch) error {
			err := reader.Read(ctx, b)
			if ended = errors.Is(err, io.EOF); ended {
				return nil
			}
			return err
		}, nil
	}
}

// A page is one claimed stretch of rows, to be written between two signals.
type page struct {
	fill          func(*sdk.Batch) error
	turn, written chan struct{}
}

func (p *printer) claim(ctx context.Context) (page, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := ctx.Err(); err != nil {
		return page{}, err
	}
	if p.ended {
		return page{}, io.EOF
	}
	fill, err := p.nextPage(ctx)
	p.ended = err != nil
	claimed := page{fill: fill, turn: p.written, written: make(chan struct{})}
	p.written = claimed.written
	return claimed, err
}

func (p *printer) work(ctx context.Context, e *encoder) error {
	var batch sdk.Batch
	for {
		claimed, err := p.claim(ctx)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		batch.Reset()
		if err := claimed.fill(&batch); err != nil {
			return err
		}
		text, err := e.encode(&batch)
		if err != nil {
			return err
		}
		select {
		case <-claimed.turn:
		case <-ctx.Done():
			return ctx.Err()
		}
		if len(text) > 0 {
			if _, err := p.w.Write(text); err != nil {
				return err
			}
		}
		close(claimed.written)
	}
}
