package generate

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
)

type file struct {
	path string
	// opening is how the file always starts, and write adds the rest.
	opening string
	write   func(*bufio.Writer) error
}

// writeAll gives the files their names only once all are complete.
func writeAll(ctx context.Context, dir string, files []file) (err error) {
	// Names like left.csv are common, so only a whole earlier fixture is replaced.
	if !slices.ContainsFunc(files, file.exists) || !slices.ContainsFunc(files, file.isForeign) {
		err = os.MkdirAll(dir, 0o777)
	} else {
		err = fmt.Errorf("%s is not part of an earlier fixture and will not be replaced; choose another --output-dir",
			files[slices.IndexFunc(files, file.exists)].path)
	}
	if err != nil {
		return err
	}
	stage, err := os.MkdirTemp(dir, ".generate-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(stage)) }()
	staged := func(f file) string { return filepath.Join(stage, filepath.Base(f.path)) }
	for _, f := range files {
		if err := f.create(ctx, staged(f)); err != nil {
			return fmt.Errorf("cannot write %s: %w", f.path, err)
		}
	}
	for _, f := range files {
		if err := os.Rename(staged(f), f.path); err != nil {
			return err
		}
	}
	return nil
}

func (f file) exists() bool {
	_, err := os.Lstat(f.path)
	return err == nil
}

func (f file) isForeign() bool {
	existing, err := os.Open(f.path)
	if err != nil {
		return true
	}
	defer func() { _ = existing.Close() }() // it was only read
	opening, _ := io.ReadAll(io.LimitReader(existing, int64(len(f.opening))))
	return string(opening) != f.opening
}

func (f file) create(ctx context.Context, path string) error {
	out, err := os.Create(path)
	if err != nil {
		return err
	}
	// Closing the file makes the next write fail.
	defer context.AfterFunc(ctx, func() { _ = out.Close() })()
	w := bufio.NewWriterSize(out, 256<<10)
	_, _ = w.WriteString(f.opening) // Flush reports a failure
	return cmp.Or(f.write(w), w.Flush(), out.Close())
}
