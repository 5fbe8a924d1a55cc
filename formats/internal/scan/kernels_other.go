//go:build !amd64 || purego

package scan

// supportedKernels lists what this processor can run, the fastest first.
func supportedKernels() []kernels { return []kernels{portableKernels()} }
