//go:build !purego

package write

import (
	"sync"

	"golang.org/x/sys/cpu"
)

func fastestKernels() kernels {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasBMI2 {
		return portableKernels()
	}
	table := doublings()
	return kernels{copyPlainAVX2, func(out, text []byte) int { return doubleQuotesAVX2(out, text, table) }}
}

// doublings has, for each pattern of quotes in eight bytes, the shuffle that doubles them.
var doublings = sync.OnceValue(func() *[256][16]byte {
	var table [256][16]byte
	for quotes := range table {
		shuffle := table[quotes][:0]
		for i := range byte(8) {
			if shuffle = append(shuffle, i); quotes>>i&1 == 1 {
				shuffle = append(shuffle, i)
			}
		}
	}
	return &table
})

//go:noescape
func copyPlainAVX2(r *run)

//go:noescape
func doubleQuotesAVX2(out, text []byte, table *[256][16]byte) int
