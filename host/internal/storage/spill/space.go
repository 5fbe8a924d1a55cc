// Package spill keeps a run's working data within a memory budget, in files and sorters that overflow
// to disk.
package spill

import (
	"errors"
	"os"
	"slices"
	"sync"
)

const (
	// DefaultMemory is the budget of a run that states none.
	DefaultMemory = 1 << 30
	// slabBytes is the unit in which memory is handed out: one huge page.
	slabBytes = 2 << 20
	// processBytes is about what the program needs before it holds any data.
	processBytes = 16 << 20
	// workerBytes is the least budget that keeps one more worker supplied with buffers.
	workerBytes = 32 << 20
)

// A Space is the memory and the temporary folder of one run. Half of the budget holds spill files, a
// quarter is the workers' to sort and join in, and the rest covers buffers and the runtime.
// It is safe for concurrent use.
type Space struct {
	memory, fileMemory int64
	workers            int
	folder             *folder
	// whole is the space that this one is a part of, or else itself.
	whole   *Space
	archive *File // of a whole space

	mu        sync.Mutex
	files     []*os.File
	regions   []region
	fresh     []byte // what is untouched of the last region
	pager     pager
	free      [][]byte
	fileSlabs int64 // in use
}

// NewSpace returns a space of the given budget whose folder, if it needs one, is made under
// parent. With keep, Close leaves that folder in place.
func NewSpace(memory int64, workers int, parent string, keep bool) *Space {
	if memory <= 0 {
		memory = DefaultMemory
	}
	s := &Space{
		memory: memory, fileMemory: max(memory/2-processBytes, 0),
		workers: min(workers, max(2, int(memory/workerBytes))), folder: &folder{parent: parent, keep: keep},
	}
	s.whole, s.archive = s, &File{space: s, onDisk: true}
	return s
}

// Part returns a space with an equal share of the budget and the workers, for one of so many jobs
// that run at once. It uses the same folder. Closing it gives its memory back to the system.
func (s *Space) Part(jobs int) *Space {
	n := int64(jobs)
	return &Space{memory: s.memory / n, fileMemory: s.fileMemory / n, workers: max(s.workers/jobs, 1), folder: s.folder, whole: s}
}

// Memory returns the whole budget.
func (s *Space) Memory() int64 { return s.memory }

// Workers returns how many workers the budget allows.
func (s *Space) Workers() int { return s.workers }

// WorkerMemory returns each worker's share for tables and buffers.
func (s *Space) WorkerMemory() int { return int(min(s.memory/4/int64(s.workers), 1<<30)) }

func (s *Space) mergeMemory() int { return s.WorkerMemory() / 2 }

// FileMemory returns the share that spill files fill before they use the disk.
func (s *Space) FileMemory() int64 { return s.fileMemory }

// FreeFileMemory returns what is left of that share.
func (s *Space) FreeFileMemory() int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.FileMemory() - s.fileSlabs*slabBytes
}

// HeapMemory returns the share left for the Go heap.
func (s *Space) HeapMemory() int64 {
	return max(s.memory-processBytes-slabsOffHeap*s.FileMemory(), processBytes)
}

// MaxRecord returns the length of the longest record that the budget can work on, since several
// copies of it may be about at once.
func (s *Space) MaxRecord() int64 { return max(s.whole.memory/16, 4<<20) }

// Dir returns the run's own temporary folder, making it on first use.
func (s *Space) Dir() (string, error) { return s.folder.path() }

func (s *Space) createFile() (*os.File, error) {
	f, err := s.folder.create()
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.files = append(s.files, f)
	return f, nil
}

func (s *Space) closeFile(f *os.File) {
	_ = f.Close() // nothing in it is wanted
	s.mu.Lock()
	defer s.mu.Unlock()
	s.files = slices.DeleteFunc(s.files, func(other *os.File) bool { return other == f })
}

// takeSlab returns a slab of unknown content. A file gets none once the files' share is used up.
func (s *Space) takeSlab(forFile bool) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if forFile && (s.fileSlabs+1)*slabBytes > s.FileMemory() {
		return nil, nil
	}
	if len(s.free) == 0 {
		if err := s.addSlab(); err != nil {
			return nil, err
		}
	}
	if forFile {
		s.fileSlabs++
	}
	slab := s.free[len(s.free)-1]
	s.free = s.free[:len(s.free)-1]
	return slab, nil
}

func (s *Space) addSlab() error {
	if len(s.fresh) == 0 {
		r, slabs, err := mapRegion()
		if err != nil {
			return err
		}
		s.regions, s.fresh = append(s.regions, r), slabs
	}
	s.pager.prepare(s.fresh[:slabBytes])
	s.free, s.fresh = append(s.free, s.fresh[:slabBytes:slabBytes]), s.fresh[slabBytes:]
	return nil
}

func (s *Space) returnSlab(slab []byte, fromFile bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if fromFile {
		s.fileSlabs--
	}
	s.free = append(s.free, slab)
}

// Close frees everything that the space handed out, none of which may be in use.
func (s *Space) Close() (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, f := range s.files {
		_ = f.Close() // nothing in it is wanted
	}
	for _, r := range s.regions {
		err = errors.Join(err, r.unmap())
	}
	if s.whole == s {
		err = errors.Join(err, s.folder.remove())
	}
	s.files, s.regions, s.fresh, s.free = nil, nil, nil, nil
	return err
}
