package spill

import (
	"context"
	"encoding/binary"
	"errors"
	"sync"
)

// A Record is what a Sorter orders: by Hi, then Lo, then Data.
type Record struct {
	Hi, Lo uint64
	Data   []byte
}

// headerBytes precede a record's data wherever it is stored: Hi, Lo and the length.
const headerBytes = 20

func putHeader(stored []byte, hi, lo uint64, length int) {
	_ = stored[headerBytes-1]
	binary.LittleEndian.PutUint64(stored, hi)
	binary.LittleEndian.PutUint64(stored[8:], lo)
	binary.LittleEndian.PutUint32(stored[16:], uint32(length))
}

// storedSize returns the length of the stored record that stored begins with.
func storedSize(stored []byte) int { return headerBytes + int(binary.LittleEndian.Uint32(stored[16:])) }

func load(stored []byte) Record {
	return Record{binary.LittleEndian.Uint64(stored), binary.LittleEndian.Uint64(stored[8:]), stored[headerBytes:storedSize(stored)]}
}

// Append appends the record in its stored form.
func (r Record) Append(dst []byte) []byte {
	var header [headerBytes]byte
	putHeader(header[:], r.Hi, r.Lo, len(r.Data))
	return append(append(dst, header[:]...), r.Data...)
}

// StoredSize returns the length of the record's stored form.
func (r Record) StoredSize() int64 { return headerBytes + int64(len(r.Data)) }

// PutRecord stores a record in bytes reserved for it.
func (t *File) PutRecord(r Record, offset int64) error {
	var header [headerBytes]byte
	putHeader(header[:], r.Hi, r.Lo, len(r.Data))
	_, err := t.WriteAt(header[:], offset)
	if err == nil {
		_, err = t.WriteAt(r.Data, offset+headerBytes)
	}
	return err
}

// CutRecord splits the first stored record off a sequence of them.
func CutRecord(stored []byte) (r Record, rest []byte, err error) {
	if len(stored) < headerBytes || len(stored) < storedSize(stored) {
		return r, nil, errors.New("a stored record is cut short")
	}
	return load(stored), stored[storedSize(stored):], nil
}

// A Sorter orders any number of records within the budget. Each worker adds to its own Writer;
// after Seal, any number of Mergers read them back.
type Sorter struct {
	space   *Space
	tape    *File
	writers []Writer
	// shift takes Hi to its partition.
	shift  uint
	divert func(Record) error

	mu      sync.Mutex
	runs    [][]int64 // where each partition of a sorted run starts on the tape, then its end
	largest int
	count   int64
}

// NewSorter returns a sorter that splits the range of Hi evenly into 2^partitionBits partitions,
// and buffers up to one part in share of each worker's memory.
func (s *Space) NewSorter(partitionBits uint, share int) *Sorter {
	sorter := &Sorter{space: s, tape: s.NewFile(), shift: 64 - partitionBits, writers: make([]Writer, s.workers)}
	for i := range sorter.writers {
		sorter.writers[i] = Writer{sorter: sorter, limit: s.WorkerMemory() / share}
	}
	return sorter
}

// Writer returns one worker's writer.
func (s *Sorter) Writer(worker int) *Writer { return &s.writers[worker] }

// Divert has records passed to send instead of being sorted, for another process to sort. The
// sorter must have one writer. Seal sends the last of them.
func (s *Sorter) Divert(send func(Record) error) { s.divert = send }

// Take adds a record that another process diverted. One goroutine calls it.
func (s *Sorter) Take(r Record) error { return s.writers[0].Add(r.Hi, r.Lo, r.Data) }

// Partitions returns the number of partitions.
func (s *Sorter) Partitions() int { return 1 << (64 - s.shift) }

// Count returns the number of records in a sealed sorter.
func (s *Sorter) Count() int64 { return s.count }

// Seal ends the adding of records to the given sorters.
func Seal(ctx context.Context, sorters ...*Sorter) error {
	workers := sorters[0].space.workers
	return Each(ctx, workers, workers*len(sorters), func(_, task int) error {
		w := sorters[task/workers].Writer(task % workers)
		defer w.release()
		return w.flush()
	})
}

// Discard gives back the memory and disk space of a sealed sorter.
func (s *Sorter) Discard() {
	s.tape.Discard()
	s.runs = nil
}

func (s *Sorter) addRun(bounds []int64, count, largest int) (runs int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.runs, s.count, s.largest = append(s.runs, bounds), s.count+int64(count), max(s.largest, largest)
	return len(s.runs)
}
