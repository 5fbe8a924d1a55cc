package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// A profile's summary that overflows to disk must give the results that it gives from memory.
func TestSummariesThatOverflowKeepTheirResults(t *testing.T) {
	folder, random := t.TempDir(), rand.New(rand.NewPCG(3, 4))
	for _, name := range []string{"a.csv", "b.csv"} {
		text := []byte("key,amount\n")
		for range 45_000 {
			text = fmt.Appendf(text, "%c%d,%d.%02d\n", "kK"[random.IntN(2)], random.IntN(25_000), random.IntN(1e6)-1e5, random.IntN(100))
		}
		check(os.WriteFile(filepath.Join(folder, name), text, 0o666))
	}
	for _, operation := range []string{"sum", "median"} {
		profile := fmt.Sprintf("left.path = 'a.csv'\nright.path = 'b.csv'\n"+
			"[[summary]]\nby = 'key'\nignore_case = true\noperations = '%s amount'\n[[output]]\ndir = 'out'\n", operation)
		check(os.WriteFile(filepath.Join(folder, "p.toml"), []byte(profile), 0o666))
		var tables [][]byte
		for _, resources := range [][]string{{"--memory", "4GB"}, {"--memory", "4MB", "--workers", "1"}, {"--memory", "8MB", "--workers", "2"}} {
			stdoutOf(t, folder, 0, append([]string{"run", "p.toml", "--json"}, resources...)...)
			tables = append(tables, mustRead(t, filepath.Join(folder, "out", "comparison_summary.csv")))
		}
		if rows := bytes.Count(tables[0], []byte("\n")); rows < 24_000 || !bytes.Equal(tables[0], tables[1]) || !bytes.Equal(tables[0], tables[2]) {
			t.Errorf("%s: %d rows in memory, and tables of %d, %d and %d bytes", operation, rows, len(tables[0]), len(tables[1]), len(tables[2]))
		}
	}
}

// A record that spans whole blocks leaves chunks without rows.
func TestASummaryKeepsItsTotalAcrossEmptyChunks(t *testing.T) {
	folder := t.TempDir()
	text := "amount,note\n123456789012345678.25,a\n1," + strings.Repeat("x", 1<<20) + "\n2,b\n"
	check(os.WriteFile(filepath.Join(folder, "a.csv"), []byte(text), 0o666))
	profile := "left.path = 'a.csv'\nright.path = 'a.csv'\n[[summary]]\noperations = 'sum amount'\nformat = '%.2f'\n"
	check(os.WriteFile(filepath.Join(folder, "p.toml"), []byte(profile), 0o666))
	if got := stdoutOf(t, folder, 0, "run", "p.toml", "--json", "--workers", "1"); !bytes.Contains(got, []byte("123456789012345681.25")) {
		t.Errorf("got %s", got)
	}
}
