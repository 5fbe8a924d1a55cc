package sdktest

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing/iotest"

	"github.com/tieout/tieout/sdk"
)

// A trial is one case of one format.
type trial struct {
	format sdk.Format
	FormatCase
}

func (t *trial) checks() []check {
	var checks []check
	if t.format.Access == sdk.File {
		checks = append(checks, check{"reading a file", t.leaveFileAlone})
	}
	checks = append(checks, check{"reading", t.expect(method{})}, check{"reading in pages", t.expect(method{paged: true})})
	width := len(t.Columns)
	for _, row := range t.Want {
		width = max(width, len(row))
	}
	for _, columns := range [][]int{{}, {0}, {max(width-1, 0)}, {1, 3, 4}} {
		if t.WantErr != "" {
			break // the fault may lie in a column that is skipped
		}
		// Columns past the end are asked only of sources that have no names.
		columns = slices.DeleteFunc(columns, func(column int) bool { return t.Columns != nil && column >= width })
		checks = append(checks, check{fmt.Sprint("projecting columns ", columns), t.expect(method{columns: columns, paged: len(columns) != 1})})
		if len(columns) > 0 {
			checks = append(checks, check{fmt.Sprint("reading vectors of columns ", columns), t.expect(method{columns: columns, vectors: true})})
		}
	}
	if t.WantErr == "" {
		checks = append(checks,
			check{"reading vectors", t.expect(method{vectors: true, paged: true})},
			check{"selecting no rows", t.expect(method{rows: []int64{}})},
			check{"selecting the last row", t.expect(method{rows: everyNth(len(t.Want), len(t.Want))})},
			check{"selecting every third row", t.expect(method{rows: everyNth(3, len(t.Want)), paged: true})},
			check{"selecting every other row of vectors", t.expect(method{rows: everyNth(2, len(t.Want)), vectors: true})})
	}
	if t.format.Access == sdk.File && t.format.Ranges {
		checks = append(checks, check{"reading ranges", t.readRanges})
	}
	checks = append(checks, check{"reading twice at once", t.interleave}, check{"closing early", t.closeEarly}, check{"cancelling", t.cancel})
	if t.format.Access == sdk.Stream {
		checks = append(checks,
			check{"reading input that trickles", t.expect(method{wrap: trickle})},
			check{"reading input that ends with its last bytes", t.expect(method{wrap: iotest.DataErrReader})},
			check{"reading input that fails", t.failInput})
	}
	return checks
}

func everyNth(n, count int) []int64 {
	rows := []int64{}
	for row := max(n, 1); row <= count; row += n {
		rows = append(rows, int64(row-1))
	}
	return rows
}

func (t *trial) expect(how method) func(context.Context) error {
	return func(ctx context.Context) error { return t.verify(t.open(ctx, how).finish(ctx)) }
}

// verify compares a finished reading with the case.
func (t *trial) verify(r *reading) error {
	switch {
	case r.fault != nil:
		return r.fault
	case t.WantErr == "" && r.err != io.EOF:
		return fmt.Errorf("unexpected error: %w", r.err)
	case t.WantErr != "" && (r.err == io.EOF || !strings.Contains(r.err.Error(), t.WantErr)):
		return fmt.Errorf("ended with %q, want an error containing %q", r.err, t.WantErr)
	case r.reader != nil && (t.WantErr == "" || t.Columns != nil) && !slices.Equal(r.names, t.Columns):
		return fmt.Errorf("columns are %q, want %q", r.names, t.Columns)
	case r.reader != nil && t.Schema != nil && !reflect.DeepEqual(r.schema, t.Schema):
		return fmt.Errorf("the schema is %+v, want %+v", r.schema, t.Schema)
	}
	records := t.Want
	if r.selected {
		records = nil
		for _, row := range r.method.rows {
			records = append(records, t.Want[row])
		}
	}
	want := records
	if r.projected {
		want = project(want, r.columns)
	}
	if err := compareRows(r.rows, want, func(_ int, got, want string) bool { return got == want }); err != nil {
		return err
	}
	for i, row := range records {
		if r.widths[i] != len(row) {
			return fmt.Errorf("row %d has Width %d, want %d", i+1, r.widths[i], len(row))
		}
	}
	return nil
}

func project(rows [][]string, columns []int) [][]string {
	projected := make([][]string, len(rows))
	for i, row := range rows {
		for _, column := range columns {
			if column < len(row) {
				projected[i] = append(projected[i], row[column])
			}
		}
	}
	return projected
}

func (t *trial) interleave(ctx context.Context) error {
	first, second := t.open(ctx, method{}), t.open(ctx, method{})
	for !first.done() || !second.done() {
		first.step(ctx)
		second.step(ctx)
	}
	return cmp.Or(t.verify(first.finish(ctx)), t.verify(second.finish(ctx)))
}

func (t *trial) closeEarly(ctx context.Context) error {
	unread, begun := t.open(ctx, method{}), t.open(ctx, method{})
	begun.step(ctx)
	return cmp.Or(unread.close().fault, begun.close().fault)
}

// cancel lets a reader ignore its context, but not take it for the end of the data.
func (t *trial) cancel(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	r := t.open(ctx, method{})
	cancel()
	if r.finish(ctx); r.err != io.EOF {
		return r.fault
	}
	return t.verify(r)
}

// trickle gives the start of the input a byte at a time.
func trickle(input io.Reader) io.Reader {
	return io.MultiReader(iotest.OneByteReader(io.LimitReader(input, 512)), iotest.HalfReader(input))
}

func (t *trial) failInput(ctx context.Context) error {
	for _, size := range []int{0, len(t.Input) / 2, max(len(t.Input)-1, 0), len(t.Input)} {
		var end failure
		cut := func(input io.Reader) io.Reader { return io.MultiReader(io.LimitReader(input, int64(size)), &end) }
		r := t.open(ctx, method{wrap: cut}).finish(ctx)
		if r.fault != nil {
			return r.fault
		}
		if r.err == io.EOF && end.reached.Load() {
			return fmt.Errorf("an error after %d bytes of input was taken for its end", size)
		}
	}
	return nil
}

// readRanges also makes the last read fail, which is the one most easily taken for the end.
func (t *trial) readRanges(ctx context.Context) error {
	data, err := os.ReadFile(t.Source.Location)
	if err != nil {
		return nil // the case is about a file that cannot be opened
	}
	whole := &failingRanges{content: bytes.NewReader(data)}
	if err := t.expect(method{content: io.NewSectionReader(whole, 0, int64(len(data)))})(ctx); err != nil {
		return err
	}
	failing := &failingRanges{content: whole.content, failAt: whole.reads.Load()}
	r := t.open(ctx, method{content: io.NewSectionReader(failing, 0, int64(len(data)))}).finish(ctx)
	if r.err == io.EOF && failing.reached.Load() {
		return cmp.Or(r.fault, errors.New("a range that could not be read was taken for the end"))
	}
	return r.fault
}

func (t *trial) leaveFileAlone(ctx context.Context) error {
	before, missing := os.ReadFile(t.Source.Location)
	t.open(ctx, method{}).finish(ctx)
	if after, err := os.ReadFile(t.Source.Location); !bytes.Equal(before, after) || (err == nil) != (missing == nil) {
		return errors.New("the file was changed")
	}
	return nil
}
