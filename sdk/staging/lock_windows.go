package staging

import (
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// tryLock opens a file that nobody else may open and that the system deletes when it is closed.
func tryLock(dir string) (lock, error) {
	path := filepath.Join(dir, ".tieout-lock")
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return lock{}, err
	}
	const unshared = 0
	handle, err := windows.CreateFile(name, windows.GENERIC_WRITE, unshared, nil, windows.OPEN_ALWAYS, windows.FILE_FLAG_DELETE_ON_CLOSE, 0)
	// Access is denied for the moment in which the last holder's file is being deleted.
	if errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_ACCESS_DENIED) {
		return lock{}, errLocked
	}
	if err != nil {
		return lock{}, err
	}
	return lock{os.NewFile(uintptr(handle), path)}, nil
}
