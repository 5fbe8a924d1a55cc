package wire

import (
	"os"
	"runtime"
	"strconv"

	"golang.org/x/sys/unix"
)

// seals keep a plugin from shrinking the file under the host's mapping.
const seals = unix.F_SEAL_SHRINK | unix.F_SEAL_GROW | unix.F_SEAL_SEAL

// createSharedMemory returns memory and the file by which a plugin maps it, or nil if the system
// refuses. The memory is unmapped once nothing refers to it.
func createSharedMemory() (*sharedMemory, *os.File) {
	fd, err := unix.MemfdCreate("tieout", unix.MFD_CLOEXEC|unix.MFD_ALLOW_SEALING)
	if err != nil {
		return nil, nil
	}
	file := os.NewFile(uintptr(fd), "shared memory")
	var data []byte
	if err = file.Truncate(sharedBytes); err == nil {
		_, err = unix.FcntlInt(uintptr(fd), unix.F_ADD_SEALS, seals)
	}
	if err == nil {
		data, err = unix.Mmap(fd, 0, sharedBytes, unix.PROT_READ, unix.MAP_SHARED)
	}
	if err != nil {
		_ = file.Close() // nothing was written
		return nil, nil
	}
	memory := newSharedMemory(data)
	runtime.AddCleanup(memory, func(data []byte) { _ = unix.Munmap(data) }, data)
	return memory, file
}

// inheritedMemory maps the host's file, or returns nil if it has not reached this process.
func inheritedMemory() []byte {
	fd, err := strconv.Atoi(os.Getenv(sharedMemoryEnv))
	if err != nil {
		return nil
	}
	// A wrapper may have put another file in its place.
	if sealed, err := unix.FcntlInt(uintptr(fd), unix.F_GET_SEALS, 0); err != nil || sealed&seals != seals {
		return nil
	}
	defer func() { _ = unix.Close(fd) }() // the mapping outlives it
	size, err := unix.Seek(fd, 0, unix.SEEK_END)
	if err != nil {
		return nil
	}
	data, _ := unix.Mmap(fd, 0, int(size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	return data
}
