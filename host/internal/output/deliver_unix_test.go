//go:build unix

package output

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/tieout/tieout/host/internal/job"
)

func reportTo(path, label string) *trial {
	return &trial{label: label, outputs: []job.Output{{Format: "json", Path: path}}}
}

func TestSymbolicLinksAreFollowed(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "real/inner/existing", "earlier")
	must(t, os.Chmod("real/inner/existing", 0o640))
	must(t, os.Symlink("real/inner", "folder"))
	must(t, os.Symlink("folder/existing", "link"))
	must(t, os.Symlink("../fresh", "real/inner/dangling"))
	want := tree(t)
	for path, target := range map[string]string{"link": "real/inner/existing", "folder/dangling": "real/fresh", "folder/../up": "real/up"} {
		must(t, reportTo(path, path).run(t.Context()))
		want[target] = path
	}
	wantTree(t, want)
	if info, err := os.Stat("link"); err != nil || info.Mode().Perm() != 0o640 {
		t.Errorf("got %v, %v; want the earlier file's mode", info, err)
	}
}

func TestSymbolicLinksDoNotHideAClash(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "left.csv", "input")
	must(t, os.Symlink("left.csv", "alias"))
	must(t, os.Symlink("out", "same"))
	must(t, os.Symlink("loop", "loop"))
	for want, outputs := range map[string][]job.Output{
		"the left input": {{Format: "json", Path: "alias"}},
		"another output": {{Directory: "out"}, {Directory: "same"}},
		"symbolic links": {{Format: "json", Path: "loop"}},
	} {
		if _, err := (&trial{outputs: outputs}).prepare(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestFIFOIsWrittenTo(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, unix.Mkfifo("fifo", 0o600))
	before := tree(t)
	delivered := make(chan error)
	go func() { delivered <- reportTo("fifo", "report").run(t.Context()) }()
	if got, err := os.ReadFile("fifo"); err != nil || string(got) != "report" {
		t.Errorf("read %q, %v", got, err)
	}
	must(t, <-delivered)
	wantTree(t, before)
}

func TestWaitingForAFIFOCanBeInterrupted(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, unix.Mkfifo("fifo", 0o600))
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if err := reportTo("fifo", "report").run(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestOpenDescriptorIsWrittenTo(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "log", "earlier, ")
	log, err := os.OpenFile("log", os.O_WRONLY|os.O_APPEND, 0)
	must(t, err)
	must(t, reportTo(fmt.Sprint("/dev/fd/", log.Fd()), "report").run(t.Context()))
	must(t, log.Close())
	if got := tree(t)["log"]; got != "earlier, report" {
		t.Errorf("got %q", got)
	}
}

func TestFileSizeLimitChangesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, into("out", "earlier").run(t.Context()))
	var usual unix.Rlimit
	must(t, unix.Getrlimit(unix.RLIMIT_FSIZE, &usual))
	must(t, unix.Setrlimit(unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 1 << 20, Max: usual.Max}))
	err := into("out", strings.Repeat("x", 2<<20)).run(t.Context())
	must(t, unix.Setrlimit(unix.RLIMIT_FSIZE, &usual))
	if !errors.Is(err, unix.EFBIG) || !strings.HasPrefix(err.Error(), "cannot write out/") || strings.Contains(err.Error(), stagePrefix) {
		t.Errorf("got %v", err)
	}
	wantTree(t, resultSet("earlier"))
}

func TestReadOnlyOutputsAreRefusedEarly(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root can write anywhere")
	}
	t.Chdir(t.TempDir())
	must(t, os.Mkdir("sealed", 0o555))
	must(t, os.WriteFile("signed", nil, 0o444))
	for _, r := range []*trial{into("sealed", ""), into("sealed/new", ""), reportTo("signed", "")} {
		if _, err := r.prepare(t.Context()); !errors.Is(err, fs.ErrPermission) {
			t.Errorf("%v: got %v", r.outputs, err)
		}
	}
}
