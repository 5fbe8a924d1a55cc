package spill

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/tieout/tieout/sdk"
)

// A region is memory outside the Go heap, so that it can be had in huge pages: they cost about a
// fifth as much to fault in.
type region []byte

const slabsOffHeap = 1

func mapRegion() (_ region, slabs []byte, err error) {
	const size = 8 * slabBytes
	mapped, err := unix.Mmap(-1, 0, size+slabBytes, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return nil, nil, fmt.Errorf("%w: out of memory; lower --memory to what is available", sdk.ErrRefused)
	}
	slabs = mapped[-uintptr(unsafe.Pointer(&mapped[0]))%slabBytes:][:size]
	_ = unix.Madvise(slabs, unix.MADV_HUGEPAGE) // only advice
	return mapped, slabs, nil
}

func (r region) unmap() error { return unix.Munmap(r) }
