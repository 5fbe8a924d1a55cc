package spark

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/tieout/tieout/host/internal/storage/spill"
)

func framed(t testing.TB, records ...spill.Record) []byte {
	var stream bytes.Buffer
	w := NewFrameWriter(&stream, 7, 1)
	for channel, r := range records {
		if err := w.Add(channel, r); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return stream.Bytes()
}

func unframed(stream []byte) (records []spill.Record, err error) {
	_, err = ReadFrames(bytes.NewReader(stream), func(_ int, r spill.Record) error {
		r.Data = bytes.Clone(r.Data)
		records = append(records, r)
		return nil
	})
	return records, err
}

func sameRecord(a, b spill.Record) bool {
	return a.Hi == b.Hi && a.Lo == b.Lo && bytes.Equal(a.Data, b.Data)
}

func TestAStreamCutAnywhereIsAnError(t *testing.T) {
	stream := framed(t, spill.Record{Data: []byte("one")}, spill.Record{}, spill.Record{Data: []byte("three")})
	for length := range len(stream) {
		if _, err := unframed(stream[:length]); err == nil {
			t.Errorf("the first %d of %d bytes were taken for a whole stream", length, len(stream))
		}
	}
}

func TestRecordsSurviveAcrossFrames(t *testing.T) {
	var want []spill.Record
	for i := range uint64(9) {
		want = append(want, spill.Record{Hi: -i << 60, Lo: i, Data: bytes.Repeat([]byte{byte(i)}, int(i)*mostFrameBytes/3)})
	}
	if got, err := unframed(framed(t, want...)); err != nil || !slices.EqualFunc(got, want, sameRecord) {
		t.Errorf("got %d records, %v", len(got), err)
	}
}

func FuzzDamagedFrames(f *testing.F) {
	f.Add([]byte("cells"), uint64(1), uint64(1<<63), uint(12), byte(1))
	f.Add([]byte{}, uint64(0), uint64(0), uint(0), byte(0x80))
	f.Fuzz(func(t *testing.T, data []byte, hi, lo uint64, at uint, flip byte) {
		want := []spill.Record{{Hi: hi, Lo: lo, Data: data}, {Hi: lo, Lo: hi, Data: data}}
		stream := framed(t, want...)
		stream[headerBytes+int(at%uint(len(stream)-2*headerBytes))] ^= flip
		if got, err := unframed(stream); (err == nil) != (flip == 0) || err == nil && !slices.EqualFunc(got, want, sameRecord) {
			t.Fatalf("got %v, %v", got, err)
		}
	})
}

// FuzzFrameContent reads any bytes as a stream, and as a frame's records behind a true checksum.
func FuzzFrameContent(f *testing.F) {
	f.Add([]byte("\x01\x02\x03\x02ab"))
	f.Add([]byte("\x00\x00\x00\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01"))
	f.Add(bytes.Repeat([]byte{0xff}, 20))
	f.Fuzz(func(t *testing.T, content []byte) {
		header := binary.BigEndian.AppendUint32(make([]byte, headerBytes-4), uint32(checksumBytes+len(content)))
		sealed := slices.Concat(binary.BigEndian.AppendUint64(header, xxh3.Hash(content)), content, make([]byte, headerBytes))
		for _, stream := range [][]byte{content, sealed} {
			if read, err := unframed(stream); err == nil {
				if again, err := unframed(framed(t, read...)); err != nil || !slices.EqualFunc(again, read, sameRecord) {
					t.Fatalf("%v came back as %v, %v", read, again, err)
				}
			}
		}
	})
}
