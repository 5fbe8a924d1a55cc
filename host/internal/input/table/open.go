package table

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/tieout/tieout/host/internal/input/location"
	"github.com/tieout/tieout/sdk"
)

// Open opens a source, reads its header and binds its steps. Errors name the side and the file.
func Open(ctx context.Context, spec Spec) (*Input, error) {
	in := &Input{Spec: spec}
	err := in.Wrap(in.open(ctx))
	if err == nil && spec.Shape != nil {
		err = in.bindSteps(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, in.Close())
	}
	return in, nil
}

// Source returns what the format is to open, and how to reach its bytes.
func (s *Spec) Source() (*sdk.Source, location.Options) {
	how := location.Options{Store: s.Store, Digest: s.Digest, TempDir: s.TempDir, MaxRecord: s.RecordLimit()}
	if s.Keep != nil && s.Format.Access == sdk.Stream {
		how.Keep = s.Keep()
	}
	return &sdk.Source{Location: cmp.Or(s.Path, s.Location), Header: s.Header, Expect: s.Expect, Options: s.Options}, how
}

func (in *Input) open(ctx context.Context) error {
	err := in.openReader(ctx)
	if in.opened != nil {
		in.bytes, in.reader = in.opened.Bytes, in.opened.Reader
	}
	if err != nil {
		return err
	}
	if in.Format.Access == sdk.Stream {
		in.splitter, _ = in.reader.(splitter)
	}
	in.readSchema()
	if in.SkipFooter > 0 && in.Files == nil {
		in.reader, in.splitter = WithoutFooter(in.reader, in.SkipFooter), nil
	}
	return in.nameColumns(ctx)
}

func (in *Input) openReader(ctx context.Context) (err error) {
	if in.Open != nil {
		in.opened, err = in.Open(ctx, in.Spec)
		return err
	}
	src, how := in.Source()
	if in.opened, in.source, err = location.OpenSource(ctx, in.Format, src, how); err != nil {
		return err
	}
	reader, err := in.Format.Open(ctx, in.source)
	if err == nil {
		in.opened.Reader = reader
	}
	return err
}

// nameColumns gives the columns the Spec's names or numbers, if it has any.
func (in *Input) nameColumns(ctx context.Context) (err error) {
	switch {
	case in.Files != nil && in.Columns != nil:
	case in.Names != nil && in.Columns != nil && len(in.Names) != len(in.Columns):
		return fmt.Errorf("%d names are given for its %d columns", len(in.Names), len(in.Columns))
	case in.Names != nil:
		in.Columns = slices.Clone(in.Names)
	case in.Numbered:
		width := len(in.Columns)
		if in.Columns == nil {
			width, err = in.firstWidth(ctx)
		}
		in.Columns = make([]string, width)
		for i := range in.Columns {
			in.Columns[i] = strconv.Itoa(i + 1)
		}
	}
	in.schema.Width = len(in.Columns)
	return err
}

// maxEmptyWidth bounds the columns that an empty source is taken to have.
const maxEmptyWidth = 1 << 14

// firstWidth returns the width of a source that has no names.
func (in *Input) firstWidth(ctx context.Context) (width int, err error) {
	buffer, ok := in.reader.(*bufferedReader)
	if !ok {
		buffer = &bufferedReader{Reader: in.reader}
	}
	if in.splitter == nil { // a splitter's rows are decoded afresh
		in.reader = buffer
	}
	rows, err := buffer.peek(ctx)
	if in.Format.Text {
		rows = rows[:min(len(rows), 1)] // other formats may leave out the blanks that end a row
	}
	for _, row := range rows {
		width = max(width, int(row.Width))
	}
	if len(rows) == 0 { // it has whichever columns are asked of it
		for _, name := range in.Expect {
			if n, err := strconv.Atoi(name); err == nil {
				width = max(width, min(n, maxEmptyWidth))
			}
		}
	}
	return width, err
}
