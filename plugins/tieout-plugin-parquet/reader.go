package main

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync/atomic"

	"github.com/parquet-go/parquet-go/format"

	"github.com/tieout/tieout/plugins/internal/canonical"
	"github.com/tieout/tieout/plugins/internal/selection"
	"github.com/tieout/tieout/sdk"
)

func inputFormat() sdk.Format {
	shared := &pools{}
	return sdk.Format{
		Name:       "parquet",
		Help:       "Apache Parquet file",
		Extensions: []string{".parquet", ".pq"},
		Access:     sdk.File,
		Ranges:     true,
		Options:    []sdk.Option{canonical.NullOption(), canonical.BinaryOption()},
		Open:       func(_ context.Context, source *sdk.Source) (sdk.Reader, error) { return open(source, shared) },
	}
}

// A reader walks the wanted columns of one row group after another, a page of each at a time.
type reader struct {
	selection.Projection
	file    *file
	pools   *pools
	null    string
	version string
	columns []*node

	vectorized bool
	selecting  bool
	selected   []int64 // rows that have yet to be claimed

	scans     []*columnScan
	types     []sdk.VectorType  // of the scans
	groups    []format.RowGroup // not yet started
	next      int64             // number of the first row not yet claimed
	groupEnd  int64
	readAhead int64        // how much of a chunk to read at once
	held      atomic.Int64 // bytes of the chunks' current pages and dictionaries
}

func open(source *sdk.Source, shared *pools) (sdk.Reader, error) {
	style, err := canonical.NewStyle(source.Options)
	if err != nil {
		return nil, err
	}
	f, err := openFile(source)
	if err != nil {
		return nil, err
	}
	r := &reader{file: f, pools: shared, null: style.Null}
	if err := guard(func() error { return r.describe(style) }); err != nil {
		return nil, errors.Join(f.explain(err), f.close())
	}
	return r, nil
}

func (r *reader) describe(style canonical.Style) error {
	footer, checksum, err := readFooter(r.file)
	if err != nil {
		return err
	}
	r.groups, r.version = footer.RowGroups, fmt.Sprint(checksum, " ", stamp(r.file.opened))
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

func (r *reader) Schema() *sdk.Schema {
	schema := &sdk.Schema{Declares: sdk.DeclaresScale | sdk.DeclaresNullability}
	if r.null == "" {
		schema.Declares |= sdk.DeclaresNulls
	}
	for _, column := range r.columns {
		schema.Fields = append(schema.Fields, column.field())
	}
	return schema
}

// VectorTypes offers none if nulls have a text, which no vector of numbers could hold.
func (r *reader) VectorTypes() (types []sdk.VectorType) {
	for i := 0; i < len(r.columns) && r.null == ""; i++ {
		types = append(types, r.columns[i].vectorType())
	}
	return types
}

func (r *reader) Vectorize()      { r.vectorized = true }
func (r *reader) Version() string { return r.version }

func (r *reader) Select(rows []int64) error {
	for i, row := range rows {
		if row < 0 || i > 0 && row <= rows[i-1] {
			return errors.New("the selected rows are not in ascending order")
		}
	}
	r.selecting, r.selected = true, rows
	return nil
}

func (r *reader) Read(ctx context.Context, b *sdk.Batch) error {
	fill, err := r.NextPage(ctx)
	if err != nil {
		return err
	}
	return fill(b)
}

// NextPage reads and decompresses pages, and leaves their values to fill.
func (r *reader) NextPage(ctx context.Context) (fill func(*sdk.Batch) error, err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	claimed, err := r.claim(ctx)
	if err != nil {
		return nil, r.file.explain(err)
	}
	return claimed.fill, nil
}

func (r *reader) Close() error {
	for _, scan := range r.scans {
		scan.page.release()
	}
	r.scans = nil
	return r.file.close()
}
