package main

import (
	"bufio"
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
		return writing(filepath.Join(draft, "value"), func(w *bufio.Writer) error { return gob.NewEncoder(w).Encode(compute()) })
	})
	if err != nil {
		return value, err
	}
	err = reading(filepath.Join(folder, "value"), func(r io.Reader) error { return gob.NewDecoder(r).Decode(&value) })
	return value, err
}

// warm brings files into the page cache, and returns their size.
func warm(paths ...string) (size int64, err error) {
	for _, path := range paths {
		err = errors.Join(err, reading(path, func(r io.Reader) error {
			n, err := io.Copy(io.Discard, r)
			size += n
			return err
		}))
	}
	return size, err
}

// writing creates a file and syncs it, since writing back during a race would take CPU from it.
// A failed write is reported here even if write overlooks it.
func writing(path string, write func(*bufio.Writer) error) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	w := bufio.NewWriterSize(file, 1<<20)
	return errors.Join(write(w), w.Flush(), file.Sync(), file.Close())
}

func reading(path string, read func(io.Reader) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(read(file), file.Close())
}
