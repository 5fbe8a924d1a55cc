package cluster

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"

	"github.com/zeebo/xxh3"

	"github.com/tieout/tieout/host/internal/spill"
)

// A frame is four big-endian 32-bit numbers (bucket, task, sequence and length) and that many
// bytes, which are all that the driver knows of it: a checksum, and then records, each after its
// channel's number. A frame of no length ends a stream, so that a stream cut short is an error.
const (
	// FrameHeaderBytes is the length of those four numbers. Sorting frames by the first three
	// restores input order within a bucket.
	FrameHeaderBytes = 16
	checksumBytes    = 8
	channelBytes     = 4

	bufferedBytes   = 64 << 20
	leastFrameBytes = 16 << 10
	mostFrameBytes  = 256 << 10 // Spark batches frames by their number, whatever their size
)

var errDamaged = errors.New("data passed between the stages is damaged or cut short")

// A Receiver takes one record of a numbered channel. The record is valid only during the call.
type Receiver = func(channel int, r spill.Record) error

// A FrameWriter packs records into frames, a bucket chosen by each record's Hi.
type FrameWriter struct {
	out            io.Writer
	task, sequence uint32
	buckets        [][]byte
	frameBytes     int
	// Records counts what has been added.
	Records int64
}

// NewFrameWriter returns a writer for one task's output.
func NewFrameWriter(out io.Writer, task, buckets int) *FrameWriter {
	frameBytes := min(max(bufferedBytes/buckets, leastFrameBytes), mostFrameBytes)
	return &FrameWriter{out: out, task: uint32(task), buckets: make([][]byte, buckets), frameBytes: frameBytes}
}

// Add is a Receiver.
func (w *FrameWriter) Add(channel int, r spill.Record) error {
	bucket := int(r.Hi % uint64(len(w.buckets)))
	frame := w.buckets[bucket]
	if len(frame) == 0 {
		frame = append(frame, make([]byte, FrameHeaderBytes+checksumBytes)...)
	}
	w.buckets[bucket] = r.Append(binary.BigEndian.AppendUint32(frame, uint32(channel)))
	w.Records++
	if len(w.buckets[bucket]) < w.frameBytes {
		return nil
	}
	return w.flush(bucket)
}

func (w *FrameWriter) flush(bucket int) error {
	frame := w.buckets[bucket]
	if len(frame) == 0 {
		return nil
	}
	for i, n := range []uint32{uint32(bucket), w.task, w.sequence, uint32(len(frame) - FrameHeaderBytes)} {
		binary.BigEndian.PutUint32(frame[4*i:], n)
	}
	binary.BigEndian.PutUint64(frame[FrameHeaderBytes:], xxh3.Hash(frame[FrameHeaderBytes+checksumBytes:]))
	w.sequence++
	if w.buckets[bucket] = frame[:0]; len(frame) > 2*w.frameBytes {
		w.buckets[bucket] = nil // one long record should not enlarge a buffer for good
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
	_, err := w.out.Write(make([]byte, FrameHeaderBytes))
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
		header, err := read(FrameHeaderBytes)
		if err != nil {
			return records, err
		}
		length := binary.BigEndian.Uint32(header[FrameHeaderBytes-4:])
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
		for body = body[checksumBytes:]; len(body) > 0; records++ {
			r, rest, err := spill.CutRecord(body[min(channelBytes, len(body)):])
			if err != nil {
				return records, errDamaged
			}
			if err := receive(int(binary.BigEndian.Uint32(body)), r); err != nil {
				return records, err
			}
			body = rest
		}
	}
}
