package rowdiff

import (
	"context"
	"io"
	"math"
	"slices"
	"sync"

	"github.com/tieout/tieout/host/internal/storage/pack"
	"github.com/tieout/tieout/host/internal/storage/spill"
	"github.com/tieout/tieout/sdk"
)

// pageBytes of findings make about 256 KB of table.
const pageBytes = 64 << 10

// A tableReader merges findings in order and leaves formatting them to any goroutine.
type tableReader struct {
	*findingSet
	names   []string
	kinds   []Kind // still to be read, the current one first
	objects [2]rowObject
	pages   sync.Pool

	merger  spill.Merger
	started bool
	// A pair with very many cells takes several pages. sent counts those of the merger's current
	// record that are on earlier pages.
	holding bool
	sent    int
}

// A pendingPage has the findings of one page of the table.
type pendingPage struct {
	records  []byte
	from, to int // the mismatches to write, if the page has one record
	writer   rowWriter
}

func (s *findingSet) newTableReader(names []string, kinds []Kind) *tableReader {
	r := &tableReader{findingSet: s, names: names, kinds: kinds}
	for side := range r.objects {
		r.objects[side] = newRowObject(s.columns[:s.compared], side)
	}
	r.pages.New = func() any {
		return &pendingPage{writer: rowWriter{layout: s.layout, finding: s.newFinding(), objects: &r.objects, rewrites: s.rewritesKeys()}}
	}
	return r
}

func (r *tableReader) Columns() []string { return r.names }

func (r *tableReader) Close() error { return r.merger.Close() }

func (r *tableReader) Read(ctx context.Context, b *sdk.Batch) error {
	fill, err := r.NextPage(ctx)
	if err != nil {
		return err
	}
	return fill(b)
}

func (r *tableReader) NextPage(ctx context.Context) (func(*sdk.Batch) error, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	for ; len(r.kinds) > 0; r.kinds, r.started = r.kinds[1:], false {
		kind := r.kinds[0]
		if !r.started {
			r.merger.Start(r.sorted[kind], 0)
			r.started, r.holding = true, r.merger.Next()
		}
		if r.holding {
			p := r.pages.Get().(*pendingPage)
			r.gather(p, kind)
			return func(b *sdk.Batch) error {
				defer r.pages.Put(p)
				return p.fill(kind, b)
			}, nil
		}
		if err := r.merger.Close(); err != nil {
			return nil, err
		}
	}
	return nil, io.EOF
}

func (r *tableReader) gather(p *pendingPage, kind Kind) {
	p.records, p.from, p.to = p.records[:0], 0, math.MaxInt
	layout := r.spec.Layout
	for room := pageBytes; r.holding && room > 0; r.holding = r.merger.Next() {
		if kind != Paired || layout.RowPerKey || layout.OmitRows {
			p.records = r.merger.AppendRun(p.records, room)
			room = pageBytes - len(p.records)
			continue
		}
		size := int(r.merger.StoredSize())
		repeats, _ := pack.CutNumber(r.merger.Data)
		if fitting := max(pageBytes/size, 1); repeats > fitting {
			if len(p.records) == 0 {
				p.records, p.from, p.to = r.merger.Append(p.records), r.sent, r.sent+fitting
				if r.sent = p.to; r.sent >= repeats {
					r.sent, r.holding = 0, r.merger.Next()
				}
			}
			break
		}
		p.records, room = r.merger.Append(p.records), room-size*repeats
	}
	p.records = slices.Grow(p.records, overrun)
}

func (p *pendingPage) fill(kind Kind, b *sdk.Batch) error {
	p.writer.batch = b
	for rest := p.records; len(rest) > 0; {
		record, after, err := spill.CutRecord(rest)
		if err != nil {
			return err
		}
		p.writer.unpack(kind, record)
		p.writer.write(len(record.Data), p.from, p.to)
		rest = after
	}
	return nil
}
