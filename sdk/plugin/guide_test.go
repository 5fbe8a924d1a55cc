//go:build unix

package plugin_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestTheGuide builds the guide's code as a module of its own, and runs the commands that it shows.
func TestTheGuide(t *testing.T) {
	t.Parallel()
	root, err := filepath.Abs("../..")
	s := newSite(t)
	s.must(err)
	page, err := os.ReadFile(filepath.Join(root, "docs", "writing-a-plugin.md"))
	s.must(err)
	blocks := map[string][]string{}
	for i, block := range strings.Split(string(page), "```") {
		if language, text, _ := strings.Cut(block, "\n"); i%2 == 1 {
			blocks[language] = append(blocks[language], text)
		}
	}
	s.write("fixed/main.go", blocks["go"][0])
	s.write("fixed/main_test.go", blocks["go"][1])
	s.write("old.fw", blocks["text"][0])
	s.write("new.fw", blocks["text"][1])
	for _, args := range [][]string{
		{"mod", "init", "example.com/fixed"}, {"work", "init", ".", root},
		{"build", "-o", s.path("plugins/tieout-plugin-fixed")}, {"test", "-vet=off"},
	} {
		cmd := exec.CommandContext(t.Context(), "go", args...)
		cmd.Dir, cmd.Env = s.path("fixed"), append(os.Environ(), "GOWORK=", "GOFLAGS=")
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("go %s: %v\n%s", args, err, output)
		}
	}
	examples := strings.Split(blocks["shell-session"][0], "$ tieout ")[1:]
	if len(examples) < 2 {
		t.Fatal("the guide shows too few commands")
	}
	for _, example := range examples {
		args, want, _ := strings.Cut(example, "\n")
		want, abridged := strings.CutSuffix(want, "...\n")
		if got := s.run(args, 0); got != want && (!abridged || !strings.HasPrefix(got, want)) {
			t.Errorf("tieout %s printed\n%s\nbut the guide shows\n%s", args, got, want)
		}
	}
}
