package main

import (
	"os/exec"
	"strings"
	"testing"
)

const module = "github.com/tieout/tieout/"

// The linter holds the direction of imports. This follows them to the end.
func TestTheHostLinksNoPluginLibrary(t *testing.T) {
	listed, err := exec.Command("go", "list", "-deps", ".").Output()
	if err != nil || !strings.Contains(string(listed), module+"host\n") {
		t.Fatalf("go list: %v\n%s", err, listed)
	}
	for _, library := range []string{module + "plugins", "parquet", "excelize", "sqlite", "jackc/pgx", "go-sql-driver", "minio"} {
		if strings.Contains(string(listed), library) {
			t.Errorf("tieout links %s", library)
		}
	}
}
