package wire

import (
	"fmt"
	"slices"

	"github.com/tieout/tieout/sdk"
)

// A vectorEncoder turns one source's batches into payloads, each as parts to be joined. The parts
// are the batch's own memory.
type vectorEncoder struct {
	types []sdk.VectorType
	sent  []*sdk.Strings // each column's last dictionary
	parts [][]byte
	words []byte
}

func newVectorEncoder(types []sdk.VectorType) vectorEncoder {
	return vectorEncoder{types: types, sent: make([]*sdk.Strings, len(types))}
}

// encode sends any new dictionaries, and then the vectors. The host checks the values.
func (e *vectorEncoder) encode(b *sdk.Batch, send func(parts [][]byte) error) error {
	rows := b.Len()
	if !slices.EqualFunc(b.Vectors, e.types, func(v sdk.Vector, t sdk.VectorType) bool { return v.Type == t && v.Len() == rows }) {
		return malformed("its vectors differ in length, or are not of the declared types")
	}
	e.words, e.parts = e.words[:0], e.parts[:0]
	e.parts = append(e.parts, e.appendWords(0, 0, uint32(rows)|vectorsFlag, uint32(len(b.Vectors)), 0))
	for i := range b.Vectors {
		v := &b.Vectors[i]
		var coded uint32
		var values, text []byte
		switch d := v.Dictionary; {
		case v.Type.Kind == sdk.KindFloat64:
			values = bytesOf(v.Floats)
		case v.Type.Kind != sdk.KindText:
			values = bytesOf(v.Ints)
		case d == nil:
			values, text = bytesOf(v.Strings.Spans), v.Strings.Data
		case d != e.sent[i]:
			header := e.appendWords(0, 0, dictionaryFlag, uint32(i), uint32(len(d.Spans)))
			if err := sendWithinLimit(send, [][]byte{header, bytesOf(d.Spans), d.Data}); err != nil {
				return err
			}
			e.sent[i] = d
			fallthrough
		default:
			values, coded = bytesOf(v.Codes), 1
		}
		e.parts = append(e.parts, e.appendWords(uint32(len(v.Nulls)), coded, uint32(len(text))), bytesOf(v.Nulls), values, text)
	}
	return sendWithinLimit(send, e.parts)
}

func (e *vectorEncoder) appendWords(words ...uint32) []byte {
	start := len(e.words)
	e.words = appendWords(e.words, words...)
	return e.words[start:]
}

func sendWithinLimit(send func(parts [][]byte) error, parts [][]byte) error {
	if sizeOf(parts) > maxRecordBytes {
		return fmt.Errorf("%w: a record or dictionary is longer than the limit of %d MiB for plugins", sdk.ErrRefused, maxRecordBytes>>20)
	}
	return send(parts)
}

func sizeOf(parts [][]byte) (size int) {
	for _, part := range parts {
		size += len(part)
	}
	return size
}
