package sdktest_test

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/sdktest"
)

// words reads a line of words into each batch, correctly unless it is given a flaw.
type words struct {
	flaw   string
	in     *bufio.Reader
	line   int64
	kept   []byte
	shared *int
}

func (w *words) Columns() []string {
	switch w.flaw {
	case "invents columns":
		return []string{"a", "b", "c"}
	case "outgrows its header":
		return []string{"a", "b"}
	}
	return nil
}

func (w *words) Close() error {
	if w.flaw == "cannot close" {
		return errors.New("stuck")
	}
	return nil
}

func (w *words) Read(ctx context.Context, b *sdk.Batch) error {
	text, err := w.in.ReadBytes('\n')
	switch {
	case w.flaw == "never ends" && err != nil:
		return nil
	case w.flaw == "swallows errors" && err != nil, w.flaw == "ends when cancelled" && ctx.Err() != nil:
		return io.EOF
	case w.flaw == "wraps the end" && err != nil:
		return fmt.Errorf("reading: %w", err)
	case err != nil:
		return err
	case bytes.HasPrefix(text, []byte("!")):
		return &sdk.InputError{Line: w.line + 1, Err: errors.New("shouting")}
	}
	w.line++
	w.fill(b, text, w.line)
	w.spoil(b)
	return nil
}

func (w *words) fill(b *sdk.Batch, text []byte, line int64) {
	for word := range bytes.FieldsSeq(text) {
		b.Append(word)
	}
	b.EndRow(line)
}

func (w *words) spoil(b *sdk.Batch) {
	switch w.flaw {
	case "panics":
		panic("oops")
	case "leaves a cell over":
		b.AppendString("stray")
	case "overruns":
		b.Cells[0].Len += 100
	case "counts lines down":
		b.Line = 100 - w.line
	case "lends its buffer":
		if w.line == 1 {
			w.kept = []byte("ab\xff\x00")
		} else {
			b.Cells[0].Off = 2
		}
		b.Data = w.kept
	case "shares state":
		if *w.shared++; *w.shared != int(w.line) {
			b.Reset()
		}
	}
}

type pagedWords struct {
	*words
	text []byte
}

func (p *pagedWords) NextPage(context.Context) (func(*sdk.Batch) error, error) {
	text, err := p.in.ReadBytes('\n')
	if err != nil {
		return nil, err
	}
	p.line++
	p.text = text
	line := p.line
	return func(b *sdk.Batch) error {
		if p.flaw == "pages share a buffer" {
			text = p.text
		}
		p.fill(b, text, line)
		return nil
	}, nil
}

// narrowWords claims to project, but keeps every column.
type narrowWords struct{ *words }

func (narrowWords) Project([]int) error { return nil }

func wordsFormat(flaw string) sdk.Format {
	shared := new(int)
	format := sdk.Format{Name: "words", Extensions: []string{".words"}}
	format.Open = func(_ context.Context, src *sdk.Source) (sdk.Reader, error) {
		*shared = 0
		w := &words{flaw: flaw, in: bufio.NewReader(src.Input), shared: shared}
		switch flaw {
		case "pages", "pages share a buffer":
			return &pagedWords{words: w}, nil
		case "does not project":
			return narrowWords{w}, nil
		case "trusts one read":
			all := make([]byte, 100)
			n, err := src.Input.Read(all)
			w.in.Reset(bytes.NewReader(all[:n]))
			return w, err
		case "file", "changes the file":
			all, err := os.ReadFile(src.Location)
			if w.in.Reset(bytes.NewReader(all)); err == nil && flaw != "file" {
				err = os.WriteFile(src.Location, append(all, ' '), 0o600)
			}
			return w, err
		}
		return w, nil
	}
	switch flaw {
	case "file", "changes the file":
		format.Access = sdk.File
	case "shouts its extension":
		format.Extensions = []string{".WORDS"}
	case "repeats an option":
		format.Options = []sdk.Option{{Name: "a"}, {Name: "a"}}
	}
	return format
}

func wordsCase() sdktest.FormatCase {
	return sdktest.FormatCase{Input: []byte("a b\n\xff\x00\nc d e\n"), Want: [][]string{{"a", "b"}, {"\xff\x00"}, {"c", "d", "e"}}}
}

func wantFlaw(t *testing.T, flaw string, err error, want string) {
	t.Helper()
	if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
		t.Errorf("one that %s: got %v, want %q", flaw, err, want)
	}
}

func TestSoundFormatsPass(t *testing.T) {
	for _, kind := range []string{"stream", "pages", "file"} {
		if err := sdktest.TestFormat(t.Context(), wordsFormat(kind), wordsCase(), sdktest.FormatCase{}); err != nil {
			t.Errorf("%s: %v", kind, err)
		}
	}
}

func TestFlawedFormatsFail(t *testing.T) {
	for flaw, want := range map[string]string{
		"shouts its extension": "lower case",
		"repeats an option":    "declared twice",
		"invents columns":      "columns are",
		"outgrows its header":  "row 3 has 3 fields but the header has 2",
		"leaves a cell over":   "cells were left outside any row",
		"cannot close":         "closing: stuck",
		"never ends":           "does not end",
		"swallows errors":      "was taken for its end",
		"ends when cancelled":  "cancelling: got 0 rows",
		"wraps the end":        "wraps io.EOF",
		"panics":               "panic: oops",
		"overruns":             "outside the batch's data",
		"counts lines down":    "before the row above",
		"lends its buffer":     `reading: row 2 is ["##"]`,
		"shares state":         "twice at once",
		"pages share a buffer": "in pages: row 1",
		"does not project":     "projecting columns []: row 1",
		"trusts one read":      "trickles",
		"changes the file":     "the file was changed",
	} {
		wantFlaw(t, flaw, sdktest.TestFormat(t.Context(), wordsFormat(flaw), wordsCase()), want)
	}
}

func TestAnExpectedErrorMustCome(t *testing.T) {
	c := sdktest.FormatCase{Input: []byte("a\n!\n"), Want: [][]string{{"a"}}, WantErr: "line 2: shouting"}
	if err := sdktest.TestFormat(t.Context(), wordsFormat(""), c); err != nil {
		t.Error(err)
	}
	c.Input = []byte("a\n")
	if err := sdktest.TestFormat(t.Context(), wordsFormat(""), c); err == nil || !strings.Contains(err.Error(), "want an error") {
		t.Errorf("got %v", err)
	}
}
