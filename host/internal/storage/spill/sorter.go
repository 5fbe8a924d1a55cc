package spill

import (
	"cmp"
	"context"
	"slices"
	"sync"
)

// A Sorter orders any number of records within the budget. Each worker adds to its own Writer;
// after Seal, any number of Mergers read them back.
type Sorter struct {
	space   *Space
	file    *File
	writers []Writer
	// shift takes Hi to its partition.
	shift  uint
	divert func(Record) error

	mu      sync.Mutex
	runs    [][]int64 // where each partition of a sorted run starts on the file, then its end
	blocks  []block
	largest int
	count   int64
}

// A block is some records that were added in order, and whose range of Hi no other block enters.
type block struct {
	firstHi     uint64
	offset, end int64
}

// NewSorter returns a sorter that splits the range of Hi evenly into 2^partitionBits partitions,
// and buffers up to one part in share of each worker's memory.
func (s *Space) NewSorter(partitionBits uint, share int) *Sorter {
	sorter := &Sorter{space: s, file: s.NewFile(), shift: 64 - partitionBits, writers: make([]Writer, s.workers)}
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
	err := Each(ctx, workers, workers*len(sorters), func(_, task int) error {
		w := sorters[task/workers].Writer(task % workers)
		defer w.release()
		return w.flush()
	})
	for _, s := range sorters {
		slices.SortFunc(s.blocks, func(a, b block) int { return cmp.Compare(a.firstHi, b.firstHi) })
		if err == nil {
			err = s.limitRuns(ctx)
		}
	}
	return err
}

// limitRuns merges runs ahead while there are too many to read at once.
func (s *Sorter) limitRuns(ctx context.Context) error {
	fanIn := max(s.space.mergeMemory()/max(leastReadBytes, s.largest), 4)
	for len(s.runs) > fanIn {
		n := min(fanIn, len(s.runs)-fanIn+1)
		merged, err := s.merge(ctx, s.runs[:n], nil, s.file)
		if err != nil {
			return err
		}
		s.runs = append(s.runs[n:], merged)
	}
	return nil
}

// merge writes some runs and blocks to a file as one run.
func (s *Sorter) merge(ctx context.Context, runs [][]int64, blocks []block, to *File) ([]int64, error) {
	bounds := make([]int64, s.Partitions()+1)
	for _, b := range blocks {
		bounds[1] += b.end - b.offset
	}
	for i := range bounds {
		for _, run := range runs {
			bounds[i] += run[i] - run[0]
		}
	}
	start, err := to.Reserve(bounds[s.Partitions()])
	if err != nil {
		return nil, err
	}
	for i := range bounds {
		bounds[i] += start
	}
	part := &Sorter{space: s.space, file: s.file, runs: runs, blocks: blocks}
	return bounds, Each(ctx, s.space.workers, s.Partitions(), func(_, partition int) error {
		out := runWriter{file: to, offset: bounds[partition], end: bounds[partition+1], stage: new([]byte)}
		var m Merger
		for m.Start(part, partition); m.NextUntil(ctx); {
			out.write(m.stored())
		}
		return cmp.Or(m.Close(), out.finish())
	})
}

// Archive moves a sealed sorter out of a part of a space, so that the part can be closed. All the
// archived sorters of a space share one file on disk.
func (s *Sorter) Archive(ctx context.Context) error {
	archive := s.space.whole.archive
	var runs [][]int64
	if s.count > 0 {
		merged, err := s.merge(ctx, s.runs, s.blocks, archive)
		if err != nil {
			return err
		}
		runs = append(runs, merged)
	}
	s.Discard()
	s.space, s.file, s.runs, s.writers = archive.space, archive, runs, nil
	return nil
}

// Discard gives back the memory and disk space of a sealed sorter that is not archived.
func (s *Sorter) Discard() {
	s.file.Discard()
	s.runs, s.blocks = nil, nil
}

func (s *Sorter) addRun(bounds []int64, count, largest int) (runs int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.runs, s.count, s.largest = append(s.runs, bounds), s.count+int64(count), max(s.largest, largest)
	return len(s.runs)
}
