package staging

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	stagePrefix = ".tieout-partial-"
	// A run holds a folder's lock for a few renames, so a long wait means another program has it.
	lockPatience = 30 * time.Second
	lockPoll     = 2 * time.Millisecond
)

var errLocked = errors.New("another process holds a lock on its folder")

// A stage is a hidden folder of unfinished files. It is locked for as long as its run lives.
type stage struct {
	path string
	lock lock
}

// newStage makes a stage in dir, and removes any there that killed runs left.
func newStage(ctx context.Context, dir string) (*stage, error) {
	// Holding the folder keeps another run from sweeping this stage before it is locked.
	held, err := waitForLock(ctx, dir)
	if err != nil {
		return nil, err
	}
	defer held.release()
	sweep(dir)
	s := &stage{path: filepath.Join(dir, newStageName())}
	if err := os.Mkdir(s.path, 0o700); err != nil {
		return nil, err
	}
	if s.lock, err = tryLock(s.path); err != nil {
		return nil, errors.Join(err, os.Remove(s.path))
	}
	return s, nil
}

// sweep is a courtesy, so what it cannot read or remove stays.
func sweep(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !entry.IsDir() || !isStageName(entry.Name()) {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		if abandoned, err := tryLock(path); err == nil {
			abandoned.release()
			_ = os.RemoveAll(path)
		}
	}
}

func newStageName() string { return stageName(fmt.Sprintf("%016x", rand.Uint64())) }

// stageName ends in a checksum that a name chosen by anyone else would lack. It covers the host's
// name, because a lock on a network folder says nothing about runs on other hosts.
func stageName(id string) string {
	host, _ := os.Hostname() // hosts without a name are alike
	return fmt.Sprintf("%s%s-%08x", stagePrefix, id, crc32.ChecksumIEEE([]byte(host+"/"+id)))
}

func isStageName(name string) bool {
	rest, prefixed := strings.CutPrefix(name, stagePrefix)
	id, _, _ := strings.Cut(rest, "-")
	return prefixed && name == stageName(id)
}

// A lock excludes other runs from a folder. The system releases it if the process dies.
type lock struct{ file *os.File }

func (l lock) release() { _ = l.file.Close() } // nothing was written

func waitForLock(ctx context.Context, dir string) (lock, error) {
	for deadline := time.Now().Add(lockPatience); ; time.Sleep(lockPoll) {
		held, err := tryLock(dir)
		if !errors.Is(err, errLocked) || time.Now().After(deadline) {
			return held, err
		}
		if err := context.Cause(ctx); err != nil {
			return held, err
		}
	}
}
