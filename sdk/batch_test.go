package sdk_test

import (
	"bytes"
	"testing"

	"pgregory.net/rapid"

	"github.com/tieout/tieout/sdk"
)

func TestABatchReturnsWhatWasAppended(t *testing.T) {
	var b sdk.Batch // reused, as hosts do
	rapid.Check(t, func(t *rapid.T) {
		b.Reset()
		rows := rapid.SliceOf(rapid.SliceOf(rapid.SliceOf(rapid.Byte()))).Draw(t, "rows")
		const firstLine = 1 << 40
		for i, row := range rows {
			for j, cell := range row {
				if j%2 == 0 {
					b.Append(cell)
				} else {
					b.AppendString(string(cell))
				}
			}
			b.EndRow(firstLine + 2*int64(i))
		}
		if len(b.Rows) != len(rows) {
			t.Fatalf("%d rows, want %d", len(b.Rows), len(rows))
		}
		for i, row := range rows {
			record := b.Record(i)
			if record.Len() != len(row) || int(b.Rows[i].Width) != len(row) || b.Line+int64(b.Rows[i].Line) != firstLine+2*int64(i) {
				t.Fatalf("row %d is %+v with %d cells", i, b.Rows[i], record.Len())
			}
			for j, cell := range row {
				if !bytes.Equal(record.Field(j), cell) {
					t.Fatalf("row %d, cell %d is %q, want %q", i, j, record.Field(j), cell)
				}
				_ = append(record.Field(j), '!') // must not reach the next cell
			}
		}
	})
}

func TestEvenRowsOfNothingFillABatch(t *testing.T) {
	var b sdk.Batch
	for !b.Full() {
		if b.EndRow(0); len(b.Rows) > 1e6 {
			t.Fatal("never full")
		}
	}
	if b.Reset(); b.Full() {
		t.Error("full after Reset")
	}
}
