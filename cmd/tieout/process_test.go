//go:build linux

package main

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// A site is a folder in which a test runs tieout as a process of its own.
type site struct {
	*testing.T
	dir string
}

// newSite has left.csv and right.csv, in which every row differs, and tmp for temporary files.
func newSite(t *testing.T) site {
	t.Parallel()
	s := site{t, t.TempDir()}
	s.write("left.csv", entries(0))
	s.write("right.csv", entries(1))
	s.check(os.Mkdir(s.path("tmp"), 0o777))
	return s
}

const entryCount = 20_000

func entries(raise int) []byte {
	text := []byte("id,amount,memo\n")
	for id := range entryCount {
		text = fmt.Appendf(text, "%d,%d,entry number %d\n", id, id+raise, id)
	}
	return text
}

func (s site) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s site) path(name string) string { return filepath.Join(s.dir, name) }

func (s site) write(name string, content []byte) { s.check(os.WriteFile(s.path(name), content, 0o666)) }

// files maps each name in the site to its content, which is empty but for regular files.
func (s site) files() map[string]string {
	found := map[string]string{}
	s.check(fs.WalkDir(os.DirFS(s.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		var content []byte
		if err == nil && entry.Type().IsRegular() {
			content, err = os.ReadFile(s.path(name))
		}
		found[name] = string(content)
		return err
	}))
	return found
}

// unchanged returns a function that fails if a file has since been added, altered or lost.
func (s site) unchanged() func() {
	before := s.files()
	return func() {
		s.Helper()
		after, either := s.files(), maps.Clone(before)
		maps.Copy(either, after)
		for name := range either {
			was, existed := before[name]
			if is, exists := after[name]; existed != exists || was != is {
				s.Errorf("%s has changed: it existed %t with %d bytes, and exists %t with %d", name, existed, len(was), exists, len(is))
			}
		}
	}
}

type process struct {
	site
	*exec.Cmd
	stdout, stderr bytes.Buffer
}

// shell prepares a command line that ends by running tieout. A hang fails the test.
func (s site) shell(line string) *process {
	ctx, cancel := context.WithTimeout(s.Context(), 5*time.Minute)
	s.Cleanup(cancel)
	p := &process{site: s, Cmd: exec.CommandContext(ctx, "sh", "-c", strings.Replace(line, "tieout ", "exec tieout ", 1))}
	p.Dir, p.Env = s.dir, append(os.Environ(), "TMPDIR="+s.path("tmp"), "LC_ALL=C")
	p.Stdout, p.Stderr = &p.stdout, &p.stderr
	return p
}

// ends runs the process to its end, and wants a status and some words on stderr.
// A failure must print no result.
func (p *process) ends(status int, words string) {
	p.Helper()
	if p.Process == nil {
		p.check(p.Start())
	}
	_ = p.Wait() // the status says how it ended
	got, message := p.ProcessState.ExitCode(), p.stderr.String()
	if got != status || !strings.Contains(message, words) || strings.Contains(message, "goroutine ") {
		p.Errorf("%s\nended with %d and %.600q, want %d and %q", p.Args[2], got, message, status, words)
	}
	if status != 0 && p.stdout.Len() > 0 {
		p.Errorf("%s\nfailed, but printed %.200q", p.Args[2], p.stdout.String())
	}
}
