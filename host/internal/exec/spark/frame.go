package spark

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"

	"github.com/zeebo/xxh3"

	"github.com/tieout/tieout/host/internal/exec/plan"
	"github.com/tieout/tieout/host/internal/storage/spill"
)

// A frame is four big-endian 32-bit numbers (bucket, task, sequence and length) and that many
// bytes, which are all that the driver knows of it: a checksum, and then records. A record is four
// varints (its channel, the steps from the Hi and Lo before it, and its length) and its data.
// A frame of no length ends a stream, so that a stream cut short is an error.
const (
	// headerBytes is the length of those four numbers. Sorting frames by the first three
	// restores input order within a bucket.
	headerBytes   = 16
	checksumBytes = 8

	bufferedBytes   = 64 << 20
	leastFrameBytes = 16 << 10
	mostFrameBytes  = 256 << 10 // Spark batches frames by their number, whatever their size
)

var errDamaged = errors.New("data passed between the stages is damaged or cut short")

// A Receiver takes one record of a numbered channel. The record is valid only during the call.
type Receiver = plan.Receiver

// A FrameWriter packs records into frames, a bucket chosen by each record's Hi.
type FrameWriter struct {
	out            io.Writer
	task, sequence uint32
	buckets        []openFrame
	frameBytes     int
	// Records counts what has been added.
	Records int64
}

type openFrame struct {
	bytes  []byte
	hi, lo uint64 // of its last record
}

// NewFrameWriter returns a writer for one task's output.
func NewFrameWriter(out io.Writer, task, buckets int) *FrameWriter {
	frameBytes := min(max(bufferedBytes/buckets, leastFrameBytes), mostFrameBytes)
	return &FrameWriter{out: out, task: uint32(task), buckets: make([]openFrame, buckets), frameBytes: frameBytes}
}

// Add is a Receiver.
func (w *FrameWriter) Add(channel int, r spill.Record) error {
	return w.add(int(r.Hi%uint64(len(w.buckets))), channel, r)
}

// Route is a Receiver for records whose Hi only chooses their bucket, and need not travel.
func (w *FrameWriter) Route(channel int, r spill.Record) error {
	return w.add(int(r.Hi%uint64(len(w.buckets))), channel, spill.Record{Lo: r.Lo, Data: r.Data})
}

func (w *FrameWriter) add(bucket, channel int, r spill.Record) error {
	f := &w.buckets[bucket]
	frame := f.bytes
	if len(frame) == 0 {
		frame = append(frame, make([]byte, headerBytes+checksumBytes)...)
	}
	for _, n := range [...]uint64{uint64(channel), r.Hi - f.hi, r.Lo - f.lo, uint64(len(r.Data))} {
		frame = binary.AppendUvarint(frame, n)
	}
	f.bytes, f.hi, f.lo = append(frame, r.Data...), r.Hi, r.Lo
	if w.Records++; len(f.bytes) < w.frameBytes {
		return nil
	}
	return w.flush(bucket)
}

func (w *FrameWriter) flush(bucket int) error {
	frame := w.buckets[bucket].bytes
	if len(frame) == 0 {
		return nil
	}
	for i, n := range []uint32{uint32(bucket), w.task, w.sequence, uint32(len(frame) - headerBytes)} {
		binary.BigEndian.PutUint32(frame[4*i:], n)
	}
	binary.BigEndian.PutUint64(frame[headerBytes:], xxh3.Hash(frame[headerBytes+checksumBytes:]))
	w.sequence++
	if w.buckets[bucket] = (openFrame{bytes: frame[:0]}); len(frame) > 2*w.frameBytes {
		w.buckets[bucket].bytes = nil // one long record should not enlarge a buffer for good
	}
	_, err := w.out.Write(frame)
	return err
}

// Close writes what is buffered and ends the stream.
func (w *FrameWriter) Close() error {
	for bucket := range w.buckets {
		if err := w.flush(bucket); err != nil {
			return err
		}
	}
	_, err := w.out.Write(make([]byte, headerBytes))
	return err
}

// ReadFrames passes on the records of a stream, and returns how many there were.
func ReadFrames(in io.Reader, receive Receiver) (records int64, err error) {
	var frame bytes.Buffer
	read := func(n int64) ([]byte, error) {
		frame.Reset()
		// Copying, rather than trusting n with an allocation, keeps a damaged length harmless.
		_, err := io.CopyN(&frame, in, n)
		if errors.Is(err, io.EOF) {
			err = errDamaged
		}
		return frame.Bytes(), err
	}
	for {
		header, err := read(headerBytes)
		if err != nil {
			return records, err
		}
		length := binary.BigEndian.Uint32(header[headerBytes-4:])
		if length == 0 {
			return records, nil
		}
		body, err := read(int64(length))
		if err != nil {
			return records, err
		}
		if len(body) < checksumBytes || binary.BigEndian.Uint64(body) != xxh3.Hash(body[checksumBytes:]) {
			return records, errDamaged
		}
		count, err := unpack(body[checksumBytes:], receive)
		if records += count; err != nil {
			return records, err
		}
	}
}

func unpack(packed []byte, receive Receiver) (records int64, err error) {
	var r spill.Record
	for ; len(packed) > 0; records++ {
		var numbers [4]uint64
		for i := range numbers {
			n, size := binary.Uvarint(packed)
			if size <= 0 {
				return records, errDamaged
			}
			numbers[i], packed = n, packed[size:]
		}
		channel, length := numbers[0], numbers[3]
		if length > uint64(len(packed)) {
			return records, errDamaged
		}
		r, packed = spill.Record{Hi: r.Hi + numbers[1], Lo: r.Lo + numbers[2], Data: packed[:length]}, packed[length:]
		if err := receive(int(channel), r); err != nil {
			return records, err
		}
	}
	return records, nil
}
