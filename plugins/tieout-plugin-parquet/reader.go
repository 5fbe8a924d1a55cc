package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/parquet-go/parquet-go/format"

	"github.com/tieout/tieout/plugins/internal/canonical"
	"github.com/tieout/tieout/plugins/internal/selection"
	"github.com/tieout/tieout/sdk"
)

// batchBytes keeps a batch in a core's own cache while it is filled column by column.
const batchBytes = 256 << 10

func inputFormat() sdk.Format {
	return sdk.Format{
		Name:       "parquet",
		Help:       "Apache Parquet file",
		Extensions: []string{".parquet", ".pq"},
		Access:     sdk.File,
		Options:    []sdk.Option{canonical.NullOption(), canonical.BinaryOption()},
		Open:       open,
	}
}

// A reader walks the wanted columns of one row group after another, a page of each at a time.
type reader struct {
	selection.Projection
	file    *os.File
	size    int64
	null    string
	columns []column
	groups  []format.RowGroup // not yet started
	chunks  []*chunk          // of the current group
	left    int64             // rows of the current group not yet claimed
	claimed int64
	held    int64 // bytes of the chunks' current pages and dictionaries
	codecs  codecs
	pages   sync.Pool
}

func open(_ context.Context, source *sdk.Source) (sdk.Reader, error) {
	style, err := canonical.NewStyle(source.Options)
	if err != nil {
		return nil, err
	}
	file, err := os.Open(source.Location)
	if err != nil {
		return nil, err
	}
	r := &reader{file: file, null: style.Null}
	if err := guard(func() error { return r.describe(style) }); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return r, nil
}

func (r *reader) describe(style canonical.Style) error {
	info, err := r.file.Stat()
	if err != nil {
		return err
	}
	r.size = info.Size()
	footer, err := readFooter(r.file, r.size)
	if err != nil {
		return err
	}
	r.groups = footer.RowGroups
	if r.columns, err = topColumns(footer, style); err != nil {
		return err
	}
	names := make([]string, len(r.columns))
	for i := range names {
		names[i] = r.columns[i].name
	}
	r.Projection = selection.All(names, len(names))
	return nil
}

// guard turns the panics of the library's decoders, which trust their input, into errors.
func guard(decode func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w (%v)", errDamaged, cause)
		}
	}()
	return decode()
}

func (r *reader) Read(ctx context.Context, b *sdk.Batch) error {
	fill, err := r.NextPage(ctx)
	if err != nil {
		return err
	}
	return fill(b)
}

// NextPage decodes pages and leaves their spelling to fill.
func (r *reader) NextPage(ctx context.Context) (fill func(*sdk.Batch) error, err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if err := r.advance(); err != nil {
		return nil, err
	}
	rows := r.batchRows()
	runs := make([]run, len(r.chunks))
	for i, c := range r.chunks {
		runs[i] = c.rest.take(rows)
	}
	r.left -= int64(rows)
	r.claimed += int64(rows)
	return func(b *sdk.Batch) error {
		r.fill(b, runs, rows)
		return nil
	}, nil
}

// advance gives every wanted column a page with rows left in it.
func (r *reader) advance() error {
	for _, i := range r.Wanted {
		if c := &r.columns[i]; c.unreadable != nil {
			return &sdk.InputError{Column: c.name, Err: c.unreadable}
		}
	}
	for r.left == 0 {
		if len(r.groups) == 0 {
			return io.EOF
		}
		r.startGroup()
	}
	for _, c := range r.chunks {
		if c.rest.rows > 0 {
			continue
		}
		if err := guard(func() error { return c.nextPage(r.left) }); err != nil {
			return &sdk.InputError{Column: c.column.name, Err: fmt.Errorf("page from row %d: %w", r.claimed+1, err)}
		}
	}
	return nil
}

func (r *reader) startGroup() {
	group := &r.groups[0]
	r.groups, r.left, r.held = r.groups[1:], group.NumRows, 0
	if r.chunks == nil {
		for _, i := range r.Wanted {
			r.chunks = append(r.chunks, &chunk{reader: r, column: &r.columns[i]})
		}
	}
	for _, c := range r.chunks {
		c.start(&group.Columns[c.column.leaf])
	}
}

// batchRows returns how many rows make a batch of fair size without leaving any current page.
func (r *reader) batchRows() int {
	const rowBytes, cellBytes = 12, 16
	rows := int(min(r.left, int64(max(1, batchBytes/(rowBytes+cellBytes*len(r.chunks))))))
	for _, c := range r.chunks {
		rows = min(rows, c.rest.rows)
	}
	for ; rows > 1; rows /= 2 {
		size := 0
		for _, c := range r.chunks {
			size += c.rest.textBytes(rows)
		}
		if size <= 2*batchBytes {
			break
		}
	}
	return rows
}

func (r *reader) fill(b *sdk.Batch, runs []run, rows int) {
	stride := len(runs)
	b.Cells = slices.Grow(b.Cells, rows*stride)[:rows*stride]
	b.Rows = slices.Grow(b.Rows, rows)[:rows]
	for i := range b.Rows {
		b.Rows[i] = sdk.Row{End: uint32((i + 1) * stride), Width: uint32(r.Width())}
	}
	null := sdk.Span{Len: uint32(len(r.null))}
	b.Data = append(b.Data, r.null...)
	for i, run := range runs {
		b.Data = run.spell(b.Data, cells{b.Cells[i:], stride}, null)
		run.page.release()
	}
}

func (r *reader) Close() error {
	r.codecs.close()
	return r.file.Close()
}
