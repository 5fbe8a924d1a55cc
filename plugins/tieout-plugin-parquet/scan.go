package main

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/tieout/tieout/sdk"
)

// batchBytes keeps a batch in a core's own cache while it is filled column by column.
const batchBytes = 256 << 10

func (r *reader) startScans() error {
	leaves := 1
	for _, i := range r.Wanted {
		column := r.columns[i]
		if leaves += len(column.leaves); column.unreadable != nil {
			return &sdk.InputError{Column: column.name, Err: column.unreadable}
		}
	}
	// Each read from a store costs a round trip.
	if r.readAhead = 4 << 10; r.file.local == nil {
		r.readAhead = int64(min(max(16<<20/leaves, 64<<10), 4<<20))
	}
	for _, i := range r.Wanted {
		column := r.columns[i]
		scan, vector := &columnScan{name: column.name}, column.vectorType()
		if column.shape == valueShape {
			scan.pages = &chunk{reader: r, leaf: column.leaves[0], typed: r.vectorized && vector.Kind != sdk.KindText}
		} else {
			scan.pages = newAssembler(r, column)
		}
		r.scans, r.types = append(r.scans, scan), append(r.types, vector)
	}
	return nil
}

// claim returns the next batch's rows.
func (r *reader) claim(ctx context.Context) (*claim, error) {
	if r.scans == nil {
		if err := r.startScans(); err != nil {
			return nil, err
		}
	}
	if r.selecting {
		if len(r.selected) == 0 {
			return nil, io.EOF
		}
		r.next = r.selected[0]
	}
	if err := r.seek(ctx); err != nil {
		return nil, err
	}
	c := &claim{reader: r, first: r.next, rows: r.batchRows(), segments: make([]segment, len(r.scans))}
	r.next += int64(c.rows)
	for i, scan := range r.scans {
		var err error
		if c.segments[i], err = scan.take(c.rows); err != nil {
			return nil, scan.fail(c.first, err)
		}
		scan.next = r.next
	}
	if r.selecting {
		count, _ := slices.BinarySearch(r.selected, r.next)
		c.selected, r.selected = r.selected[:count], r.selected[count:]
	}
	return c, nil
}

// seek brings every wanted column to the next row.
func (r *reader) seek(ctx context.Context) error {
	for r.next >= r.groupEnd {
		switch {
		case len(r.groups) == 0 && r.selecting:
			return errors.New("a selected row is past the end of the file")
		case len(r.groups) == 0:
			return io.EOF
		}
		r.held.Store(0)
		for _, scan := range r.scans {
			scan.pages.startGroup(&r.groups[0])
			scan.rows, scan.next = 0, r.groupEnd
		}
		r.groupEnd, r.groups = r.groupEnd+r.groups[0].NumRows, r.groups[1:]
	}
	return r.seekColumns(ctx)
}

// batchRows returns how many rows make a batch of fair size without leaving any current page.
func (r *reader) batchRows() int {
	rowBytes := 12 + 16*len(r.scans)
	if r.vectorized {
		rowBytes = 8 + 8*len(r.scans)
	}
	rows := int(min(r.groupEnd-r.next, int64(max(1, batchBytes/rowBytes))))
	for _, scan := range r.scans {
		rows = min(rows, scan.rows)
	}
	for ; rows > 1; rows /= 2 {
		size := 0
		for _, scan := range r.scans {
			size += scan.textBytes(rows)
		}
		if size <= 2*batchBytes {
			break
		}
	}
	return rows
}

// A claim is the rows of one batch, still in their pages.
type claim struct {
	reader   *reader
	first    int64
	rows     int
	selected []int64 // nil for all
	segments []segment
}

func (c *claim) fill(b *sdk.Batch) error {
	r, work := c.reader, c.reader.pools.scratch.get()
	defer r.pools.scratch.Put(work)
	var picks []int32
	if c.selected != nil {
		picks, c.rows = make([]int32, len(c.selected)), len(c.selected)
		for i, row := range c.selected {
			picks[i] = int32(row - c.first)
		}
	}
	vectors := b.StartVectors(r.types)
	for i := range c.segments {
		segment := &c.segments[i]
		if err := guard(func() error { return segment.fill(&vectors[i], picks, work) }); err != nil {
			b.Reset()
			return r.file.explain(r.scans[i].fail(c.first, err))
		}
		segment.page.release()
	}
	if !r.vectorized {
		c.format(b)
	}
	return nil
}

func (c *claim) format(b *sdk.Batch) {
	r := c.reader
	for b.FormatVectors(r.Width()); len(b.Rows) < c.rows; {
		r.EndRow(b, 0) // no column is wanted
	}
	if r.null == "" {
		return
	}
	text := sdk.Span{Off: uint32(len(b.Data)), Len: uint32(len(r.null))}
	for i := range b.Cells {
		if b.IsNull(i) {
			b.Cells[i] = text
		}
	}
	b.Data, b.Nulls = append(b.Data, r.null...), b.Nulls[:0]
}
