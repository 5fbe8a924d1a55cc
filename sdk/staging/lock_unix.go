//go:build unix

package staging

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// tryLock locks the folder itself, so there is no lock file to leave behind.
func tryLock(dir string) (lock, error) {
	file, err := os.Open(dir)
	if err != nil {
		return lock{}, err
	}
	held := lock{file}
	if err = unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB); err != nil {
		held.release()
	}
	if errors.Is(err, unix.EWOULDBLOCK) {
		err = errLocked
	}
	return held, err
}
