// Package stage makes files appear whole or not at all.
package stage

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// File has write create a file in a hidden folder, and then moves it to path.
func File(ctx context.Context, path string, replace bool, write func(draft string) error) error {
	return Files(ctx, filepath.Dir(path), []string{filepath.Base(path)}, replace, func(_ int, draft string) error {
		return write(draft)
	})
}

// Files is File for several files of one folder, which is created if need be.
func Files(ctx context.Context, folder string, names []string, replace bool, write func(i int, draft string) error) (err error) {
	folder = filepath.Clean(folder)
	for _, name := range names {
		if err := checkTarget(filepath.Join(folder, name), replace); err != nil {
			return err
		}
	}
	base := nearestExisting(folder)
	scratch, err := os.MkdirTemp(base, ".tieout-")
	if err != nil {
		return fmt.Errorf("cannot write in %s: %w", base, errors.Unwrap(err))
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	drafts := filepath.Join(scratch, "new")
	if err := os.Mkdir(drafts, 0o777); err != nil {
		return err
	}
	for i, name := range names {
		draft := filepath.Join(drafts, name)
		if err := write(i, draft); err != nil {
			return err
		}
		if err := flush(draft); err != nil {
			return err
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if base == folder {
		return publishAll(drafts, folder, names, replace)
	}
	if err := os.MkdirAll(filepath.Dir(folder), 0o777); err != nil {
		return err
	}
	return os.Rename(drafts, folder)
}

// Create has write fill a new file.
func Create(path string, write func(*os.File) error) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}

func checkTarget(path string, replace bool) error {
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s exists and is not a regular file", path)
	case !replace:
		return fmt.Errorf("%s already exists; set option replace=true to overwrite it", path)
	}
	return nil
}

func nearestExisting(folder string) string {
	for {
		parent := filepath.Dir(folder)
		if _, err := os.Stat(folder); err == nil || parent == folder {
			return folder
		}
		folder = parent
	}
}

func flush(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

// publishAll moves the drafts into a folder that exists, and puts back what was there if one fails.
func publishAll(drafts, folder string, names []string, replace bool) error {
	if len(names) == 0 {
		return nil
	}
	target := filepath.Join(folder, names[0])
	previous := filepath.Join(filepath.Dir(drafts), "old-"+names[0])
	// The last file needs no way back, so it can replace its target in one step.
	kept := replace && len(names) > 1 && os.Rename(target, previous) == nil
	err := publish(filepath.Join(drafts, names[0]), target, replace)
	if err == nil {
		if err = publishAll(drafts, folder, names[1:], replace); err != nil {
			err = errors.Join(err, os.Remove(target))
		}
	}
	if err != nil && kept {
		return errors.Join(err, os.Rename(previous, target))
	}
	return err
}

func publish(draft, target string, replace bool) error {
	// Unlike a rename, a link cannot overwrite what another run has just written. Not every file
	// system has links.
	if !replace && os.Link(draft, target) == nil {
		return nil
	}
	if err := checkTarget(target, replace); err != nil {
		return err
	}
	return os.Rename(draft, target)
}
