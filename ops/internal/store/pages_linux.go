package store

import "syscall"

// adviseHugePages saves most of the page faults and TLB misses that a large block would cost.
func adviseHugePages(block []byte) {
	_ = syscall.Madvise(block, syscall.MADV_HUGEPAGE) // only a hint
}
