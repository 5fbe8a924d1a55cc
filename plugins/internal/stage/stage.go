// Package stage writes a sink's files through package staging.
package stage

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tieout/tieout/sdk/staging"
)

// File has write create a file in a hidden folder, and then moves it to path.
func File(ctx context.Context, path string, replace bool, write func(draft string) error) error {
	return Files(ctx, filepath.Dir(path), []string{filepath.Base(path)}, replace, func(_ int, draft string) error {
		return write(draft)
	})
}

// Files is File for several files of one folder, which is created if need be.
func Files(ctx context.Context, folder string, names []string, replace bool, write func(i int, draft string) error) (err error) {
	var files staging.Set
	defer func() { err = errors.Join(err, files.Discard()) }()
	drafts := make([]string, len(names))
	for i, name := range names {
		if drafts[i], err = files.Add(ctx, folder, name, replace); err != nil {
			return adviseReplace(err)
		}
	}
	for i, draft := range drafts {
		if err := write(i, draft); err != nil {
			return err
		}
		if err := flush(draft); err != nil {
			return err
		}
	}
	return adviseReplace(files.Commit(ctx))
}

func adviseReplace(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Err == fs.ErrExist {
		return fmt.Errorf("%s already exists; set option replace=true to overwrite it", failed.Path)
	}
	return err
}

// Create has write fill a new file.
func Create(path string, write func(*os.File) error) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}

func flush(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
