package location

import (
	"os"

	"golang.org/x/sys/unix"
)

// widenPipe asks for a larger pipe buffer, which saves most of the wake-ups between the writer
// and us. A refusal, or a file that is no pipe, changes nothing.
func widenPipe(f *os.File) {
	if conn, err := f.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, 1<<20) })
	}
}
