//go:build unix

package plugin_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestTheGuide follows the guide from an empty folder.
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
	s.write("fixed/doubles.go", blocks["go"][2])
	s.write("old.fw", blocks["text"][0])
	s.write("new.fw", blocks["text"][1])
	build := exec.CommandContext(t.Context(), "sh", "-ec", blocks["sh"][0]+blocks["sh"][1])
	build.Dir, build.Env = s.path("fixed"), append(os.Environ(), "GOWORK=", "TIEOUT="+root, "BIN="+s.path("plugins"))
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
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
