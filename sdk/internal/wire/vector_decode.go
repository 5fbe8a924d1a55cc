package wire

import (
	"encoding/binary"
	"io"
	"slices"
	"unsafe"

	"google.golang.org/grpc/mem"

	"github.com/tieout/tieout/sdk"
)

// textPadding is the spare capacity after text, so that the host can load it a word at a time.
const textPadding = 64

// A vectorDecoder unpacks vectors, given their columns' dictionaries. It never changes, so pages
// can be filled in any order. It checks only what it has copied, as the plugin can still write to
// a payload in shared memory.
type vectorDecoder struct {
	types        []sdk.VectorType
	dictionaries []*sdk.Strings
}

func newVectorDecoder(types []sdk.VectorType) *vectorDecoder {
	return &vectorDecoder{types, make([]*sdk.Strings, len(types))}
}

// withDictionary frees a payload into a decoder for the batches that follow it.
func (d *vectorDecoder) withDictionary(payload mem.BufferSlice) (*vectorDecoder, error) {
	in := newPayloadReader(payload)
	defer in.close()
	_, column, entries := in.header()
	dictionary := &sdk.Strings{Spans: readArray[sdk.Span](in, nil, entries)}
	dictionary.Data = in.text(nil, in.Remaining())
	if in.short || column >= len(d.types) || !withinData(dictionary) {
		return nil, malformed("a dictionary is out of range")
	}
	next := &vectorDecoder{d.types, slices.Clone(d.dictionaries)}
	next.dictionaries[column] = dictionary
	return next, nil
}

// unpack frees a payload into an empty batch, which stays empty if the payload is malformed.
func (d *vectorDecoder) unpack(b *sdk.Batch, payload mem.BufferSlice) (err error) {
	in := newPayloadReader(payload)
	defer in.close()
	rows, columns, _ := in.header()
	if rows&^rowsMask != vectorsFlag || columns != len(d.types) {
		return malformed("it does not hold the vectors that were asked for")
	}
	vectors := b.StartVectors(d.types)
	for i := 0; i < len(vectors) && err == nil; i++ {
		err = readVector(in, &vectors[i], rows&rowsMask, d.dictionaries[i])
	}
	if err == nil && in.Remaining() > 0 {
		err = malformed("it is longer than its vectors")
	}
	if err != nil {
		b.Reset()
	}
	return err
}

func readVector(in *payloadReader, v *sdk.Vector, rows int, dictionary *sdk.Strings) error {
	nullWords, coded, textBytes := in.words()
	v.Nulls = trimBitmap(readArray(in, v.Nulls, nullWords), rows)
	sound := true
	switch {
	case v.Type.Kind == sdk.KindFloat64:
		v.Floats = readValues(in, v.Floats, rows, v.Nulls)
	case v.Type.Kind != sdk.KindText:
		v.Ints = readValues(in, v.Ints, rows, v.Nulls)
	case coded == 0:
		v.Strings.Spans = readValues(in, v.Strings.Spans, rows, v.Nulls)
		v.Strings.Data = in.text(v.Strings.Data, textBytes)
		sound = withinData(&v.Strings)
	default:
		v.Codes, v.Dictionary = readArray(in, v.Codes, rows), dictionary
		sound = dictionary != nil && allBelow(v.Codes, uint32(len(dictionary.Spans)))
	}
	if in.short || !sound {
		return malformed("a vector lies outside its data or its dictionary")
	}
	return nil
}

func withinData(s *sdk.Strings) bool {
	size := uint64(len(s.Data))
	for _, span := range s.Spans {
		if uint64(span.Off)+uint64(span.Len) > size {
			return false
		}
	}
	return true
}

func allBelow(codes []uint32, limit uint32) bool {
	for _, code := range codes {
		if code >= limit {
			return false
		}
	}
	return true
}

// A payloadReader copies arrays out of a payload. It allocates only what the payload holds.
type payloadReader struct {
	mem.Reader
	short bool // an array did not fit
}

func newPayloadReader(payload mem.BufferSlice) *payloadReader {
	in := &payloadReader{}
	in.Reset(payload)
	payload.Free()
	return in
}

func (in *payloadReader) close() { _ = in.Close() } // it cannot fail

func (in *payloadReader) fill(dst []byte) {
	if _, err := io.ReadFull(in, dst); err != nil {
		in.short = true
	}
}

// header returns the three words that follow a payload's line.
func (in *payloadReader) header() (int, int, int) {
	var line [8]byte
	in.fill(line[:])
	return in.words()
}

func (in *payloadReader) words() (int, int, int) {
	var words [12]byte
	in.fill(words[:])
	word := func(i int) int { return int(binary.LittleEndian.Uint32(words[4*i:])) }
	return word(0), word(1), word(2)
}

func (in *payloadReader) text(dst []byte, size int) []byte {
	if size > in.Remaining() {
		in.short = true
		return dst[:0]
	}
	dst = resize(dst, size+textPadding)[:size]
	in.fill(dst)
	return dst
}

func readArray[T fixedSize](in *payloadReader, dst []T, count int) []T {
	if count*int(unsafe.Sizeof(dst[0])) > in.Remaining() {
		in.short = true
		return dst[:0]
	}
	dst = resize(dst, count)
	in.fill(bytesOf(dst))
	return dst
}

// readValues is readArray, with zero for each null.
func readValues[T fixedSize](in *payloadReader, dst []T, rows int, nulls []uint64) []T {
	if dst = readArray(in, dst, rows); len(dst) == rows {
		var zero T
		for row := range setBits(nulls) {
			dst[row] = zero
		}
	}
	return dst
}
