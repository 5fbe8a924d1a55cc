package wire

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"testing"

	"google.golang.org/grpc/mem"
	"pgregory.net/rapid"

	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/internal/wire/pb"
)

func everyType() []sdk.VectorType {
	return []sdk.VectorType{{Kind: sdk.KindDecimal, Scale: 2}, {Kind: sdk.KindFloat64}, {Kind: sdk.KindDate}, {Kind: sdk.KindText}, {Kind: sdk.KindText}}
}

func drawVectors(t *rapid.T) *sdk.Batch {
	b, text := &sdk.Batch{}, rapid.SliceOfN(rapid.Byte(), 0, 5)
	v := b.StartVectors(everyType())
	v[4].Dictionary = &sdk.Strings{}
	for range 3 {
		v[4].Dictionary.Append(text.Draw(t, "entry"))
	}
	for row := range rapid.IntRange(1, 70).Draw(t, "rows") {
		v[0].Ints, v[1].Floats = append(v[0].Ints, rapid.Int64().Draw(t, "decimal")), append(v[1].Floats, rapid.Float64().Draw(t, "float"))
		v[2].Ints, v[4].Codes = append(v[2].Ints, int64(row)), append(v[4].Codes, uint32(row%3))
		v[3].Strings.Append(text.Draw(t, "text"))
		if column := rapid.IntRange(0, 20).Draw(t, "null"); column < len(v) {
			v[column].SetNull(row)
		}
	}
	return b
}

func encodeVectors(t *rapid.T, b *sdk.Batch) (dictionary, vectors []byte) {
	encoder := newVectorEncoder(everyType())
	err := encoder.encode(b, func(parts [][]byte) error {
		dictionary, vectors = vectors, bytes.Join(parts, nil)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return dictionary, vectors
}

func decodeVectors(dictionary, vectors []byte) (*sdk.Batch, error) {
	b := &sdk.Batch{}
	decoder, err := newVectorDecoder(everyType()).withDictionary(mem.BufferSlice{mem.SliceBuffer(dictionary)})
	if err != nil {
		return b, err
	}
	return b, decoder.unpack(b, mem.BufferSlice{mem.SliceBuffer(vectors)})
}

func asText(b *sdk.Batch) []string {
	b.FormatVectors(len(b.Vectors))
	return describe(b)
}

func TestVectorsSurviveTheWire(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sent := drawVectors(t)
		dictionary, vectors := encodeVectors(t, sent)
		got, err := decodeVectors(dictionary, vectors)
		// What a plugin writes to shared memory afterwards must not matter.
		clear(dictionary)
		clear(vectors)
		if got, want := asText(got), asText(sent); err != nil || !slices.Equal(got, want) {
			t.Fatalf("got %q, %v; want %q", got, err, want)
		}
	})
}

// Formatting touches every span and code, so it panics on any that is out of range.
func TestDamagedVectorsAreRefusedOrSound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		dictionary, vectors := encodeVectors(t, drawVectors(t))
		for _, payload := range [][]byte{dictionary, vectors} {
			for _, at := range rapid.SliceOfN(rapid.IntRange(0, len(payload)-1), 10, 10).Draw(t, "places") {
				flip := byte(1) << (at % 7)
				payload[at] ^= flip
				if got, err := decodeVectors(dictionary, vectors); (len(asText(got)) == 0) != (err != nil) {
					t.Fatalf("with byte %d changed, got %d rows and %v", at, got.Len(), err)
				}
				payload[at] ^= flip
			}
		}
		if _, err := decodeVectors(dictionary, vectors[:rapid.IntRange(0, len(vectors)-1).Draw(t, "cut")]); err == nil {
			t.Fatal("a short payload was accepted")
		}
	})
}

func TestASourceReachesOnlyItsOwnSlots(t *testing.T) {
	memory := newSharedMemory(make([]byte, 2*sourceSlots*slotBytes))
	own, other := memory.lend(nil), memory.lend(nil)
	for _, filled := range []*pb.Filled{{Slot: other.lent[0]}, {Slot: 1 << 20}, {Slot: own.lent[0], Lengths: []uint32{slotBytes, 1}}} {
		if _, err := own.receive(filled); err == nil {
			t.Errorf("%v was accepted", filled)
		}
	}
}

// largeRows yields rows of which the last is too large for a slot.
type largeRows struct{ next, count int }

func (*largeRows) Columns() []string { return nil }
func (*largeRows) Close() error      { return nil }

func (r *largeRows) Read(_ context.Context, b *sdk.Batch) error {
	if r.next++; r.next > r.count {
		return io.EOF
	}
	b.AppendString(strconv.Itoa(r.next))
	b.Append(make([]byte, r.next*slotBytes/r.count))
	b.EndRow(0)
	return nil
}

func TestPagesMayBeClaimedBeyondTheSlots(t *testing.T) {
	const rows = 5 * sourceSlots
	ext, stop, err := Loopback(t.Context(), sdk.Extension{Formats: []sdk.Format{{
		Name: "large", Access: sdk.Locator, Open: func(context.Context, *sdk.Source) (sdk.Reader, error) { return &largeRows{count: rows}, nil },
	}}})
	if err != nil {
		t.Fatal(err)
	}
	reader, err := ext.Formats[0].Open(t.Context(), &sdk.Source{})
	var fills []func(*sdk.Batch) error
	for err == nil {
		var fill func(*sdk.Batch) error
		if fill, err = reader.(sdk.Pager).NextPage(t.Context()); err == nil {
			fills = append(fills, fill)
		}
	}
	if err != io.EOF || len(fills) != rows {
		t.Fatalf("got %d pages and %v", len(fills), err)
	}
	for i, fill := range fills {
		var b sdk.Batch
		if err := fill(&b); err != nil || string(b.Record(0).Field(0)) != fmt.Sprint(i+1) {
			t.Errorf("page %d is not in its place: %v", i+1, err)
		}
	}
	if err := stop(); err != nil {
		t.Error(err)
	}
}
