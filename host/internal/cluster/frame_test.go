package cluster

import (
	"bytes"
	"slices"
	"testing"

	"github.com/tieout/tieout/host/internal/spill"
)

func framed(t testing.TB, data ...[]byte) []byte {
	var stream bytes.Buffer
	w := NewFrameWriter(&stream, 7, 1)
	for i, d := range data {
		if err := w.Add(i, spill.Record{Hi: 1, Lo: 2, Data: d}); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return stream.Bytes()
}

func unframed(stream []byte) (data [][]byte, err error) {
	_, err = ReadFrames(bytes.NewReader(stream), func(_ int, r spill.Record) error {
		data = append(data, bytes.Clone(r.Data))
		return nil
	})
	return data, err
}

func TestAStreamCutAnywhereIsAnError(t *testing.T) {
	stream := framed(t, []byte("one"), nil, []byte("three"))
	for length := range len(stream) {
		if _, err := unframed(stream[:length]); err == nil {
			t.Errorf("the first %d of %d bytes were taken for a whole stream", length, len(stream))
		}
	}
}

func FuzzFrames(f *testing.F) {
	f.Add([]byte("cells"), uint(30), byte(1))
	f.Add([]byte{}, uint(FrameHeaderBytes), byte(0x80))
	f.Fuzz(func(t *testing.T, data []byte, at uint, flip byte) {
		_, _ = unframed(data) // must not panic
		want := [][]byte{data, data}
		stream := framed(t, want...)
		if got, err := unframed(stream); err != nil || !slices.EqualFunc(got, want, bytes.Equal) {
			t.Fatalf("got %q, %v", got, err)
		}
		stream[FrameHeaderBytes+int(at%uint(len(stream)-2*FrameHeaderBytes))] ^= flip
		if got, err := unframed(stream); err == nil && len(got) > 0 && !slices.EqualFunc(got, want, bytes.Equal) {
			t.Fatalf("damage went unnoticed: %q", got)
		}
	})
}
