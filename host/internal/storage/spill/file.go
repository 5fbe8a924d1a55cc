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
	space  *Space
	onDisk bool // takes no memory

	mu    sync.RWMutex
	size  int64
	slabs [][]byte // the start of the file
	disk  *os.File // the rest
}

// NewFile returns an empty file.
func (s *Space) NewFile() *File { return &File{space: s} }

// Size returns the number of bytes written or reserved.
func (f *File) Size() int64 {
	f.mu.RLock()
	defer f.mu.RUnlock()
	return f.size
}

// Expect takes memory now, as far as there is any, for n bytes that will be written later.
func (f *File) Expect(n int64) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	_, err := f.takeSlabs(n)
	return err
}

func (f *File) takeSlabs(n int64) (enough bool, err error) {
	if f.onDisk {
		return f.disk != nil, nil
	}
	for f.disk == nil && int64(len(f.slabs))*slabBytes < f.size+n {
		slab, err := f.space.takeSlab(true)
		if slab == nil {
			return false, err
		}
		f.slabs = append(f.slabs, slab)
	}
	return true, nil
}

// Reserve lengthens the file by n bytes for the caller to fill, and returns their offset.
func (f *File) Reserve(n int64) (offset int64, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	enough, err := f.takeSlabs(n)
	if !enough && err == nil {
		f.disk, err = f.space.createFile()
	}
	if err != nil {
		return 0, err
	}
	offset, f.size = f.size, f.size+n
	return offset, nil
}

// Write appends p.
func (f *File) Write(p []byte) (int, error) {
	offset, err := f.Reserve(int64(len(p)))
	if err != nil {
		return 0, err
	}
	return f.WriteAt(p, offset)
}

// WriteAt fills reserved bytes.
func (f *File) WriteAt(p []byte, offset int64) (int, error) {
	return f.transfer(p, offset, func(p, held []byte) int { return copy(held, p) }, (*os.File).WriteAt)
}

// ReadAt reads bytes that have been written.
func (f *File) ReadAt(p []byte, offset int64) (int, error) {
	return f.transfer(p, offset, func(p, held []byte) int { return copy(p, held) }, (*os.File).ReadAt)
}

func (f *File) transfer(p []byte, offset int64, inMemory func(p, held []byte) int, onDisk func(*os.File, []byte, int64) (int, error)) (done int, err error) {
	f.mu.RLock()
	slabs, disk := f.slabs, f.disk
	f.mu.RUnlock()
	held := int64(len(slabs)) * slabBytes
	for done < len(p) && offset < held {
		n := inMemory(p[done:], slabs[offset/slabBytes][offset%slabBytes:])
		done, offset = done+n, offset+int64(n)
	}
	if done == len(p) {
		return done, nil
	}
	n, err := onDisk(disk, p[done:], offset-held)
	return done + n, diskError(err)
}

// Held returns the file's own memory from offset on, as far as it is contiguous but no more than
// n bytes. It is empty for the part on disk.
func (f *File) Held(offset, n int64) []byte {
	f.mu.RLock()
	defer f.mu.RUnlock()
	if offset >= int64(len(f.slabs))*slabBytes {
		return nil
	}
	held := f.slabs[offset/slabBytes][offset%slabBytes:]
	return held[:min(n, int64(len(held)))]
}

// HeldBytes returns how much memory the file has.
func (f *File) HeldBytes() int64 {
	f.mu.RLock()
	defer f.mu.RUnlock()
	return int64(len(f.slabs)) * slabBytes
}

// An Extent is a range of written bytes.
type Extent struct{ Offset, Length int64 }

// Gather appends scattered extents to dst.
func (f *File) Gather(dst []byte, extents []Extent) ([]byte, error) {
	f.mu.RLock()
	slabs := f.slabs
	f.mu.RUnlock()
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
			if _, err := f.ReadAt(dst[had:], e.Offset); err != nil {
				return nil, err
			}
		}
	}
	return dst, nil
}

// View returns n written bytes, copying them to *scratch only if it must.
func (f *File) View(offset int64, n int, scratch *[]byte) ([]byte, error) {
	if held := f.Held(offset, int64(n)); len(held) == n {
		return held, nil
	}
	*scratch = slices.Grow((*scratch)[:0], n)[:n]
	_, err := f.ReadAt(*scratch, offset)
	return *scratch, err
}

// Discard empties the file and gives back its memory and disk space.
func (f *File) Discard() {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, slab := range f.slabs {
		f.space.returnSlab(slab, true)
	}
	if f.disk != nil {
		f.space.closeFile(f.disk)
	}
	f.size, f.slabs, f.disk = 0, nil, nil
}
