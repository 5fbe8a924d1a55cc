package main

import (
	"encoding/gob"
	"errors"
	"io"
	"os"
	"path/filepath"
)

// cached has fill write a folder unless it exists. The folder appears whole or not at all.
func cached(folder string, fill func(folder string) error) (err error) {
	if _, err := os.Stat(folder); err == nil {
		return nil
	}
	draft, err := os.MkdirTemp(filepath.Dir(folder), "draft-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(draft)) }()
	if err := fill(draft); err != nil {
		return err
	}
	if err := os.Rename(draft, folder); !errors.Is(err, os.ErrExist) { // another run may have won
		return err
	}
	return nil
}

// remembered returns a value from a folder, computing it the first time.
func remembered[T any](folder string, compute func() T) (value T, err error) {
	err = cached(folder, func(draft string) error {
		file, err := os.Create(filepath.Join(draft, "value"))
		if err != nil {
			return err
		}
		return errors.Join(gob.NewEncoder(file).Encode(compute()), file.Sync(), file.Close())
	})
	if err != nil {
		return value, err
	}
	err = reading(filepath.Join(folder, "value"), func(r io.Reader) error { return gob.NewDecoder(r).Decode(&value) })
	return value, err
}

// warm brings files into the page cache, and returns their size.
func warm(paths [2]string) (size int64, err error) {
	for _, path := range paths {
		err = errors.Join(err, reading(path, func(r io.Reader) error {
			n, err := io.Copy(io.Discard, r)
			size += n
			return err
		}))
	}
	return size, err
}

func reading(path string, read func(io.Reader) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(read(file), file.Close())
}
