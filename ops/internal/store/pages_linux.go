package store

import (
	"syscall"
	"unsafe"
)

// adviseHugePages saves most of the page faults and TLB misses that a large block would cost. It
// covers the whole of the huge pages at either end, or they would be small ones.
func adviseHugePages(block []byte) {
	const within = 2<<20 - 1
	start := uintptr(unsafe.Pointer(&block[0]))
	from, to := start&^within, (start+uintptr(len(block))+within)&^within
	_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, from, to-from, syscall.MADV_HUGEPAGE) // only a hint
}
