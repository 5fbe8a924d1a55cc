package jsonl

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/tieout/tieout/formats/internal/scan"
	"github.com/tieout/tieout/sdk"
)

// isDocument reports JSON that is not written an object to a line: an array, or indented objects.
func isDocument(start []byte) bool {
	first, _, _ := bytes.Cut(bytes.TrimSpace(start), []byte("\n"))
	return bytes.HasPrefix(first, []byte("[")) || string(bytes.TrimSpace(first)) == "{"
}

// documentLines rewrites a document's objects as compact lines.
type documentLines struct {
	input   io.Reader
	decoder *json.Decoder
	// room is what the current object may still take of the limit on a record.
	limit, room int64
	array       bool
	objects     int64
	pending     bytes.Buffer
	err         error
}

func newDocumentLines(head *scan.Head) *documentLines {
	d := &documentLines{
		input: io.MultiReader(bytes.NewReader(head.Data), head.Input), limit: int64(head.Limit()),
		array: bytes.HasPrefix(bytes.TrimSpace(head.Data), []byte("[")),
	}
	d.room, d.decoder = d.limit, json.NewDecoder(boundedInput{d})
	if d.array {
		_, d.err = d.decoder.Token()
	}
	return d
}

type boundedInput struct{ *documentLines }

func (b boundedInput) Read(p []byte) (int, error) {
	if b.room < 0 {
		return 0, fmt.Errorf("%w: the record is longer than the limit of %d MiB", sdk.ErrRefused, (b.limit+1)>>20)
	}
	n, err := b.input.Read(p)
	b.room -= int64(n)
	return n, err
}

// MaxRecord passes the host's limit on.
func (d *documentLines) MaxRecord() int64 { return d.limit }

func (d *documentLines) Read(p []byte) (int, error) {
	for d.pending.Len() < len(p) && d.err == nil {
		d.err = d.next()
	}
	if d.pending.Len() > 0 {
		return d.pending.Read(p)
	}
	return 0, d.err
}

func (d *documentLines) next() (err error) {
	var object json.RawMessage
	if d.room = d.limit; d.array && !d.decoder.More() {
		err = d.endArray()
	} else if err = d.decoder.Decode(&object); err == nil {
		d.objects++
		return errors.Join(json.Compact(&d.pending, object), d.pending.WriteByte('\n'))
	}
	switch {
	case err == nil || errors.Is(err, io.EOF) && !d.array:
		return io.EOF
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		err = errors.New("the JSON is cut off")
	}
	return fmt.Errorf("after %d objects: %w", d.objects, err)
}

func (d *documentLines) endArray() error {
	if _, err := d.decoder.Token(); err != nil {
		return err
	}
	if _, err := d.decoder.Token(); !errors.Is(err, io.EOF) {
		return errors.New("text follows the end of the array")
	}
	return nil
}

// A documentReader reads in order, and has no lines, since its text is not the source's.
type documentReader struct{ lines *scan.Reader }

func (r documentReader) Columns() []string           { return r.lines.Columns() }
func (r documentReader) Project(columns []int) error { return r.lines.Project(columns) }
func (r documentReader) Close() error                { return nil }

func (r documentReader) Read(ctx context.Context, b *sdk.Batch) error {
	err := r.lines.Read(ctx, b)
	b.Line = 0
	return withoutLines(err)
}

func withoutLines(err error) error {
	if located, ok := errors.AsType[*sdk.InputError](err); ok {
		located.RecordLine, located.Line, located.Byte = 0, 0, 0
	}
	return err
}
