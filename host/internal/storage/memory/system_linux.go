package memory

import (
	"io/fs"
	"os"
	"path"
	"strconv"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

func physicalRoom() int64 { return roomUnder(os.DirFS("/")) }

// roomUnder returns the least of what the machine and each enclosing control group can spare.
func roomUnder(root fs.FS) int64 {
	room := int64(unlimited)
	info := read(root, "proc/meminfo")
	if available, ok := numberAfter(info, "MemAvailable:"); ok {
		swap, _ := numberAfter(info, "SwapFree:")
		room = (available + swap) << 10
	}
	for line := range strings.Lines(read(root, "proc/self/cgroup")) {
		if group, ok := strings.CutPrefix(line, "0::"); ok {
			room = min(room, groupRoom(root, "sys/fs/cgroup", group, "memory.max", "anon "))
		} else if _, group, ok := strings.Cut(line, ":memory:"); ok {
			room = min(room, groupRoom(root, "sys/fs/cgroup/memory", group, "memory.limit_in_bytes", "total_rss "))
		}
	}
	return room
}

// groupRoom leaves the page cache out of a group's use, since the kernel gives that up first.
func groupRoom(root fs.FS, mount, group, limitFile, usage string) int64 {
	room := int64(unlimited)
	for group = path.Join("/", strings.TrimSpace(group)); ; group = path.Dir(group) {
		if limit, ok := numberAfter(read(root, path.Join(mount, group, limitFile)), ""); ok && limit < unlimited {
			used, _ := numberAfter(read(root, path.Join(mount, group, "memory.stat")), usage)
			room = min(room, limit-used)
		}
		if group == "/" {
			return room
		}
	}
}

// virtualRoom returns what the process's own limits still allow.
func virtualRoom() int64 {
	room := int64(unlimited)
	for _, bound := range []struct {
		resource int
		usage    string
		spare    int64
	}{
		// The runtime takes addresses 64 MiB at a time, and may need twice that to align them.
		{unix.RLIMIT_AS, "VmSize:", 128 << 20},
		{unix.RLIMIT_DATA, "VmData:", 16 << 20},
	} {
		var limit unix.Rlimit
		if unix.Getrlimit(bound.resource, &limit) == nil && limit.Cur < unlimited {
			used, _ := numberAfter(read(os.DirFS("/"), "proc/self/status"), bound.usage)
			room = min(room, int64(limit.Cur)-used<<10-bound.spare)
		}
	}
	return room
}

// read returns nothing for a file that this system lacks.
func read(root fs.FS, name string) string {
	content, _ := fs.ReadFile(root, name)
	return string(content)
}

// numberAfter returns the number on the first line that starts with a label.
func numberAfter(text, label string) (n int64, ok bool) {
	for line := range strings.Lines(text) {
		if rest, found := strings.CutPrefix(line, label); found {
			n, err := strconv.ParseInt(strings.TrimSuffix(strings.TrimSpace(rest), " kB"), 10, 64)
			return n, err == nil
		}
	}
	return 0, false
}

// preferHugePages makes a fresh block about five times cheaper to fault in and to reach at random.
func preferHugePages(block []byte) {
	// The advice covers the whole of the huge pages at either end, or they would be small ones.
	start := uintptr(unsafe.Pointer(&block[0]))
	from, to := start&^(hugePageBytes-1), (start+uintptr(len(block))+hugePageBytes-1)&^(hugePageBytes-1)
	_, _, _ = unix.Syscall(unix.SYS_MADVISE, from, to-from, unix.MADV_HUGEPAGE) // only advice
}
