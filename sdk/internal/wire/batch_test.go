package wire

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/proto"
	"pgregory.net/rapid"

	"github.com/tieout/tieout/sdk"
	"github.com/tieout/tieout/sdk/internal/wire/pb"
)

// describe prints everything that must survive the wire, a row at a time.
func describe(b *sdk.Batch) (rows []string) {
	for i, row := range b.Rows {
		text := fmt.Appendln(nil, b.Line+int64(row.Line), row.Width)
		for record, j := b.Record(i), 0; j < record.Len(); j++ {
			text = fmt.Appendf(text, "%t %d:%s", b.IsNull(int(firstCell(b, i))+j), len(record.Field(j)), record.Field(j))
		}
		rows = append(rows, string(text))
	}
	return rows
}

func roundTrip(b *sdk.Batch, columns projection) (rows []string, payloads int, err error) {
	packed, err := (&packer{markNulls: true}).pack(b)
	for _, payload := range packed {
		var received sdk.Batch
		err = errors.Join(err, unpack(&received, mem.BufferSlice{payload}, columns))
		rows = append(rows, describe(&received)...)
	}
	return rows, len(packed), err
}

func TestBatchesSurviveTheWire(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		data := rapid.SliceOfN(rapid.Byte(), 0, 40).Draw(t, "data")
		b := &sdk.Batch{Data: bytes.Repeat(data, 8)}
		var want sdk.Batch
		var columns projection
		if rapid.Bool().Draw(t, "projected") {
			columns = append(projection{}, rapid.SliceOfDistinct(rapid.IntRange(0, 5), rapid.ID).Draw(t, "columns")...)
			slices.Sort(columns)
		}
		line := int64(1)
		for i, width := range rapid.SliceOf(rapid.IntRange(0, 5)).Draw(t, "widths") {
			for column := range width {
				offset := rapid.IntRange(0, len(b.Data)).Draw(t, "offset")
				cell := b.Data[offset:][:rapid.IntRange(0, len(b.Data)-offset).Draw(t, "length")]
				wanted := columns == nil || slices.Contains(columns, column)
				if offset%4 == 0 {
					if b.AppendNull(); wanted {
						want.AppendNull()
					}
				} else if b.Cells = append(b.Cells, sdk.Span{Off: uint32(offset), Len: uint32(len(cell))}); wanted {
					want.Append(cell)
				}
			}
			line += rapid.Int64Range(0, 2).Draw(t, "lines")
			b.EndRow(line)
			want.EndRow(line)
			want.Rows[i].Width = uint32(width)
		}
		columns.apply(b)
		if got, _, err := roundTrip(b, columns); err != nil || !slices.Equal(got, describe(&want)) {
			t.Fatalf("got %q, %v; want %q", got, err, describe(&want))
		}
	})
}

func TestLargeBatchesAreCutBetweenRows(t *testing.T) {
	for _, shape := range []struct{ rows, size int }{{payloadRows + 1, 0}, {3, payloadBytes}, {5000, 200}} {
		var b sdk.Batch
		for row := range shape.rows {
			b.Append(bytes.Repeat([]byte{byte(row)}, shape.size))
			if row%7 == 0 {
				b.AppendNull()
			}
			b.EndRow(int64(row) + 5)
		}
		if got, payloads, err := roundTrip(&b, nil); err != nil || payloads < 2 || !slices.Equal(got, describe(&b)) {
			t.Errorf("%+v: %d rows in %d payloads: %v", shape, len(got), payloads, err)
		}
	}
}

func TestOnlyReferencedBytesAreSent(t *testing.T) {
	b := &sdk.Batch{Data: make([]byte, 10_000)}
	for row := range 100 {
		b.Cells = append(b.Cells, sdk.Span{Off: uint32(100 * row), Len: 3})
		b.EndRow(0)
	}
	if payloads, err := new(packer).pack(b); err != nil || payloads[0].Len() != headerBytes+runBytes+100*(1+3) {
		t.Errorf("got %v, %v", payloads, err)
	}
}

