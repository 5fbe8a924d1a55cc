package spill

import (
	"fmt"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/tieout/tieout/host/internal/hint"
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
		return nil, nil, hint.Advise(fmt.Errorf("%w: out of memory", sdk.ErrRefused),
			hint.Say("; state what is available with ", sdk.Setting{Name: "memory", Value: "SIZE"}))
	}
	slabs = mapped[-uintptr(unsafe.Pointer(&mapped[0]))%slabBytes:][:size]
	return mapped, slabs, nil
}

func (r region) unmap() error { return unix.Munmap(r) }

// A pager chooses the size of the pages behind fresh slabs.
type pager struct{ slabs, smallUntil int }

// prepare asks for a huge page, unless one was slow lately. That means that the kernel had to
// compact memory or get it back from a hypervisor, while it may have small pages at hand.
func (p *pager) prepare(slab []byte) {
	const slow, pause = time.Millisecond, 48
	// A small job uses little of its few slabs, and would wait for huge pages to be cleared.
	const fewSlabs = 4
	if p.slabs++; p.slabs <= max(p.smallUntil, fewSlabs) {
		return
	}
	_ = unix.Madvise(slab, unix.MADV_HUGEPAGE) // only advice
	start := time.Now()
	if slab[0] = 0; time.Since(start) > slow {
		p.smallUntil = p.slabs + pause
	}
}
