//go:build !linux

package memory

// Other systems page to disk instead of ending a process that outgrows memory.

func physicalRoom() int64    { return unlimited }
func virtualRoom() int64     { return unlimited }
func preferHugePages([]byte) {}
