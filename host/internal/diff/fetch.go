package diff

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/tieout/tieout/host/internal/intake"
	"github.com/tieout/tieout/host/internal/source"
	"github.com/tieout/tieout/host/internal/spill"
)

// readGap is about how many bytes can be copied in the time of one more system call.
const readGap = 4 << 10

// fetch reads the unsettled rows again, in file order, and sends them to the sorter.
func (x *index) fetch(ctx context.Context, unsettled [2]*marks) error {
	var queues [2]chunkQueue
	for side := range queues {
		queues[side].chunks, queues[side].wanted = x.sides[side].starts.Records(), unsettled[side]
	}
	workers := x.space.Workers()
	return spill.Each(ctx, workers, workers, func(worker, task int) error {
		// Workers start on different sides, and so seldom want the same queue or file.
		for _, side := range []int{task % 2, 1 - task%2} {
			f := x.newFetcher(side, worker)
			for ctx.Err() == nil {
				err := queues[side].next(f)
				if errors.Is(err, io.EOF) {
					break
				}
				if err == nil {
					err = f.fetch()
				}
				if err != nil {
					return err
				}
			}
		}
		return ctx.Err()
	})
}

// A chunkQueue hands out the chunks of one side that have wanted rows.
type chunkQueue struct {
	mu     sync.Mutex
	chunks *spill.Cursor
	wanted *marks
}

// An extent is where one record stands in its source.
type extent struct{ start, end int64 }

// next tells the fetcher which rows of the next such chunk to fetch.
func (q *chunkQueue) next(f *fetcher) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	for {
		chunk, err := q.chunks.Next()
		if err != nil {
			return err
		}
		offset, starts := int64(chunk.Hi), chunk.Data
		f.first = int64(chunk.Lo)
		f.rows, f.extents = q.wanted.appendWithin(f.rows[:0], f.first, len(starts)/4-1), f.extents[:0]
		for _, row := range f.rows {
			f.extents = append(f.extents, extent{offset + int64(rowStart(starts, row)), offset + int64(rowStart(starts, row+1))})
		}
		if len(f.rows) > 0 {
			return nil
		}
	}
}

// A fetcher reads chosen rows of one side for one worker.
type fetcher struct {
	in     *intake.Input
	reader *rowReader
	decode func([]byte) (*intake.Chunk, error)
	sorter *spill.Writer

	first   int64
	rows    []int // counting from first
	extents []extent
	records []byte
}

func (x *index) newFetcher(side, worker int) *fetcher {
	positions := x.positions(side, len(x.columns))
	slices.Sort(positions)
	positions = slices.Compact(positions)
	slotOf := func(position int) int {
		slot, _ := slices.BinarySearch(positions, position)
		return slot
	}
	in := x.inputs[side]
	return &fetcher{in: in, reader: x.newRowReader(side, len(x.columns), slotOf), decode: in.NewRereader(positions), sorter: x.rows.Writer(worker)}
}

func (f *fetcher) fetch() error {
	f.records = f.records[:0]
	for rest := f.extents; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].start-rest[n-1].end <= readGap {
			n++
		}
		if err := f.read(rest[:n]); err != nil {
			return f.in.Blame(err)
		}
		rest = rest[n:]
	}
	c, err := f.decode(f.records)
	if err != nil || len(c.Rows) != len(f.rows) {
		return f.in.Blame(source.ErrChanged) // these same bytes were read without fault before
	}
	for i, row := range f.rows {
		if err := f.reader.store(f.sorter, c, i, f.first+int64(row)); err != nil {
			return err
		}
	}
	return nil
}

// read appends neighbouring records, with one read for them all.
func (f *fetcher) read(extents []extent) error {
	start, had := extents[0].start, len(f.records)
	size := int(extents[len(extents)-1].end - start)
	f.records = slices.Grow(f.records, 2*size+intake.Padding)
	whole := f.records[had : had+size]
	if n, err := f.in.Bytes().ReadAt(whole, start); n < size {
		return err
	}
	for _, e := range extents {
		if int(e.start-start) == len(f.records)-had {
			f.records = f.records[:len(f.records)+int(e.end-e.start)]
		} else {
			f.records = append(f.records, whole[e.start-start:e.end-start]...)
		}
	}
	return nil
}
