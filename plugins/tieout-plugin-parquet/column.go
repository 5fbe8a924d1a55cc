package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/parquet-go/parquet-go/format"
	"golang.org/x/sync/errgroup"

	"github.com/tieout/tieout/sdk"
)

// parallelLoads is how many goroutines read one file's pages.
const parallelLoads = 8

// A pageSource yields a column's pages: those of its chunks, or of an assembler.
type pageSource interface {
	startGroup(*format.RowGroup)
	nextPage(skip int64) (_ *page, stillToSkip int64, _ error)
}

// A columnScan is how far a wanted column has been read.
type columnScan struct {
	name  string
	pages pageSource
	cursor
	next int64 // number of the cursor's row
	err  error // of the last seek
}

func (s *columnScan) fail(row int64, err error) error {
	return &sdk.InputError{Column: s.name, Err: fmt.Errorf("page from row %d: %w", row+1, err)}
}

// end returns the number of the first row of the next page.
func (s *columnScan) end() int64 { return s.next + int64(s.rows) }

// dropPage frees the current page's memory for the next to use.
func (s *columnScan) dropPage() {
	s.page.release()
	s.page = nil
}

// seek moves on to a row of the current group, which the cursor then has.
func (s *columnScan) seek(ctx context.Context, row int64) error {
	for row >= s.end() {
		s.dropPage()
		p, skip, err := s.pages.nextPage(row - s.end())
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		s.cursor, s.next = newCursor(p), row-skip
	}
	_, err := s.skip(int(row - s.next))
	s.next = row
	return err
}

// snappyBytes returns the stored size of a plain column's chunk, or 0 unless it is in Snappy.
func (s *columnScan) snappyBytes() int64 {
	if c, ok := s.pages.(*chunk); ok && c.meta.MetaData.Codec == format.Snappy {
		return max(c.meta.MetaData.TotalCompressedSize, 0)
	}
	return 0
}

// seekColumns brings every wanted column to the next row, reading pages side by side.
func (r *reader) seekColumns(ctx context.Context) error {
	var behind []*columnScan
	for _, scan := range r.scans {
		if r.next < scan.end() || r.file.size <= smallFileBytes {
			r.seekTogether(ctx, scan)
		} else {
			behind = append(behind, scan)
		}
	}
	// Pages in Snappy are decompressed faster in pairs of like size.
	slices.SortFunc(behind, func(a, b *columnScan) int { return cmp.Compare(b.snappyBytes(), a.snappyBytes()) })
	var loads errgroup.Group
	loads.SetLimit(parallelLoads)
	for len(behind) > 0 {
		scans := behind[:1]
		if len(behind) > 1 && behind[1].snappyBytes() > 0 {
			scans = behind[:2]
		}
		behind = behind[len(scans):]
		loads.Go(func() error {
			r.seekTogether(ctx, scans...)
			return nil
		})
	}
	_ = loads.Wait() // the scans keep their errors, so that the first column's is the one reported
	for _, scan := range r.scans {
		if scan.err != nil {
			return cmp.Or(ctx.Err(), scan.fail(r.next, scan.err))
		}
	}
	return nil
}

func (r *reader) seekTogether(ctx context.Context, scans ...*columnScan) {
	if len(scans) == 2 {
		var streams []*snappyStream
		for _, scan := range scans {
			scan.dropPage()
			c := scan.pages.(*chunk)
			if scan.err = guard(func() error { return c.load(r.next - scan.end()) }); scan.err == nil {
				streams = append(streams, &c.loaded.codecs.snappy)
			}
		}
		if len(streams) == 2 {
			interleave(streams[0], streams[1])
		}
	}
	for _, scan := range scans {
		if scan.err == nil {
			scan.err = guard(func() error { return scan.seek(ctx, r.next) })
		}
	}
}
