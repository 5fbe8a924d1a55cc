package spill

import (
	"fmt"
	"os"
	"sync"

	"github.com/tieout/tieout/host/internal/hint"
	"github.com/tieout/tieout/sdk"
)

// A folder is a run's own temporary folder, which is made on first use.
type folder struct {
	parent string
	keep   bool

	mu  sync.Mutex
	dir string
}

func (f *folder) path() (_ string, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.dir != "" {
		return f.dir, nil
	}
	if f.parent != "" {
		err = os.MkdirAll(f.parent, 0o777)
	}
	if err == nil {
		f.dir, err = os.MkdirTemp(f.parent, "tieout-")
	}
	return f.dir, diskError(err)
}

func (f *folder) create() (*os.File, error) {
	dir, err := f.path()
	if err != nil {
		return nil, err
	}
	file, err := os.CreateTemp(dir, "spill-")
	if err == nil && !f.keep {
		// Where an open file can lose its name, even a killed run gives the disk space back.
		_ = os.Remove(file.Name())
	}
	return file, diskError(err)
}

func (f *folder) remove() (err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.dir != "" && !f.keep {
		err = os.RemoveAll(f.dir)
	}
	f.dir = ""
	return diskError(err)
}

func diskError(err error) error {
	if err == nil {
		return nil
	}
	advice := hint.Say("; choose another folder with ", sdk.Setting{Name: "temp-dir", Value: "DIR"})
	return hint.Advise(fmt.Errorf("temporary files: %w", err), advice)
}
