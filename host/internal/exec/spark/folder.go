package spark

import (
	"bufio"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// A Folder is where a job's stages leave their results. Every executor can reach it.
type Folder string

// NewFolder makes a fresh folder under parent, or under the system's temporary folder.
func NewFolder(parent string) (_ Folder, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("the work folder (choose another with --temp-dir): %w", err)
		}
	}()
	if parent != "" {
		if err := os.MkdirAll(parent, 0o777); err != nil {
			return "", err
		}
	}
	dir, err := os.MkdirTemp(parent, "tieout-work-")
	if err != nil {
		return "", err
	}
	// Executors may run as another user, so a parent that its group can write to shares that.
	if info, err := os.Stat(filepath.Dir(dir)); err == nil && info.Mode()&(0o020|fs.ModeSticky) == 0o020 {
		if err := os.Chmod(dir, 0o770|info.Mode()&fs.ModeSetgid); err != nil {
			return "", errors.Join(err, os.Remove(dir))
		}
	}
	dir, err = filepath.Abs(dir)
	return Folder(dir), err
}

func (f Folder) path(stage string, task int) string {
	return filepath.Join(string(f), fmt.Sprintf("%s-%d", stage, task))
}

// Write saves one task's result: the records that produce passes on, and then the report that it
// returns. The file appears whole or not at all, so any attempt at a task may be the one that counts.
func Write[Report any](f Folder, stage string, task int, produce func(Receiver) (Report, error)) (err error) {
	path := f.path(stage, task)
	file, err := os.CreateTemp(string(f), "attempt-")
	if err != nil {
		return err
	}
	defer func() {
		if err = errors.Join(err, file.Close()); err == nil {
			err = os.Rename(file.Name(), path)
		}
		if err != nil {
			_ = os.Remove(file.Name()) // the folder goes in the end anyway
		}
	}()
	_ = file.Chmod(0o644) // the folder guards it; some shared file systems have no modes
	frames := NewFrameWriter(file, task, 1)
	report, err := produce(frames.Add)
	if err == nil {
		err = frames.Close()
	}
	if err == nil {
		err = gob.NewEncoder(file).Encode(report)
	}
	return err
}

// Read passes on the records that a task saved, and returns its report.
func Read[Report any](f Folder, stage string, task int, receive Receiver) (report Report, err error) {
	file, err := os.Open(f.path(stage, task))
	if err != nil {
		return report, fmt.Errorf("a result is missing from the work folder; is --temp-dir shared by all the executors? %w", err)
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	in := bufio.NewReaderSize(file, 256<<10)
	if _, err := ReadFrames(in, receive); err != nil {
		return report, err
	}
	return report, gob.NewDecoder(in).Decode(&report)
}

// Remove deletes the folder. Renaming it first keeps a task that is still running from adding to it.
func (f Folder) Remove() error {
	closed := string(f) + "-closed"
	if os.Rename(string(f), closed) != nil {
		closed = string(f)
	}
	return os.RemoveAll(closed)
}
