package output

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/tieout/tieout/host/internal/job"
	"github.com/tieout/tieout/sdk/staging"
)

// maxLinks is how many symbolic links Linux follows in one path.
const maxLinks = 40

// A destination is what a path leads to.
type destination struct {
	// target is the absolute path with every symbolic link followed.
	target string
	// existing describes the file that is there now, if any.
	existing fs.FileInfo
	// stream marks what is written to and never replaced: a device, a FIFO or an open descriptor.
	stream bool
	stdout bool
}

func (d *document) locate(taken *claims) (err error) {
	if d.path == "" || d.path == "-" {
		d.stream, d.stdout = true, true
		return nil
	}
	if d.destination, err = taken.claim(d.path); err != nil {
		return err
	}
	if d.existing != nil && d.existing.IsDir() || os.IsPathSeparator(d.path[len(d.path)-1]) {
		return errors.New("it is a folder")
	}
	if d.stream {
		stdout, err := os.Stdout.Stat()
		d.stdout = err == nil && os.SameFile(d.existing, stdout)
	}
	return nil
}

func destinationOf(path string) (d destination, err error) {
	if d.existing, err = os.Stat(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return d, err
	}
	if d.existing != nil && !d.existing.Mode().IsRegular() && !d.existing.IsDir() {
		d.stream = true
		return d, nil
	}
	if d.target, err = follow(path, maxLinks); err != nil {
		return d, err
	}
	if d.target, err = absolute(d.target); err != nil {
		return d, err
	}
	d.stream = isDescriptor(d.target)
	return d, nil
}

// follow is filepath.EvalSymlinks for a path whose last parts, or whose link's, may not exist yet.
// It stops at an open descriptor.
func follow(path string, links int) (string, error) {
	if links < 0 {
		return "", syscall.ELOOP
	}
	parent, name := filepath.Split(strings.TrimRight(filepath.FromSlash(path), string(filepath.Separator)))
	if name == "" {
		return path, nil
	}
	parent, err := follow(parent, links)
	if err != nil {
		return "", err
	}
	path = filepath.Join(parent, name)
	link, err := os.Readlink(path)
	switch {
	case err != nil || isDescriptor(path):
		return path, nil
	case !filepath.IsAbs(link) && parent != "":
		link = parent + string(filepath.Separator) + link
	}
	return follow(link, links-1)
}

// absolute is filepath.Abs from the real working directory, which $PWD may reach through a link.
func absolute(path string) (string, error) {
	if filepath.IsAbs(path) || filepath.VolumeName(path) != "" || os.IsPathSeparator(path[0]) {
		return filepath.Abs(path)
	}
	here, err := os.Getwd()
	if err == nil {
		here, err = filepath.EvalSymlinks(here)
	}
	return filepath.Join(here, path), err
}

// isDescriptor recognises where /dev/stdout and /dev/fd/N lead. The file behind one was opened by
// the caller, who expects to find the output through that same descriptor.
func isDescriptor(path string) bool {
	parent := filepath.Dir(path)
	return parent == "/dev/fd" || strings.HasPrefix(parent, "/proc/") && filepath.Base(parent) == "fd"
}

// claims are the files that an output may not overwrite.
type claims []claim

type claim struct {
	destination
	owner string
}

func protectedFiles(j *job.Job) (taken claims) {
	protect := func(owner string, info fs.FileInfo, err error) {
		// A terminal can be both an input and an output.
		if err == nil && info.Mode()&(fs.ModeCharDevice|fs.ModeSocket) == 0 {
			taken = append(taken, claim{destination{existing: info}, owner})
		}
	}
	for side, src := range j.Sources {
		info, err := os.Stat(src.Location)
		if src.Location == "-" {
			info, err = os.Stdin.Stat()
		}
		protect(fmt.Sprintf("the %s input (%s)", j.SideName(side), src.Location), info, err)
	}
	for _, path := range j.OtherInputs() {
		info, err := os.Stat(path)
		protect(fmt.Sprintf("an input of this run (%s)", path), info, err)
	}
	return taken
}

// claim reserves a path for one output. Streams and folders can be shared.
func (c *claims) claim(path string) (destination, error) {
	d, err := destinationOf(path)
	if err != nil {
		return d, err
	}
	for _, other := range *c {
		if os.SameFile(d.existing, other.existing) || d.target != "" && d.target == other.target {
			return d, fmt.Errorf("it is the same file as %s", other.owner)
		}
	}
	if !d.stream && (d.existing == nil || !d.existing.IsDir()) {
		*c = append(*c, claim{d, fmt.Sprintf("another output (%s)", path)})
	}
	return d, nil
}

// checkFolder fails if a sink's folder holds a claimed file that is named after a table, since the
// sink may put that table in its place.
func (c claims) checkFolder(path string, tables []string) error {
	entries, _ := os.ReadDir(path) // it need not be a folder
	for _, entry := range entries {
		stem := strings.ToLower(strings.TrimSuffix(entry.Name(), filepath.Ext(entry.Name())))
		if !slices.ContainsFunc(tables, func(table string) bool { return strings.HasSuffix(stem, strings.ToLower(table)) }) {
			continue
		}
		info, err := os.Stat(filepath.Join(path, entry.Name()))
		for _, other := range c {
			if err == nil && os.SameFile(info, other.existing) {
				return fmt.Errorf("it holds %s, which is named like a result table; choose another folder", other.owner)
			}
		}
	}
	return nil
}

// checkWritable tries what delivery will need to do, and undoes it.
func (p *Plan) checkWritable(ctx context.Context, documents []*document) error {
	tried := map[string]bool{}
	for _, d := range documents {
		if d.stream {
			continue
		}
		if d.existing != nil {
			// Renaming would replace a read-only file, which someone meant to keep.
			file, err := os.OpenFile(d.target, os.O_WRONLY, 0)
			if err != nil {
				return cannotWrite(d.path, err)
			}
			_ = file.Close() // nothing was written
		}
		if parent := filepath.Dir(d.target); !tried[parent] {
			tried[parent] = true
			if err := tryWriting(ctx, d.target); err != nil {
				return cannotWrite(d.path, err)
			}
		}
	}
	for _, s := range p.sinks {
		for _, path := range s.paths() {
			if d, err := destinationOf(path); err == nil && d.existing == nil {
				if err := tryWriting(ctx, d.target); err != nil {
					return fmt.Errorf("sink %s: %w", s.Name, cannotWrite(path, err))
				}
			}
		}
	}
	return nil
}

// tryWriting checks that a file's folder, or else the nearest one above it that exists, takes new entries.
func tryWriting(ctx context.Context, path string) error {
	var probe staging.Set
	if _, err := probe.Add(ctx, filepath.Dir(path), filepath.Base(path), true); err != nil {
		return fmt.Errorf("its folder is not writable: %w", systemError(err))
	}
	return probe.Discard()
}

// cannotWrite reports an output by the name that the user knows.
func cannotWrite(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", path, systemError(err))
}

// systemError drops the operation and path, which is often a staged file's.
func systemError(err error) error {
	switch err := err.(type) {
	case *fs.PathError:
		return err.Err
	case *os.LinkError:
		return err.Err
	}
	return err
}
