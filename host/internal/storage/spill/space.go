// Package spill keeps a run's working data within a memory budget, on tapes and in sorters that
// overflow to temporary files.
package spill

import (
	"errors"
	"fmt"
	"os"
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

// A Space is the memory and the temporary folder of one run. Half of the budget holds tapes, a
// quarter is the workers' to sort and join in, and the rest covers buffers and the runtime.
// It is safe for concurrent use.
type Space struct {
	memory  int64
	workers int
	parent  string
	keep    bool

	mu        sync.Mutex
	dir       string
	files     []*os.File
	regions   []region
	fresh     []byte // what is untouched of the last region
	pager     pager
	free      [][]byte
	tapeSlabs int64 // in use
}

// NewSpace returns a space of the given budget whose folder, if it needs one, is made under
// parent. With keep, Close leaves that folder in place.
func NewSpace(memory int64, workers int, parent string, keep bool) *Space {
	if memory <= 0 {
		memory = DefaultMemory
	}
	return &Space{memory: memory, workers: min(workers, max(2, int(memory/workerBytes))), parent: parent, keep: keep}
}

// Memory returns the whole budget.
func (s *Space) Memory() int64 { return s.memory }

// Workers returns how many workers the budget allows.
func (s *Space) Workers() int { return s.workers }

// WorkerMemory returns each worker's share for tables and buffers.
func (s *Space) WorkerMemory() int { return int(min(s.memory/4/int64(s.workers), 1<<30)) }

// FileMemory returns the share that tapes fill before they use the disk.
func (s *Space) FileMemory() int64 { return max(s.memory/2-processBytes, 0) }

// FreeFileMemory returns what is left of that share.
func (s *Space) FreeFileMemory() int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.FileMemory() - s.tapeSlabs*slabBytes
}

// HeapMemory returns the share left for the Go heap.
func (s *Space) HeapMemory() int64 {
	return max(s.memory-processBytes-slabsOffHeap*s.FileMemory(), processBytes)
}

// MaxRecord returns the length of the longest record that the budget can work on, since several
// copies of it may be about at once.
func (s *Space) MaxRecord() int64 { return max(s.memory/16, 4<<20) }

// Dir returns the run's own temporary folder, making it on first use.
func (s *Space) Dir() (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.dir != "" {
		return s.dir, nil
	}
	var err error
	if s.parent != "" {
		err = os.MkdirAll(s.parent, 0o777)
	}
	if err == nil {
		s.dir, err = os.MkdirTemp(s.parent, "tieout-")
	}
	return s.dir, diskError(err)
}

func (s *Space) createFile() (*os.File, error) {
	dir, err := s.Dir()
	if err != nil {
		return nil, err
	}
	f, err := os.CreateTemp(dir, "spill-")
	if err != nil {
		return nil, diskError(err)
	}
	if !s.keep {
		// Where an open file can lose its name, even a killed run gives the disk space back.
		_ = os.Remove(f.Name())
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.files = append(s.files, f)
	return f, nil
}

func diskError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("temporary files (choose another folder with --temp-dir): %w", err)
}

// takeSlab returns a slab of unknown content. A tape gets none once the tapes' share is used up.
func (s *Space) takeSlab(forTape bool) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if forTape && (s.tapeSlabs+1)*slabBytes > s.FileMemory() {
		return nil, nil
	}
	if len(s.free) == 0 {
		if err := s.addSlab(); err != nil {
			return nil, err
		}
	}
	if forTape {
		s.tapeSlabs++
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

func (s *Space) returnSlab(slab []byte, fromTape bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if fromTape {
		s.tapeSlabs--
	}
	s.free = append(s.free, slab)
}

// Close frees everything that the space handed out, none of which may be in use.
func (s *Space) Close() (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, f := range s.files {
		_ = f.Close() // its tape may have closed it, and nothing in it is wanted
	}
	for _, r := range s.regions {
		err = errors.Join(err, r.unmap())
	}
	if s.dir != "" && !s.keep {
		err = errors.Join(err, diskError(os.RemoveAll(s.dir)))
	}
	s.files, s.regions, s.fresh, s.free, s.dir = nil, nil, nil, nil, ""
	return err
}
