//go:build !linux

package wire

import "os"

// Only Linux can seal a file's size, without which a plugin could crash the host.
func createSharedMemory() (*sharedMemory, *os.File) { return nil, nil }

func inheritedMemory() []byte { return nil }
