package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestInputThatWouldOutgrowMemoryIsRefused(t *testing.T) {
	var wide strings.Builder
	for column := range 50_000 {
		fmt.Fprintf(&wide, ",c%d", column)
	}
	long := strings.Repeat("x", 9<<20)
	for _, c := range []struct{ name, content, want string }{
		{"header.csv", "id," + long, "longer than the limit of 8 MiB"},
		{"first.jsonl", `{"id":"` + long, "longer than the limit of 8 MiB"},
		{"short.csv", "id" + wide.String() + "\n" + strings.Repeat("1\n", 30_000), "line 12: refused: the rows are too short"},
	} {
		path := filepath.Join(t.TempDir(), c.name)
		if err := os.WriteFile(path, []byte(c.content), 0o666); err != nil {
			t.Fatal(err)
		}
		out, err := exec.Command("tieout", "diff", path, path, "--key", "id", "--ignore-columns", "c0", "--memory", "64MB").CombinedOutput()
		if exit := (*exec.ExitError)(nil); !errors.As(err, &exit) || exit.ExitCode() != 77 || !strings.Contains(string(out), c.want) {
			t.Errorf("%s: got %v, %.300q; want status 77 and %q", c.name, err, out, c.want)
		}
	}
}
