package main

import (
	"bufio"
	"context"
	"errors"
	"io"
	"iter"
	"regexp"

	"github.com/tieout/tieout/sdk"
)

// headBytes is how far into a file its format and its encoding must show.
const headBytes = 64 << 10

func inputFormat() sdk.Format {
	return sdk.Format{
		Name: "bank", Help: "Bank statements in OFX, MT940 or CAMT.053, a row for each booked entry",
		Extensions: []string{".ofx", ".qfx", ".sta", ".mt940", ".camt"},
		Options:    []sdk.Option{{Name: "encoding", Help: "The text's encoding, in place of what the file declares or UTF-8"}},
		Open:       open,
	}
}

// A parser passes a file's booked entries to its output, in order.
type parser func(in *bufio.Reader, out *output) error

// parserFor goes by content, since banks name their files freely. The earliest mark decides, as an
// entry's text may hold anything.
func parserFor(head []byte) (parser, error) {
	marks := regexp.MustCompile(`(?i)(<OFX[\s>]|OFXHEADER)|(<(?:\w+:)?BkToCstmrStmt[\s>])|((?:^|[\r\n\x01]|\{4:):20:)`).FindSubmatchIndex(head)
	for i, parse := range []parser{parseOFX, parseCAMT, parseMT940} {
		if marks != nil && marks[2*i+2] >= 0 {
			return parse, nil
		}
	}
	return nil, errors.New("this is no bank statement in OFX, MT940 or CAMT.053")
}

// output is where a parser's findings go.
type output struct {
	yield      func(*entry, error) bool
	decoded    bool // the text was converted from another encoding
	suspicions []sdk.Suspicion
}

var errStopped = errors.New("the reader was closed")

func (o *output) add(e *entry) error {
	if err := e.checkText(o.decoded); err != nil {
		return err
	}
	if !o.yield(e, nil) {
		return errStopped
	}
	return nil
}

type reader struct {
	output
	next func() (*entry, error, bool)
	stop func()
}

func open(_ context.Context, src *sdk.Source) (sdk.Reader, error) {
	in, decoded, err := asUTF8(src.Input, src.Options["encoding"])
	if err != nil {
		return nil, err
	}
	head, err := peek(in)
	if err != nil {
		return nil, err
	}
	parse, err := parserFor(head)
	if err != nil {
		return nil, err
	}
	r := &reader{output: output{decoded: decoded}}
	r.next, r.stop = iter.Pull2(func(yield func(*entry, error) bool) {
		r.yield = yield
		if err := parse(in, &r.output); err != nil && !errors.Is(err, errStopped) {
			yield(nil, err)
		}
	})
	return r, nil
}

func peek(in *bufio.Reader) ([]byte, error) {
	head, err := in.Peek(headBytes)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return head, err
}

func (*reader) Columns() []string { return columns() }

func (*reader) Schema() *sdk.Schema {
	fields := make([]sdk.Field, len(columns()))
	for i, name := range columns() {
		fields[i].Kind = sdk.KindText
		switch name {
		case "date", "value_date":
			fields[i].Kind = sdk.KindDate
		case "amount":
			fields[i].Kind = sdk.KindDecimal
		}
	}
	return &sdk.Schema{Fields: fields}
}

func (r *reader) Read(ctx context.Context, b *sdk.Batch) error {
	for !b.Full() {
		e, err, more := r.next()
		if !more {
			return io.EOF
		} else if err != nil {
			return err
		}
		for _, cell := range e.cells() {
			b.AppendString(cell)
		}
		b.EndRow(e.line)
	}
	return ctx.Err()
}

func (r *reader) Suspicions() []sdk.Suspicion { return r.suspicions }

func (r *reader) Close() error {
	r.stop()
	return nil
}
