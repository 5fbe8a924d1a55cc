package sdktest

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing/iotest"

	"github.com/tieout/tieout/sdk"
)

// A FormatCase is one source and what a format must make of it.
type FormatCase struct {
	Name string
	// Source is what to open. The kit sets its Input and adds the options' defaults.
	Source sdk.Source
	// Input is the content of a Stream, or of a File if Source has no Location.
	Input   []byte
	Columns []string
	// Want has the records; a null is "". With WantErr, it has those that precede the error.
	Want [][]string
	// WantErr, if set, is part of the error that Open or Read must return.
	WantErr string
	_       struct{}
}

// TestFormat returns the first way in which a format fails its cases or its contract. It reads
// each case whole, projected, in pages, twice at once, cancelled, and from input that trickles or
// fails.
func TestFormat(ctx context.Context, format sdk.Format, cases ...FormatCase) (err error) {
	if err := checkFormat(format, cases); err != nil {
		return fmt.Errorf("format %q: %w", format.Name, err)
	}
	dir, err := os.MkdirTemp("", "sdktest")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	for i, c := range cases {
		if err := testCase(ctx, format, c, dir); err != nil {
			return fmt.Errorf("format %q, case %s: %w", format.Name, cmp.Or(c.Name, strconv.Itoa(i+1)), err)
		}
	}
	return nil
}

func checkFormat(format sdk.Format, cases []FormatCase) error {
	for _, extension := range format.Extensions {
		if extension != strings.ToLower(filepath.Ext(extension)) {
			return fmt.Errorf("extension %q is not one dot and a suffix in lower case", extension)
		}
	}
	for _, scheme := range format.Schemes {
		if scheme != strings.ToLower(scheme) || strings.ContainsAny(scheme, ":/") {
			return fmt.Errorf("scheme %q is not a bare word in lower case", scheme)
		}
	}
	if len(cases) == 0 {
		return errors.New("there are no cases")
	}
	return checkDeclaration(format.Name, format.Options)
}

func testCase(ctx context.Context, format sdk.Format, c FormatCase, dir string) (err error) {
	if c.Source.Options, err = withDefaults(format.Options, c.Source.Options); err != nil {
		return err
	}
	if format.Access == sdk.File && c.Source.Location == "" {
		c.Source.Location = filepath.Join(dir, "input"+cmp.Or(format.Extensions...))
		if err := os.WriteFile(c.Source.Location, c.Input, 0o600); err != nil {
			return err
		}
	}
	direct := &trial{format, c}
	if err := runChecks(ctx, direct.checks()); err != nil {
		return err
	}
	return overWire(ctx, sdk.Extension{Formats: []sdk.Format{format}}, func(remote sdk.Extension) error {
		checks := (&trial{remote.Formats[0], c}).checks()
		return runChecks(ctx, []check{{"over the wire", func(ctx context.Context) error { return runChecks(ctx, checks) }}})
	})
}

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

func (t *trial) expect(how method) func(context.Context) error {
	return func(ctx context.Context) error { return t.judge(t.open(ctx, how).finish(ctx)) }
}

// judge compares a finished reading with the case.
func (t *trial) judge(r *reading) error {
	switch {
	case r.fault != nil:
		return r.fault
	case t.WantErr == "" && r.err != io.EOF:
		return fmt.Errorf("unexpected error: %w", r.err)
	case t.WantErr != "" && (r.err == io.EOF || !strings.Contains(r.err.Error(), t.WantErr)):
		return fmt.Errorf("ended with %q, want an error containing %q", r.err, t.WantErr)
	case r.reader != nil && (t.WantErr == "" || t.Columns != nil) && !slices.Equal(r.names, t.Columns):
		return fmt.Errorf("columns are %q, want %q", r.names, t.Columns)
	}
	want := t.Want
	if r.projected {
		want = project(want, r.columns)
	}
	if err := compareRows(r.rows, want, func(_ int, got, want string) bool { return got == want }); err != nil {
		return err
	}
	for i, row := range t.Want {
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
	return cmp.Or(t.judge(first.finish(ctx)), t.judge(second.finish(ctx)))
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
	return t.judge(r)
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

func (t *trial) leaveFileAlone(ctx context.Context) error {
	before, missing := os.ReadFile(t.Source.Location)
	t.open(ctx, method{}).finish(ctx)
	if after, err := os.ReadFile(t.Source.Location); !bytes.Equal(before, after) || (err == nil) != (missing == nil) {
		return errors.New("the file was changed")
	}
	return nil
}