func TestAnOverlongRecordIsRefusedAfterThoseBeforeIt(t *testing.T) {
	const mebibyte = 1 << 20
	b := &sdk.Batch{Data: make([]byte, mebibyte)}
	b.EndRow(1)
	b.Cells = slices.Repeat([]sdk.Span{{Len: mebibyte}}, maxRecordBytes/mebibyte+1)
	b.EndRow(2)
	if rows, _, err := roundTrip(b, nil); len(rows) != 1 || !errors.Is(err, sdk.ErrRefused) || !strings.HasPrefix(err.Error(), "line 2: ") {
		t.Errorf("got %d rows and %v", len(rows), err)
	}
}

func TestAnUnsoundBatchIsNotSent(t *testing.T) {
	for _, b := range []*sdk.Batch{
		{Data: make([]byte, 100), Cells: []sdk.Span{{Off: 99, Len: 2}}, Rows: []sdk.Row{{End: 1, Width: 1}}},
		{Cells: []sdk.Span{{}}, Rows: []sdk.Row{{End: 2, Width: 2}}},
		{Cells: []sdk.Span{{}}, Rows: []sdk.Row{{End: 1, Width: 1}, {}}},
	} {
		if payloads, err := new(packer).pack(b); payloads != nil || !errors.Is(err, errMalformed) {
			t.Errorf("%+v gave %v", b, err)
		}
	}
}

func TestABatchMustHaveTheColumnsAskedFor(t *testing.T) {
	b := &sdk.Batch{Cells: make([]sdk.Span, 2), Rows: []sdk.Row{{End: 2, Width: 2}}}
	if _, _, err := roundTrip(b, projection{1, 2}); !errors.Is(err, errMalformed) {
		t.Errorf("got %v", err)
	}
}

// FuzzFrame holds the codec to protobuf's own reading of a frame, wherever the transport cuts it,
// and any batch that is accepted to being sound.
func FuzzFrame(f *testing.F) {
	var b sdk.Batch
	for row := range 4 {
		for range row {
			b.Append(bytes.Repeat([]byte("x"), 50*row))
		}
		b.EndRow(int64(row) + 1)
		payloads, _ := new(packer).pack(&b)
		seed, _ := newCodec().Marshal(payloads[0])
		f.Add(seed.Materialize(), uint8(row))
		f.Add(seed.Materialize()[:seed.Len()-1], uint8(9))
	}
	end, _ := proto.Marshal(endFrame(&pb.End{Rows: 1, Error: encodeError(&sdk.InputError{Line: 1, Err: sdk.ErrRefused})}))
	f.Add(end, uint8(0))
	f.Fuzz(func(t *testing.T, message []byte, cut uint8) {
		var got frame
		var want pb.Frame
		at := min(int(cut), len(message))
		err := newCodec().Unmarshal(mem.BufferSlice{mem.SliceBuffer(message[:at]), mem.SliceBuffer(message[at:])}, &got)
		if wantErr := proto.Unmarshal(message, &want); err != nil || wantErr != nil {
			if err == nil || wantErr == nil {
				t.Fatalf("got %v, want %v", err, wantErr)
			}
			return
		}
		if !bytes.Equal(got.payload.Materialize(), want.GetPayload()) || !proto.Equal(got.GetEnd(), want.GetEnd()) {
			t.Fatalf("got %v, want %v", &got, &want)
		}
		var b sdk.Batch
		claimed := rowsIn(got.payload)
		if err := unpack(&b, got.payload, nil); err != nil {
			claimed = 0
		}
		if again, _, err := roundTrip(&b, nil); err != nil || int64(len(again)) != claimed || !slices.Equal(again, describe(&b)) {
			t.Fatalf("%d rows of %d came back: %v", len(again), claimed, err)
		}
	})
}
