//go:build !purego

package gunzip

import "golang.org/x/sys/cpu"

func fastestKernel() func(*decoder, int) status {
	if cpu.X86.HasBMI2 {
		return decodeBMI2
	}
	return decodePortably
}

//go:noescape
func decodeBMI2(d *decoder, inLimit int) status
