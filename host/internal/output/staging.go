package output

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
)

// staging holds a run's files until all of them can take their names.
type staging struct {
	// stages has, for each destination folder, the staging folder within it.
	stages map[string]*stage
	files  []stagedFile
	// made lists the folders that did not exist, outermost first.
	made []string
	// stranded is set when a staging folder holds an earlier result that could not be put back.
	stranded bool
}

type stagedFile struct {
	*document
	// fresh is where the file is written, and earlier where the one that it replaces is put.
	fresh, earlier string
}

// begin makes the folders that the documents need.
func (s *staging) begin(ctx context.Context, documents []*document) error {
	s.stages = map[string]*stage{}
	for i, d := range documents {
		if d.stream {
			continue
		}
		dir := filepath.Dir(d.target)
		s.made = append(s.made, missingFolders(dir)...)
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return cannotWrite(d.path, err)
		}
		if d.nested && !isLink(filepath.Dir(d.path)) && !isLink(d.path) {
			dir = filepath.Dir(dir) // so that thousands of subfolders need one lock
		}
		if s.stages[dir] == nil {
			made, err := newStage(ctx, dir)
			if err != nil {
				return cannotWrite(d.path, err)
			}
			s.stages[dir] = made
		}
		name := filepath.Join(s.stages[dir].path, strconv.Itoa(i))
		s.files = append(s.files, stagedFile{d, name + ".partial", name + ".earlier"})
	}
	return nil
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

// open returns the file to write a document to. It is safe for concurrent use.
func (s *staging) open(ctx context.Context, d *document) (io.WriteCloser, error) {
	if d.stream {
		return openStream(ctx, d.path)
	}
	staged := s.files[slices.IndexFunc(s.files, func(f stagedFile) bool { return f.document == d })]
	file, err := os.OpenFile(staged.fresh, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil && d.existing != nil {
		_ = file.Chmod(d.existing.Mode().Perm()) // some file systems have no modes to keep
	}
	return file, err
}

// openStream gives up on cancellation, since opening a FIFO waits for its reader.
func openStream(ctx context.Context, path string) (io.WriteCloser, error) {
	var file *os.File
	opened := make(chan error, 1)
	go func() {
		var err error
		file, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		opened <- err
	}()
	select {
	case err := <-opened:
		return file, err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// commit gives every file its name, or none.
func (s *staging) commit(ctx context.Context) error {
	// Locking in one order keeps two runs from waiting for each other.
	for _, dir := range slices.Sorted(maps.Keys(s.stages)) {
		held, err := waitForLock(ctx, dir)
		if err != nil {
			return cannotWrite(dir, err)
		}
		defer held.release()
	}
	if err := context.Cause(ctx); err != nil {
		return err
	}
	moves, err := s.moves()
	if err != nil {
		return err
	}
	for i, m := range moves {
		if err := os.Rename(m.from, m.to); err != nil {
			return errors.Join(cannotWrite(m.output, err), s.undo(moves[:i]))
		}
	}
	s.made = nil
	return nil
}

type move struct{ output, from, to string }

// moves takes the earlier files away, summary first, and brings in the new ones, summary last.
// Even if the process is killed halfway, files of two runs never stand together, and a summary
// never stands without its files. A lone file is simply replaced.
func (s *staging) moves() ([]move, error) {
	var moves []move
	for _, f := range slices.Backward(s.files) {
		info, err := os.Lstat(f.target)
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return nil, cannotWrite(f.path, err)
		case !info.Mode().IsRegular():
			return nil, cannotWrite(f.path, errors.New("something other than a file has taken its name"))
		case len(s.files) > 1:
			moves = append(moves, move{f.path, f.target, f.earlier})
		}
	}
	for _, f := range s.files {
		moves = append(moves, move{f.path, f.fresh, f.target})
	}
	return moves, nil
}

func (s *staging) undo(done []move) error {
	for _, m := range slices.Backward(done) {
		if err := os.Rename(m.to, m.from); err != nil {
			s.stranded = true
			return fmt.Errorf("the earlier results could not be put back; copy them from the staging folder before the next run: %w", err)
		}
	}
	return nil
}

// discard removes the staging folders and, unless there was a commit, the folders made for them.
func (s *staging) discard() (err error) {
	for _, stage := range s.stages {
		stage.lock.release()
		if !s.stranded {
			err = errors.Join(err, os.RemoveAll(stage.path))
		}
	}
	for _, dir := range slices.Backward(s.made) {
		_ = os.Remove(dir) // it stays if someone else has put a file there
	}
	return err
}
