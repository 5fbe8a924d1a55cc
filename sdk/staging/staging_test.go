package staging

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, content string) {
	must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(t, os.WriteFile(path, []byte(content), 0o666))
}

func add(t *testing.T, s *Set, folder, name string, replace bool) (draft string) {
	draft, err := s.Add(t.Context(), folder, name, replace)
	must(t, err)
	write(t, draft, "new")
	return draft
}

// wantTree checks everything below the working directory. A folder has no content.
func wantTree(t *testing.T, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	must(t, filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		content, _ := os.ReadFile(path)
		got[filepath.ToSlash(path)] = string(content)
		return err
	}))
	if delete(got, "."); !maps.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFilesAppearTogetherOrNotAtAll(t *testing.T) {
	for name, c := range map[string]struct {
		meanwhile func(t *testing.T, lastDraft string)
		fails     bool
		want      map[string]string
	}{
		"replacing": {func(*testing.T, string) {}, false, map[string]string{"a": "new", "sub": "", "sub/b": "new", "c": "new"}},
		"the last cannot be placed": {
			func(t *testing.T, draft string) { must(t, os.Remove(draft)) }, true, map[string]string{"a": "old"},
		},
		"another run got there first": {
			func(t *testing.T, _ string) { write(t, "c", "theirs") }, true, map[string]string{"a": "old", "c": "theirs"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			write(t, "a", "old")
			var s Set
			add(t, &s, ".", "a", true)
			add(t, &s, ".", "sub/b", false)
			c.meanwhile(t, add(t, &s, ".", "c", false))
			err := s.Commit(t.Context())
			if failed, ok := errors.AsType[*fs.PathError](err); ok != c.fails || ok && failed.Path != "c" {
				t.Errorf("got %v", err)
			}
			must(t, s.Discard())
			wantTree(t, c.want)
		})
	}
}

func TestTwoRunsMayCreateOneFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	var first, second Set
	add(t, &first, "out/tables", "a", true)
	add(t, &second, "out/tables", "a", true)
	must(t, errors.Join(first.Commit(t.Context()), second.Commit(t.Context()), first.Discard(), second.Discard()))
	wantTree(t, map[string]string{"out": "", "out/tables": "", "out/tables/a": "new"})
}

func TestCommitWaitsForTheFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "a", "old")
	var s Set
	add(t, &s, ".", "a", true)
	held, err := tryLock(".")
	must(t, err)
	committed := make(chan error)
	go func() { committed <- s.Commit(t.Context()) }()
	time.Sleep(10 * lockPoll)
	if got, _ := os.ReadFile("a"); string(got) != "old" {
		t.Errorf("the file became %q while another run held the folder", got)
	}
	held.release()
	must(t, errors.Join(<-committed, s.Discard()))
	wantTree(t, map[string]string{"a": "new"})
}

func TestOnlyOurDeadLeftoversAreSwept(t *testing.T) {
	for name, sweep := range map[string]func(*testing.T){
		"by the host": func(*testing.T) { Sweep("out/a") },
		"by the next run": func(t *testing.T) {
			var next Set
			add(t, &next, "out", "a", true)
			must(t, next.Discard())
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			var living, killed Set
			lookAlike := filepath.Join(stagePrefix+"0123456789abcdef-01234567", "0.partial")
			write(t, lookAlike, "half")
			kept := map[string]bool{add(t, &living, "out", "a", true): true, add(t, &killed, "out", "a", true): false, lookAlike: true}
			killed.stages["out"].lock.release()
			sweep(t)
			for draft, want := range kept {
				if _, err := os.Stat(draft); (err == nil) != want {
					t.Errorf("%s: got %v, want kept=%v", draft, err, want)
				}
			}
			must(t, living.Discard())
		})
	}
}
