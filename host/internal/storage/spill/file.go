package spill

import (
	"os"
	"runtime"
	"slices"
	"sync"
)

// A File is a growing run of bytes, in memory while the budget lasts and on disk after that.
// It is safe for concurrent use.
type File struct {
	space *Space

	mu    sync.RWMutex
	size  int64
	slabs [][]byte // the start of the tape
	file  *os.File // the rest
}

// NewFile returns an empty tape.
func (s *Space) NewFile() *File { return &File{space: s} }

// Size returns the number of bytes written or reserved.
func (t *File) Size() int64 {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return t.size
}

// Expect takes memory now, as far as there is any, for n bytes that will be written later.
func (t *File) Expect(n int64) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	_, err := t.takeSlabs(n)
	return err
}

func (t *File) takeSlabs(n int64) (enough bool, err error) {
	for t.file == nil && int64(len(t.slabs))*slabBytes < t.size+n {
		slab, err := t.space.takeSlab(true)
		if slab == nil {
			return false, err
		}
		t.slabs = append(t.slabs, slab)
	}
	return true, nil
}

// Reserve lengthens the tape by n bytes for the caller to fill, and returns their offset.
func (t *File) Reserve(n int64) (offset int64, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	enough, err := t.takeSlabs(n)
	if !enough && err == nil {
		t.file, err = t.space.createFile()
	}
	if err != nil {
		return 0, err
	}
	offset, t.size = t.size, t.size+n
	return offset, nil
}

// Write appends p.
func (t *File) Write(p []byte) (int, error) {
	offset, err := t.Reserve(int64(len(p)))
	if err != nil {
		return 0, err
	}
	return t.WriteAt(p, offset)
}

// WriteAt fills reserved bytes.
func (t *File) WriteAt(p []byte, offset int64) (int, error) {
	return t.transfer(p, offset, func(p, held []byte) int { return copy(held, p) }, (*os.File).WriteAt)
}

// ReadAt reads bytes that have been written.
func (t *File) ReadAt(p []byte, offset int64) (int, error) {
	return t.transfer(p, offset, func(p, held []byte) int { return copy(p, held) }, (*os.File).ReadAt)
}

func (t *File) transfer(p []byte, offset int64, inMemory func(p, held []byte) int, onDisk func(*os.File, []byte, int64) (int, error)) (done int, err error) {
	t.mu.RLock()
	slabs, file := t.slabs, t.file
	t.mu.RUnlock()
	held := int64(len(slabs)) * slabBytes
	for done < len(p) && offset < held {
		n := inMemory(p[done:], slabs[offset/slabBytes][offset%slabBytes:])
		done, offset = done+n, offset+int64(n)
	}
	if done == len(p) {
		return done, nil
	}
	n, err := onDisk(file, p[done:], offset-held)
	return done + n, diskError(err)
}

// Held returns the tape's own memory from offset on, as far as it is contiguous but no more than
// n bytes. It is empty for the part on disk.
func (t *File) Held(offset, n int64) []byte {
	t.mu.RLock()
	defer t.mu.RUnlock()
	if offset >= int64(len(t.slabs))*slabBytes {
		return nil
	}
	held := t.slabs[offset/slabBytes][offset%slabBytes:]
	return held[:min(n, int64(len(held)))]
}

// HeldBytes returns how much memory the tape has.
func (t *File) HeldBytes() int64 {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return int64(len(t.slabs)) * slabBytes
}

// An Extent is a stretch of written bytes.
type Extent struct{ Offset, Length int64 }

// Gather appends scattered extents to dst.
func (t *File) Gather(dst []byte, extents []Extent) ([]byte, error) {
	t.mu.RLock()
	slabs := t.slabs
	t.mu.RUnlock()
	held := uint64(len(slabs)) * slabBytes
	for group := range slices.Chunk(extents, 32) {
		// Touching a group's ends first lets their cache misses overlap.
		var touched byte
		for _, e := range group {
			if first, last := uint64(e.Offset), uint64(e.Offset+e.Length-1); first <= last && last < held {
				touched |= slabs[first/slabBytes][first%slabBytes] | slabs[last/slabBytes][last%slabBytes]
			}
		}
		runtime.KeepAlive(touched)
		for _, e := range group {
			if at := uint64(e.Offset); at < held && at%slabBytes+uint64(e.Length) <= slabBytes {
				dst = append(dst, slabs[at/slabBytes][at%slabBytes:][:e.Length]...)
				continue
			}
			had := len(dst)
			dst = slices.Grow(dst, int(e.Length))[:had+int(e.Length)]
			if _, err := t.ReadAt(dst[had:], e.Offset); err != nil {
				return nil, err
			}
		}
	}
	return dst, nil
}

// View returns n written bytes, copying them to *scratch only if it must.
func (t *File) View(offset int64, n int, scratch *[]byte) ([]byte, error) {
	if held := t.Held(offset, int64(n)); len(held) == n {
		return held, nil
	}
	*scratch = slices.Grow((*scratch)[:0], n)[:n]
	_, err := t.ReadAt(*scratch, offset)
	return *scratch, err
}

// Discard empties the tape and gives back its memory and disk space.
func (t *File) Discard() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, slab := range t.slabs {
		t.space.returnSlab(slab, true)
	}
	if t.file != nil {
		_ = t.file.Close() // nothing in it is wanted
	}
	t.size, t.slabs, t.file = 0, nil, nil
}
