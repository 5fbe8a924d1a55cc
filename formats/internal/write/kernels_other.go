//go:build !amd64 || purego

package write

func fastestKernels() kernels { return portableKernels() }
