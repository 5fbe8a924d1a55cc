// Package staging makes files appear together and whole, or not at all. The host writes its own
// files in this way.
//
// Drafts are kept in a hidden folder beside their destination. If their process is killed, the
// host or the next run to write there removes them.
package staging

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
)

// A Set holds files until all of them can take their names. Its zero value is empty.
//
// An error about a file is an *fs.PathError that has the file's destination.
type Set struct {
	stages map[string]*stage // by destination folder
	files  []file
	// stranded is set when a stage holds an earlier file that could not be put back.
	stranded bool
}

type file struct {
	target  string
	replace bool
	// draft is where the file is written, and earlier where the one that it replaces is put.
	draft, earlier string
}

// Add returns the path at which to create the draft of a file of a folder. The name may have
// subfolders on the same file system, and Commit makes any folder that is missing. Other files
// beside the draft are discarded.
//
// Unless replace is set, a file that exists now or at Commit is an error that wraps fs.ErrExist.
func (s *Set) Add(ctx context.Context, folder, name string, replace bool) (draft string, err error) {
	f := file{target: filepath.Join(folder, name), replace: replace}
	if _, err := f.existing(); err != nil {
		return "", err
	}
	if folder = filepath.Clean(folder); s.stages[folder] == nil {
		made, err := newStage(ctx, nearestFolder(folder))
		if err != nil {
			return "", cannotWrite(f.target, err)
		}
		if s.stages == nil {
			s.stages = map[string]*stage{}
		}
		s.stages[folder] = made
	}
	staged := filepath.Join(s.stages[folder].path, strconv.Itoa(len(s.files)))
	f.draft, f.earlier = staged+".partial", staged+".earlier"
	s.files = append(s.files, f)
	return f.draft, nil
}

// existing returns the file that this one would replace, or nil.
func (f *file) existing() (fs.FileInfo, error) {
	info, err := os.Lstat(f.target)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err == nil && !info.Mode().IsRegular():
		err = errors.New("something other than a file has its name")
	case err == nil && !f.replace:
		err = fs.ErrExist
	}
	return info, cannotWrite(f.target, err)
}

// Commit gives every draft its name, or none. A replaced file's permissions are kept.
//
// The earlier files are taken away in reverse order before the new ones are brought in. So even if
// the process is killed halfway, files of two runs never stand together, and the last file never
// stands without the others.
func (s *Set) Commit(ctx context.Context) (err error) {
	if err := context.Cause(ctx); err != nil {
		return err
	}
	var made []string
	defer func() {
		for i := len(made) - 1; i >= 0 && err != nil; i-- {
			_ = os.Remove(made[i]) // it stays if someone else has put a file there
		}
	}()
	for _, f := range s.files {
		dir := filepath.Dir(f.target)
		made = append(made, missingFolders(dir)...)
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return cannotWrite(f.target, err)
		}
	}
	release, err := s.lockFolders(ctx)
	defer release()
	if err != nil {
		return err
	}
	moves, err := s.moves()
	if err != nil {
		return err
	}
	for i, m := range moves {
		if err := os.Rename(m.from, m.to); err != nil {
			return errors.Join(cannotWrite(m.target, err), s.undo(moves[:i]))
		}
	}
	return nil
}

// lockFolders goes by their real paths, so that each is locked once, and in one order that keeps
// two runs from waiting for each other.
func (s *Set) lockFolders(ctx context.Context) (release func(), err error) {
	var held []lock
	release = func() {
		for _, l := range held {
			l.release()
		}
	}
	folders := map[string]string{}
	for folder := range s.stages {
		path, err := filepath.Abs(folder)
		if err == nil {
			path, err = filepath.EvalSymlinks(path)
		}
		if err != nil {
			return release, cannotWrite(folder, err)
		}
		folders[path] = folder
	}
	for _, path := range slices.Sorted(maps.Keys(folders)) {
		l, err := waitForLock(ctx, path)
		if err != nil {
			return release, cannotWrite(folders[path], err)
		}
		held = append(held, l)
	}
	return release, context.Cause(ctx)
}

type move struct{ target, from, to string }

func (s *Set) moves() (moves []move, err error) {
	for _, f := range slices.Backward(s.files) {
		info, err := f.existing()
		if err != nil {
			return nil, err
		}
		if info == nil {
			continue
		}
		_ = os.Chmod(f.draft, info.Mode().Perm()) // some file systems have no modes to keep
		// A lone file needs no way back, so it replaces the earlier one in one step.
		if len(s.files) > 1 {
			moves = append(moves, move{f.target, f.target, f.earlier})
		}
	}
	for _, f := range s.files {
		moves = append(moves, move{f.target, f.draft, f.target})
	}
	return moves, nil
}

func (s *Set) undo(done []move) error {
	for _, m := range slices.Backward(done) {
		if err := os.Rename(m.to, m.from); err != nil {
			s.stranded = true
			return fmt.Errorf("the earlier results could not be put back; copy them from the staging folder before the next run: %w", err)
		}
	}
	return nil
}

// Discard removes what is left of the drafts. It must be called, with or without Commit.
func (s *Set) Discard() (err error) {
	for _, stage := range s.stages {
		stage.lock.release()
		if !s.stranded {
			err = errors.Join(err, os.RemoveAll(stage.path))
		}
	}
	*s = Set{}
	return err
}

// Sweep removes the drafts that killed processes left for a file or a folder.
func Sweep(path string) {
	dir := nearestFolder(filepath.Clean(path))
	// Holding the folder keeps this from taking a stage that has yet to be locked.
	if held, err := waitForLock(context.Background(), dir); err == nil {
		defer held.release()
		sweep(dir)
	}
}

// nearestFolder returns the path, or its closest ancestor, that is a folder.
func nearestFolder(path string) string {
	if info, err := os.Stat(path); err == nil && info.IsDir() || path == filepath.Dir(path) {
		return path
	}
	return nearestFolder(filepath.Dir(path))
}

// missingFolders lists those that must be made for dir to exist, outermost first.
func missingFolders(dir string) []string {
	if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) || dir == filepath.Dir(dir) {
		return nil
	}
	return append(missingFolders(filepath.Dir(dir)), dir)
}

// cannotWrite drops the path of a system call's error, which is often a draft's.
func cannotWrite(target string, err error) error {
	switch failed := err.(type) {
	case nil:
		return nil
	case *fs.PathError:
		err = failed.Err
	case *os.LinkError:
		err = failed.Err
	}
	return &fs.PathError{Op: "cannot write", Path: target, Err: err}
}
