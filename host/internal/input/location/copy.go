package location

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// Copy saves a pipe or standard input in a folder, under a name with the same extension.
func Copy(ctx context.Context, location, dir string) (path string, err error) {
	opened, err := Open(ctx, location, Options{})
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, opened.Close()) }()
	return save(opened, location, dir)
}

// openAsFile returns the path of a regular, uncompressed file with the location's content, which
// is a temporary copy unless the location is one already.
func openAsFile(ctx context.Context, location string, how Options) (_ Bytes, path string, err error) {
	how.Keep, how.HeaderOnly = nil, false
	opened, err := Open(ctx, location, how)
	if err != nil || opened.Seekable() && !isDescriptor(location) {
		return opened, location, err
	}
	dir, err := how.TempDir()
	if err != nil {
		return opened, "", err
	}
	path, err = save(opened, location, dir)
	return opened, path, err
}

func save(opened Bytes, location, dir string) (path string, err error) {
	copied, err := os.CreateTemp(dir, "input-*"+filepath.Ext(TrimCompression(location)))
	if err != nil {
		return "", err
	}
	_ = copied.Chmod(0o644) // the folder guards it; some shared file systems have no modes
	defer func() { err = errors.Join(err, copied.Close()) }()
	block := make([]byte, streamBlockBytes)
	for offset := int64(0); ; offset += streamBlockBytes {
		n, readErr := opened.ReadAt(block, offset)
		opened.Release(offset)
		if _, err := copied.Write(block[:n]); err != nil {
			return "", fmt.Errorf("copying to the temporary folder: %w", err)
		}
		if errors.Is(readErr, io.EOF) {
			return copied.Name(), nil
		}
		if readErr != nil {
			return "", readErr
		}
	}
}

// isDescriptor reports a name for one of this process's open files, which a plugin cannot use.
func isDescriptor(location string) bool {
	return location == "-" || location == "/dev/stdin" || strings.HasPrefix(location, "/dev/fd/") || strings.HasPrefix(location, "/proc/self/")
}
